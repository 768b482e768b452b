"""Joint clustering through a Khatri-Rao product."""
