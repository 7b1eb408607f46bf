"""One module per kind of input: what its table must hold, and the checked data that it becomes."""
