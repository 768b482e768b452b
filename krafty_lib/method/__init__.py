"""KRAFTY and its relatives: arrays in, arrays out."""
