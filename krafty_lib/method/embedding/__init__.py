"""Graphs and distances as views of features."""
