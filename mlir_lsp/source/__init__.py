"""Text buffers, spans, diagnostics and text edits."""
