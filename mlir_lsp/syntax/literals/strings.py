"""Writes strings and names so that they read back the same."""

import re

from mlir_lsp.syntax.cursor import BARE_NAME

_is_bare = re.compile(BARE_NAME).fullmatch
_needs_escapes = re.compile(r"[^ !#-\[\]-~]").search
_ESCAPES = {byte: f"\\{byte:02X}" for byte in range(256) if _needs_escapes(chr(byte))} | {ord("\\"): "\\\\"}


def quoted(value: str) -> str:
    if _needs_escapes(value):
        try:
            raw = value.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            raw = value.encode(errors="surrogatepass")
        value = raw.decode("latin-1").translate(_ESCAPES)
    return f'"{value}"'


def keyword_or_string(name: str) -> str:
    return name if _is_bare(name) else quoted(name)
