"""Lowerings that a project declares as data: ops are renamed, or expanded from functions written in MLIR."""
