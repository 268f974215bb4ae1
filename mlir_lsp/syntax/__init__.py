"""The parser and the printer."""
