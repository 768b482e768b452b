"""The folder beside a warehouse, for what must outlast a swap or stay private."""
