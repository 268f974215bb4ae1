"""Transformations that add run-time checks to a program."""
