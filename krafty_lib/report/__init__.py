"""Reports, drawn from the warehouse alone."""
