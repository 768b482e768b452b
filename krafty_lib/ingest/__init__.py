"""Any file of trade to one staging table."""
