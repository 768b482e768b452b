"""algorithm="mixture": the paper's model, fitted by likelihood."""
