"""Passes that reshape affine loops. Each proves first that the program will mean the same."""
