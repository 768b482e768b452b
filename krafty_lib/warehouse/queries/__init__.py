"""What the commands that only read ask of a warehouse."""
