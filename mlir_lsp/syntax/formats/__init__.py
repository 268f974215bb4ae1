"""Assembly formats of ops, as parsers and as printers."""
