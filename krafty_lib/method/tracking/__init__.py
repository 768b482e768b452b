"""Joint clusters that are followed through time."""
