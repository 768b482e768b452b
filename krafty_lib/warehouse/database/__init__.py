"""The DuckDB file, and the SQL that is run on it."""
