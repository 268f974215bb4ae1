"""The rewriter, the pass manager and the passes."""
