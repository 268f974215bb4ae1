"""A project: its mlir-lsp.toml, and finding, reading and caching its own dialects."""
