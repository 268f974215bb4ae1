"""Finds what a project's C++ adds to its dialects, as far as its text shows."""

import re

from mlir_lsp.project.listing import read_text
from mlir_lsp.project.snapshot import Unit

_op_names = re.compile(r'getOperationName\(\)\s*\{\s*return\s[\w:(\s]*"(\w+\.[\w.]+)"').findall
_methods = re.compile(r"\b(\w+)::(\w+)\(").findall
_takes_any_op = re.compile(r"\ballowUnknownOperations\(\s*(?:/\*.*?\*/\s*)?(?:true\s*)?\)|\bregisterDynamicOp\(").search
_PARSERS = {"parseType": "types", "parseAttribute": "attributes"}


def read_cpp(path: str) -> Unit:
    text = read_text(path)
    classes: dict[str, list[str]] = {}
    is_open = _takes_any_op(text)
    for owner, method in sorted(set(_methods(text))) if "Dialect::" in text else ():
        if method in _PARSERS:
            classes.setdefault(owner, []).append(_PARSERS[method])
        elif is_open and method in ("initialize", owner):
            classes.setdefault(owner, []).append("ops")
    return Unit(cpp_ops=_op_names(text), cpp_classes=classes)
