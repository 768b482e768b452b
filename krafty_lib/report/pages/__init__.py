"""Pages and their charts."""
