"""What reports read from the warehouse."""
