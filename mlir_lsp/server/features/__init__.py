"""Thin handlers, which turn the answers of `ide` into the protocol's. Importing one registers it."""
