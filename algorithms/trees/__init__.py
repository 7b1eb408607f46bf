"""Decision trees: one tree type, its grower and its pruners."""
