"""Translates the llvm dialect to the text of LLVM IR."""
