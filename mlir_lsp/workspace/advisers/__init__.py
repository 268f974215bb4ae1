"""Importing this registers every adviser."""
