"""Lowers GPU kernels to loops that run on the CPU."""
