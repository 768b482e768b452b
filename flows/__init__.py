"""Prefect flows and the schedule."""
