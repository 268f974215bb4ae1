"""Transformations within the linalg dialect."""
