"""Lowerings from one level to the next, down to the llvm dialect."""
