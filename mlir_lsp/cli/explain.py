"""`mlir-lsp explain`: a diagnostic's page, or the list of codes."""

import argparse
import sys

from mlir_lsp.cli.render import printable
from mlir_lsp.source.codes import CODES, page_path
from mlir_lsp.source.similarity import closest, did_you_mean


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", nargs="?", metavar="CODE", help="as in error[CODE]; without it, every code is listed")


def run(arguments: argparse.Namespace) -> int:
    if arguments.code is None:
        width = max(map(len, CODES))
        print("\n".join(f"{code:{width}}  {CODES[code].summary}" for code in sorted(CODES)))
        return 0
    # It may have been copied with its severity, as in `error[syntax]:`.
    code = arguments.code.rpartition("[")[2].rstrip("]:")
    if code not in CODES:
        hint = did_you_mean(closest(code, CODES)) or "`mlir-lsp explain` lists them"
        print(f"mlir-lsp: error: '{printable(arguments.code)}' is not a diagnostic's code; {hint}", file=sys.stderr)
        return 2
    print(page_path(code).read_text(encoding="utf-8"), end="")
    return 0
