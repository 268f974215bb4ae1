"""Transformations that reshape affine loops. Each first proves that the program will mean the same."""
