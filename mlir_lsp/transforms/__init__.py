"""Transformations within a level, such as tiling, unrolling and canonicalization."""
