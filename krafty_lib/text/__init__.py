"""What users type and read in a terminal: words, periods and progress."""
