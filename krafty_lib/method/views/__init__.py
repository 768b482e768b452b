"""Preparing and clustering one view."""
