"""Takes a source's trade and production into the warehouse."""
