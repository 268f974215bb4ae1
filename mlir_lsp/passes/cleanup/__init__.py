"""canonicalize and cse."""
