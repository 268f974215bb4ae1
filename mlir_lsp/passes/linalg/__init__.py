"""Passes into, within and out of the linalg dialect."""
