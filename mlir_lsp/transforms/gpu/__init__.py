"""Transformations of GPU kernels."""
