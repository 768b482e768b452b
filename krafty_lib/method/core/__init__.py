"""The paper's steps, on plain arrays: multiply the views, cut the scree, cluster the rows.

Every estimator, the tracker and both trade recipes are built from these. They need only NumPy.
"""
