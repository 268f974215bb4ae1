"""Open documents: their parts, incremental edits, diagnostics and test comments."""
