"""Puts a new warehouse in the old one's place, or the old one back."""
