"""The one way to change IR: the builder, the rewriter, patterns and their drivers."""
