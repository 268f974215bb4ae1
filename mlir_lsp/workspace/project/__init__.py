"""A project's own dialects: finds their files, reads them, and lays them over the bundled ones."""
