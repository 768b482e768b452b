"""One item's years of trade to named clusters."""
