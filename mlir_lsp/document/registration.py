"""Diagnostics for a dialect that is missing from a project's list of registered dialects, or from its files."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import IMPLICIT, Operation
from mlir_lsp.ir.problems import Problem, Undefined
from mlir_lsp.project.config import FILE_NAME
from mlir_lsp.project.configuration.reading import REGISTERED
from mlir_lsp.source.diagnostics import Diagnostic

CODE = "unregistered-dialect"


def unregistered_ops(parts: Iterable[Part], registered: Collection[str]) -> Iterator[tuple[Part, Operation, Problem]]:
    """Yields the first op of each dialect that is known but not registered."""
    seen = set()
    dialects = {"builtin", *registered}
    for part, op in ((each, op) for each in parts for op in each.root.walk()):
        if op.definition in seen or op.source is IMPLICIT or not op.length:
            continue
        seen.add(op.definition)
        dialect = op.definition.dialect
        if dialect not in dialects and part.registry.knows(dialect):
            dialects.add(dialect)
            message = (
                f"dialect '{dialect}' is known but not registered, so this project's tool cannot load it to read "
                f"'{op.name}'. In C++, insert it into the tool's DialectRegistry; a pass's getDependentDialects "
                f"comes too late for the parser. Then add it to '{REGISTERED}' in {FILE_NAME}"
            )
            yield part, op, Problem(CODE, message, reason=Undefined(dialect))


def with_missing_step(diagnostic: Diagnostic, registered: Collection[str]) -> Diagnostic:
    """Rewords an `unknown-dialect` diagnostic to say whether the dialect is registered."""
    if diagnostic.code != "unknown-dialect" or diagnostic.cause is None:
        return diagnostic
    dialect = diagnostic.cause[0].reason_as(Undefined).name
    steps = f"registered in {FILE_NAME} but not known"
    if dialect not in registered:
        steps = f"not registered (in '{REGISTERED}' of {FILE_NAME}, for the tool's DialectRegistry) and not known"
    message = f"dialect '{dialect}' is {steps}, so its ops, types and attributes are not checked"
    return replace(diagnostic, message=message)
