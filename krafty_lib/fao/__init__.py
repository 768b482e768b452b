"""Where trade data comes from: FAO's service, file layouts and the bundled sample."""
