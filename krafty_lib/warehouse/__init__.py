"""The DuckDB warehouse: opening, filling and publishing it."""
