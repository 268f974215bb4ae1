"""Lowers vector transfers and prints to loops."""
