"""The ptr dialect."""

from collections.abc import Mapping, Sequence

from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import is_fully_readable
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import (
    I64,
    DialectType,
    MemRefType,
    RankedType,
    ShapedType,
    Type,
    UnrankedMemRefType,
    dialect_name,
    element_or_self,
    may_be_equal,
)
from mlir_lsp.syntax.hooks import infers, parses_directive, prints_directive
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule

_UNSUPPORTED_ORDERINGS = {"ptr.load": ("release", "acq_rel"), "ptr.store": ("acquire", "acq_rel")}
#: As the `index` of a spec, it stands for the pointer's own size.
_ABSENT = 2**32 - 1


@hooks.verifier("#ptr.spec")
def _spec(spec: DialectAttr) -> str | None:
    for name, bits in spec.parameters:
        if bits % 8 and (name, bits % 2**32) != ("index", _ABSENT):
            return f"{name} entry must be divisible by 8"
    if spec.get("abi") > spec.get("preferred"):
        return "preferred alignment is expected to be at least as large as ABI alignment"
    return None


@parses_directive("ptr.$alignment")
def _parse_alignment(p: OpParser) -> Attribute:
    """An optional property, which the generic form writes as a list of at most one item."""
    if p.accept_keyword("none"):
        return ArrayAttr(())
    return ArrayAttr((IntegerAttr(p.integer(), I64),))


@prints_directive("ptr.$alignment")
def _print_alignment(p: Printer, op: Operation, alignment: ArrayAttr) -> None:
    p.write(p.attribute(alignment.items[0], elide_type=True) if alignment.items else "none")


@infers("ptr.ptr_add")
def _sum(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    base, offset = operands
    if not isinstance(offset, ShapedType):
        return [base]
    if not isinstance(base, ShapedType):
        return [offset.with_element(base)]
    if isinstance(base, RankedType) and isinstance(offset, RankedType) and base.shape != offset.shape:
        return None
    return [base] if type(base) is type(offset) else None


@rule("ptr.to_ptr", "ptr.from_ptr")
def _conversion(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    other, pointer, role = (source, result, "input") if op.name == "ptr.to_ptr" else (result, source, "result")
    if dialect_name(other) == "ptr.ptr":
        yield f"the {role} cannot be of type `!ptr.ptr`"
    if isinstance(other, MemRefType | UnrankedMemRefType) and isinstance(pointer, DialectType):
        space = pointer.get("memorySpace")
        if space and (other.space is None or not may_be_equal(other.space, space)):
            yield f"expected the input and output to have the same memory space, but got '{source}' and '{result}'"


@rule("ptr.ptr_diff")
def _difference(op: Operation) -> Findings:
    pointers, result = op.operands[0].type, op.result.type
    if isinstance(pointers, Opaque | Unknown) or isinstance(result, Opaque | Unknown):
        return
    shapes = [(type(x), getattr(x, "shape", None)) if x is not element_or_self(x) else None for x in (pointers, result)]
    if shapes[0] != shapes[1]:
        yield f"expected the result '{result}' to be shaped like '{pointers}'"


def _alignment(op: Operation) -> int | None:
    held = items(op, "alignment")
    return held[0].value if held and isinstance(held[0], IntegerAttr) else None


@rule("ptr.load", "ptr.store", "ptr.gather", "ptr.scatter", "ptr.masked_load", "ptr.masked_store")
def _is_aligned(op: Operation) -> Findings:
    alignment = _alignment(op)
    if alignment is not None and not (alignment > 0 and alignment.bit_count() == 1):
        yield f"alignment must be a positive power of 2, not {alignment}"


@rule(*_UNSUPPORTED_ORDERINGS, when=is_fully_readable)
def _atomic_access(op: Operation) -> Findings:
    ordering = case_of(op, "ordering")
    if ordering == "not_atomic":
        yield require("syncscope" not in op.attributes, "expected syncscope to be null for non-atomic access")
        return
    if ordering in _UNSUPPORTED_ORDERINGS[op.name]:
        yield f"unsupported ordering '{ordering}'"
    yield require(_alignment(op), "expected alignment for atomic access")
