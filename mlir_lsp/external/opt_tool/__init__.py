"""A project's own build of mlir-opt: starting it, choosing its flags, and reading what it says."""
