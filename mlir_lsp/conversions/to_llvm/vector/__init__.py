"""The vector dialect. An n-D vector is nested arrays of 1-D *rows*, and a 0-D vector is a row of one lane."""

from importlib import import_module

for _module in ("arithmetic", "masks", "memory", "positions", "shapes"):
    import_module(f"{__name__}.{_module}")
