"""The TableGen language, and ODS records as schema."""
