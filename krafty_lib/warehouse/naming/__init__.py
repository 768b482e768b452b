"""Finds the items, countries and groups that a user names."""
