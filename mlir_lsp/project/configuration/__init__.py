"""The parts of `mlir-lsp.toml`, its mistakes, and edits to it. `project.config` reads the file."""
