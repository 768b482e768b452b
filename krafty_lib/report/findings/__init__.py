"""What the figures say, in sentences: the home of all wording."""
