"""Converts MLIR bytecode to text and back with the opt tool, keeping every location and the bytecode version."""

import os
from pathlib import Path

from mlir_lsp.external.opt_tool.process import LENIENT, Tool, ToolError, required
from mlir_lsp.ide.opt_tool.locations import GENERIC, LOCATIONS, print_located, readable
from mlir_lsp.source.reading import BYTECODE_MAGIC, read_bytes


def from_bytecode(tool: Tool, path: Path) -> str:
    try:
        data = read_bytes(path)
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}") from None
    return readable(tool, required(tool, tool.run([LENIENT, LOCATIONS, GENERIC], data)).text)


def to_bytecode(tool: Tool, text: str, original: Path | None) -> bytes:
    """Returns bytecode in the version of `original`, if that is bytecode, as its readers may know no newer one."""
    # The tool would place a newly typed op in "<stdin>".
    located = print_located(tool, text, [GENERIC], missing=" loc(unknown)")

    def emit(*flags: str) -> bytes:
        data = required(tool, tool.run([LENIENT, "--emit-bytecode", *flags], located)).data
        if _version(data) is None:
            raise ToolError(f"what {tool.name} wrote is not MLIR bytecode")
        return data

    wanted = _version(_head(original)) if original else None
    # An old tool has one version, and no flag for it.
    data = emit()
    return data if wanted in (None, _version(data)) else emit(f"--emit-bytecode-version={wanted}")


def _head(path: Path) -> bytes:
    """Returns the file's first bytes, or none if there is no such file."""
    if not os.path.isfile(path):
        return b""
    try:
        with path.open("rb") as file:
            return file.read(len(BYTECODE_MAGIC) + 1)
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}") from None


def _version(data: bytes) -> int | None:
    """Returns the version, which follows the magic number. Below 128 it is one byte, above a low bit that is set."""
    size = len(BYTECODE_MAGIC)
    return data[size] >> 1 if data.startswith(BYTECODE_MAGIC) and len(data) > size else None
