"""The SQL that defines and checks the warehouse, one relation to a file."""
