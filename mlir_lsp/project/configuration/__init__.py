"""The parts of `mlir-lsp.toml`, its mistakes, and edits to it. `workspace.config` reads the file."""
