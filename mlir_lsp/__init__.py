"""A language server and command line for MLIR."""
