"""Globals. A large splat or sparse one starts as zeros and is filled before the entry runs, so its text stays short."""

from itertools import cycle

from mlir_lsp.dialects.llvm.keywords import linkage_of
from mlir_lsp.execution.translation.body import CONSTANTS, Body, Translation
from mlir_lsp.execution.translation.instructions import INSTRUCTIONS
from mlir_lsp.execution.translation.spelling import (
    array_elements,
    constant_text,
    filled,
    packed_bytes,
    parts_of,
    quoted,
    scalars_of,
    symbol_text,
    type_text,
)
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, IntegerAttr, SparseElementsAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Type, bit_width

_PACKED_ALIGNMENT = 64
#: The most elements of a splat or sparse global that are written out.
_MOST_SPELT = 4096
_BLANKS = ("llvm.mlir.undef", "llvm.mlir.poison", "llvm.mlir.zero")


def is_defined(symbol: Operation) -> bool:
    if symbol.name == "llvm.mlir.global" and linkage_of(symbol) not in ("external", "extern_weak"):
        return True
    return bool(symbol.regions[0].blocks) or "value" in symbol.attributes


def global_text(unit: Translation, op: Operation, set_up: list[str]) -> str:
    """Returns a global's definition, and adds to `set_up` the instructions that must run before it is used."""
    type_ = op.attribute("global_type", TypeAttr).value
    value = op.attributes.get("value")
    name = _name(op)
    text = type_text(type_)
    kind = "constant" if "constant" in op.attributes else "global"
    stated = op.optional_attribute("alignment", IntegerAttr)
    alignment = f", align {stated.value}" if stated else ""
    wide_alignment = f", align {max(stated.value if stated else 0, _PACKED_ALIGNMENT)}"
    if not is_defined(op):
        return f"{name} = external {kind} {text}"
    first = op.body.ops[0] if op.regions[0].blocks else None
    is_blank = not value and (not first or (len(op.body.ops) == 2 and first.name in _BLANKS))
    filler = "" if is_blank and array_elements(type_)[0] > _MOST_SPELT else value and _filler(op, value, type_)
    if filler is not None:
        set_up += [f"call void {_name(op, '.fill')}()"] if filler else []
        if not unit.is_run:
            return f"{name} = internal global {text} zeroinitializer{wide_alignment}\n{filler}"
        unit.blank_memory[op] = _most_bytes(type_)
        return f"{name} = external global {text}{wide_alignment}\n{filler}"
    if value and (data := packed_bytes(value, type_)) is not None:
        return f"{name} = internal {kind} [{len(data)} x i8] c{quoted(data)}{wide_alignment}"
    if value or not first:
        initial = constant_text(value, type_) if value else "zeroinitializer"
        return f"{name} = internal {kind} {text} {initial}{alignment}"
    if len(op.body.ops) == 2 and first.name in CONSTANTS:
        initial = "zeroinitializer" if first.name == "llvm.mlir.undef" else CONSTANTS[first.name](unit, first)
        return f"{name} = internal {kind} {text} {initial}{alignment}"
    # An initialiser of several ops is run as code, before the entry.
    initialiser = _name(op, ".initial")
    made = f"%initial{len(set_up)}"
    set_up += [f"{made} = call {text} {initialiser}()", f"store {text} {made}, ptr {name}{alignment}"]
    return (
        f"{name} = internal global {text} zeroinitializer{alignment}\n"
        f"define internal {text} {initialiser}() {{\n{Body(unit, op.regions[0]).text(INSTRUCTIONS)}\n}}"
    )


def _name(op: Operation, suffix: str = "") -> str:
    return symbol_text(f"{op.symbol_name}{suffix}")


def _most_bytes(type_: Type) -> int:
    """Returns an upper bound of the type's size. Each element is rounded up to a power of two, to cover padding."""
    count, element = array_elements(type_)
    parts = parts_of(element)
    if parts is None:
        size = ((bit_width(element) or 64) + 7) // 8
    else:
        size = len(parts) * max(map(_most_bytes, parts), default=0)
    return count << (size - 1).bit_length()


def _filler(op: Operation, value: Attribute, type_: Type) -> str | None:
    """The function that fills a large splat or sparse array; "" if zeros will do. None for any other global."""
    count, element = array_elements(type_)
    if count <= _MOST_SPELT:
        return None
    text = type_text(element)
    if isinstance(value, DenseElementsAttr) and dense.is_splat(value):
        scalars = scalars_of([dense.first_stored(value)])
        if not any(scalars):
            return ""
        address = f"%address = getelementptr {text}, ptr {_name(op)}, i64 %i"
        return _loop(op, count, [address, f"store {text} {filled(cycle(scalars), element)}, ptr %address"])
    if not isinstance(value, SparseElementsAttr) or value.type.count != count:
        return None
    entries = dense.sparse_entries(value)
    if not entries:
        return ""
    table = _name(op, ".entries")
    entry = f"{{i64, {text}}}"
    rows = (f"{entry} {{i64 {at}, {text} {filled(iter(scalars_of([item])), element)}}}" for at, item in entries.items())
    step = [
        f"%row = getelementptr {entry}, ptr {table}, i64 %i",
        f"%entry = load {entry}, ptr %row",
        f"%place = extractvalue {entry} %entry, 0",
        f"%element = extractvalue {entry} %entry, 1",
        f"%address = getelementptr {text}, ptr {_name(op)}, i64 %place",
        f"store {text} %element, ptr %address",
    ]
    return f"{table} = private constant [{len(entries)} x {entry}] [{', '.join(rows)}]\n{_loop(op, len(entries), step)}"


def _loop(op: Operation, count: int, step: list[str]) -> str:
    return "\n".join(
        [
            f"define internal void {_name(op, '.fill')}() {{",
            "start:",
            "br label %loop",
            "loop:",
            "%i = phi i64 [0, %start], [%next, %loop]",
            *step,
            "%next = add i64 %i, 1",
            f"%more = icmp ult i64 %next, {count}",
            "br i1 %more, label %loop, label %end",
            "end:",
            "ret void",
            "}",
        ]
    )
