"""Brings a warehouse of any release to this release's schema."""
