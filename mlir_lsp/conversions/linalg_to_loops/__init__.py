"""Lowers linalg ops on memrefs to scf or affine loops."""
