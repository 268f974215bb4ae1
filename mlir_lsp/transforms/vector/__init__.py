"""Transformations that rewrite vector ops as simpler ones."""
