"""algorithm="paper": KRAFTY and MASE as published."""
