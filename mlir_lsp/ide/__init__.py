"""Editor features, free of LSP types."""
