"""From one year's trade matrix to named clusters."""
