"""Passes that rewrite vector ops as simpler ones. The last step, to the llvm dialect, is in `to_llvm.vector`."""
