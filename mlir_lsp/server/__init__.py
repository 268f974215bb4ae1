"""The LSP server."""
