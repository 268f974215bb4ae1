"""The parser and the printer."""

import sys

# Nesting is limited to 256 levels, and a level takes a dozen frames.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 20_000))
