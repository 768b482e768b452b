"""The steps of each command that changes a warehouse, free of Prefect."""
