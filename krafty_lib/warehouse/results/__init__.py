"""What is stored for each analysed item: its settings, routes, fits and changes."""
