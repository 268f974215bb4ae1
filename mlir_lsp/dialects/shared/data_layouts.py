"""Rules for the data layout of a module or similar op, and for how it combines with the enclosing layouts."""

from typing import NamedTuple

from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, DialectAttr, IntegerAttr, StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, at_op
from mlir_lsp.ir.types import (
    I64,
    INDEX,
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    Type,
    dialect_name,
    may_be_equal,
)
from mlir_lsp.syntax.literals.dialects import definitions_met
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, rule

SPEC = "dlti.dl_spec"
Layout = dict[Type | str, Attribute]

_HOLDERS = ("builtin.module", "DataLayoutOpInterface")
_FREE_ENTRIES = frozenset(
    {"alloca_memory_space", "default_memory_space", "global_memory_space", "program_memory_space"}
    | {"function_pointer_alignment", "legal_int_widths", "mangling_mode", "stack_alignment"}
)


class _Numbers(NamedTuple):
    """The form of an entry that lists numbers: how many it may have, and where the ABI alignment is.

    The preferred is next.
    """

    counts: tuple[int, int]
    abi_position: int


_SCALAR = _Numbers((1, 2), 0)
_NUMBERS = {"llvm.ptr": _Numbers((3, 4), 1), "llvm.struct": _SCALAR}


def layout_of(op: Operation) -> Layout:
    spec = op.attributes.get(SPEC)
    entries = spec.get("entries") if isinstance(spec, DialectAttr) and spec.name == SPEC else ()
    return {entry.get("key"): entry.get("value") for entry in entries}


def _numbers(value: Attribute | None, form: _Numbers) -> list[int] | None:
    if isinstance(value, DenseElementsAttr) and value.type.element is I64 and value.type.count in form.counts:
        return [number % 2**64 for number in dense.elements(value)]
    return None


def _check_numbers(value: Attribute, form: _Numbers) -> str | None:
    numbers = _numbers(value, form)
    if numbers is None:
        return f"expected a dense i64 elements attribute with {form.counts[0]} or {form.counts[1]} elements"
    alignments = numbers[form.abi_position :][:2]
    if alignments[-1] < alignments[0]:
        return "preferred alignment is expected to be greater than or equal to the abi alignment"
    return None


def _check_type_entry(key: Type, value: Attribute) -> str | None:
    if key is INDEX:
        return None if isinstance(value, IntegerAttr) else "expected integer attribute"
    if isinstance(key, IntegerType | FloatType):
        return _check_numbers(value, _SCALAR)
    if not isinstance(key, DialectType):
        return None if isinstance(key, OpaqueType) else "unexpected data layout for a built-in type"
    definition = definitions_met.get(f"!{key.name}")
    if definition and "DataLayoutTypeInterface" not in definition.traits:
        return "data layout specified for a type that does not support it"
    if key.name == "llvm.struct" and (key.get("name") is not None or key.get("body")):
        return "unexpected layout attribute for a struct with a name or members"
    if key.name == "ptr.ptr" and dialect_name(value) != "ptr.spec":
        return "expected a #ptr.spec attribute"
    return _check_numbers(value, _NUMBERS[key.name]) if key.name in _NUMBERS else None


def _check_named_entry(key: str, value: Attribute) -> str | None:
    dialect, _, name = key.partition(".")
    if dialect != "dlti" or name in _FREE_ENTRIES or key == dialect:
        return None
    if name != "endianness":
        return "unknown data layout entry name"
    is_valid = isinstance(value, StringAttr) and value.value in ("big", "little")
    return None if is_valid else "the value is expected to be either 'big' or 'little'"


@rule(*_HOLDERS)
def _entries_are_valid(op: Operation) -> Findings:
    for key, value in layout_of(op).items():
        if message := _check_named_entry(key, value) if isinstance(key, str) else _check_type_entry(key, value):
            message = f"has an invalid data layout entry for '{key}': {message}"
            yield problem(op, message, At("text", SPEC), "attribute-constraint", [(At(), "on this op")])


def _clashes(key: Type | str, inner: Attribute, outer: Attribute) -> bool:
    """Whether an entry contradicts the enclosing one.

    A named entry cannot change. A pointer keeps its size, and an alignment may only shrink to a divisor.
    """
    if isinstance(key, str):
        return not may_be_equal(inner, outer)
    form = _NUMBERS.get(dialect_name(key) or "")
    new, old = (_numbers(inner, form), _numbers(outer, form)) if form else (None, None)
    if form is None or new is None or old is None:
        return False
    abi = form.abi_position
    return new[:abi] != old[:abi] or (new[abi] > 0 and old[abi] % new[abi] != 0)


@context_rule(*_HOLDERS)
def _combines_with_enclosing(op: Operation, context: Context) -> Findings:
    inner = layout_of(op)
    around = context.parent() if inner else None
    while around:
        if around.name in _HOLDERS or around.has_trait(_HOLDERS[1]):
            for key, value in layout_of(around).items():
                if key in inner and _clashes(key, inner[key], value):
                    message = f"data layout does not combine with layouts of enclosing ops: they differ on '{key}'"
                    yield problem(op, message, notes=[(at_op(around), "enclosing op with data layout")])
        around = context.parent(around)
