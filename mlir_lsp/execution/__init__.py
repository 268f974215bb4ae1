"""Compiling the llvm dialect and running it."""
