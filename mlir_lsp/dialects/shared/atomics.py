"""Rules for the atomic ops that omp and acc share."""

from mlir_lsp.dialects.shared.accessors import argument_types, last_op
from mlir_lsp.dialects.shared.expectations import all_equal, equal, has_readable_types
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType, Type
from mlir_lsp.verify.rules import Findings, require, rule

_CAPTURES = (["update", "read"], ["read", "update"], ["read", "write"])


def add_rules(dialect: str) -> None:
    rule(f"{dialect}.atomic.write", when=has_readable_types)(_write)
    rule(f"{dialect}.atomic.update", when=has_readable_types)(_update)
    rule(f"{dialect}.atomic.capture", when=has_readable_types)(_capture)


def points_to(pointer: Type, value: Type) -> str | None:
    return equal("pointee", value, pointer.element) if isinstance(pointer, MemRefType) else None


def _write(op: Operation) -> Findings:
    yield points_to(op.operand("x").type, op.operand("expr").type)


def _update(op: Operation) -> Findings:
    arguments = argument_types(op.regions[0])
    yield require(len(arguments) == 1, f"the region must accept exactly one argument, not {len(arguments)}")
    yield points_to(op.operand("x").type, arguments[0])
    if last := last_op(op.regions[0]):
        yield all_equal("the yielded value and the input", last.operand_types, arguments)


def _capture(op: Operation) -> Findings:
    inside = op.body.ops
    if all(inner.is_read for inner in inside):
        yield require(len(inside) == 3, "expected three operations in its region: two atomic ops and a terminator")
        kinds = [inner.name.partition(".atomic.")[2] for inner in inside[:2]]
        if kinds not in _CAPTURES:
            yield "invalid sequence of operations in the capture region: it needs a read and a change"
