"""`mlir-lsp fmt`: formats files in place, or stdin to stdout."""

import argparse
import sys
from collections.abc import Iterator

from mlir_lsp.cli.fixing import in_file
from mlir_lsp.cli.inputs import STDIN, InputError, display_name, expand, read_input, writing_to
from mlir_lsp.cli.render import printable
from mlir_lsp.document.document import Document
from mlir_lsp.ide.formatting import broken_units, format_edits, has_odd_braces
from mlir_lsp.project.lookup import registry_for
from mlir_lsp.source.diagnostics import apply_edits
from mlir_lsp.source.writing import encode_like, rewrite
from mlir_lsp.verify.definition import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a file, a folder of MLIR files, or - for stdin, which is the default"
    parser.add_argument("paths", nargs="*", default=[STDIN], metavar="PATH", help=about)
    parser.add_argument("--check", action="store_true", help="write nothing; list what would change, and fail if any")


def run(arguments: argparse.Namespace) -> int:
    paths = expand(arguments.paths)
    changed = failed = 0
    for path in paths:
        try:
            changed += _format(path, arguments.check)
        except InputError as error:
            print(f"mlir-lsp: error: {printable(str(error))}", file=sys.stderr)
            failed += 1
    if paths != [STDIN] and failed < len(paths):
        verb = "Would format" if arguments.check else "Formatted"
        print(f"{verb} {changed} of {counted(len(paths) - failed, 'file')}.", file=sys.stderr)
    return int(bool(failed or (arguments.check and changed)))


def _format(path: str, only_check: bool) -> bool:
    """Tells whether the text differs from its formatted self."""
    file = read_input(path)
    name = printable(display_name(path))
    text = file.text
    document = Document(text, registry_for(path))
    edits = format_edits(document)
    if lines := sorted(_broken_lines(document)):
        more = f" (and in {counted(len(lines) - 1, 'other place')})" if len(lines) > 1 else ""
        print(f"{name}:{lines[0] + 1}: note: left as it is, because of a syntax error{more}", file=sys.stderr)
    formatted = apply_edits(text, in_file(edits, document, text))
    if only_check:
        if edits:
            print(f"{name}:{document.buffer.position(edits[0].span.start)[0] + 1}: not formatted")
    elif path == STDIN:
        with writing_to(path):
            data = encode_like(file, formatted)
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    elif edits:
        with writing_to(path):
            rewrite(path, file, formatted)
    return bool(edits)


def _broken_lines(document: Document) -> Iterator[int]:
    for part in (part for part in document.parts if part.is_mlir):
        starts = [0] if has_odd_braces(part) else [op.start for op in broken_units(part)]
        yield from (document.buffer.position(part.start + start)[0] for start in starts)
