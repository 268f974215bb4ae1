"""Passes that make GPU kernels of loops, and that run kernels on the CPU."""
