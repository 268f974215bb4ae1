"""Open documents and their settings."""
