"""algorithm="neighbours": KRAFTY with a small soft cluster around every row."""
