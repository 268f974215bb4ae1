"""Stands in for MLIR's `.td` files on a machine that has none.

It keeps the names and parameters that dialects rely on, and only the fields that `tablegen.ods` reads.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
MAIN = FOLDER / "prelude.td"
