"""Types, attributes, affine maps and locations: `parser` reads them, `printer` writes them."""
