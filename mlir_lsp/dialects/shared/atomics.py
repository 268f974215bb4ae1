"""Rules for the atomic ops, which omp and acc have alike."""

from mlir_lsp.dialects.shared.demands import Demands, all_equal, argument_types, demands, equal, last_op
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import MemRefType, Type

_CAPTURES = (["update", "read"], ["read", "update"], ["read", "write"])


def add_rules(dialect: str) -> None:
    demands(dialect, "atomic.write")(_write)
    demands(dialect, "atomic.update")(_update)
    demands(dialect, "atomic.capture")(_capture)


def points_to(pointer: Type, value: Type) -> Demands:
    if isinstance(pointer, MemRefType):
        yield equal("pointee", value, pointer.element)


def _write(op: Operation) -> Demands:
    return points_to(op.operand("x").type, op.operand("expr").type)


def _update(op: Operation) -> Demands:
    arguments = argument_types(op.regions[0])
    yield len(arguments) == 1, f"the region must accept exactly one argument, not {len(arguments)}"
    yield from points_to(op.operand("x").type, arguments[0])
    if last := last_op(op.regions[0]):
        yield all_equal("the yielded value and the input", last.operand_types, arguments)


def _capture(op: Operation) -> Demands:
    inside = op.body.ops
    if all(inner.is_read for inner in inside):
        yield len(inside) == 3, "expected three operations in its region: two atomic ops and a terminator"
        kinds = [inner.name.partition(".atomic.")[2] for inner in inside[:2]]
        yield kinds in _CAPTURES, "invalid sequence of operations in the capture region: it needs a read and a change"
