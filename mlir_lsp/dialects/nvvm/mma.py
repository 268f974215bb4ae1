"""nvvm.mma.sync, and its sparse and scaled kin."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.nvvm.matrices import HALF_PAIR, mma_shape
from mlir_lsp.dialects.shared.enums import case_of, enum_cases
from mlir_lsp.dialects.shared.expectations import is_fully_readable
from mlir_lsp.ir.attributes import UNIT
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import F16, F32, F64, I32, IntegerType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, rule

_Registers = tuple[Type, ...]
_IMPLIED: dict[Type, str] = {F16: "f16", HALF_PAIR: "f16", F64: "f64"}
#: How deep a product one register of each type holds.
_DEPTHS = {"tf32": 4, "f16": 8, "bf16": 8, "s8": 16, "u8": 16, "s4": 32, "u4": 32, "b1": 128}

_SPARSE = {"sparseMetadata": (I32,), "selector": (I32,)}
_SCALED = dict.fromkeys(("scaleA", "scaleB"), (I32, IntegerType(16), IntegerType(16)))
#: The lists of operands that follow A, B and C, with their types.
_EXTRAS: dict[str, Mapping[str, _Registers]] = {
    "nvvm.mma.sync": {},
    "nvvm.mma.sp.sync": _SPARSE,
    "nvvm.mma.block_scale": _SCALED,
    "nvvm.mma.sp.block_scale": {**_SPARSE, **_SCALED},
}


@parses(*_EXTRAS)
def _parse(p: OpParser, draft: Draft) -> None:
    groups: list[list[Use]] = []
    extras = _EXTRAS[draft.definition.name]
    for part in (*"ABC", *extras):
        p.expect_keyword(part)
        groups.append(p.operands("[]"))
    p.attr_dict()
    p.expect(":", "and a type")
    start, stated = p.pos, p.delimited("()", p.type)
    if len(stated) != 3:
        p.fail(f"expected one type for each of A, B and C, but got {len(stated)}", start, code="arity")
    p.expect("->")
    draft.result_types.append(p.type())
    types: list[Type | tuple[Type, ...]] = [*stated, *extras.values()]
    for uses, type_ in zip(groups, types, strict=True):
        draft.add_operands(uses, type_)
    draft.set_segments(*map(len, groups[:3]), *[1] * sum(map(len, groups[3:])))
    if draft.definition.name == "nvvm.mma.sp.block_scale":
        draft.attributes["orderedMetadata"] = UNIT
    for name, type_ in zip(("multiplicandAPtxType", "multiplicandBPtxType"), stated, strict=False):
        if name not in draft.attributes:
            if extras and type_ not in _IMPLIED:
                continue
            if type_ not in _IMPLIED:
                p.fail_op(f"attribute {name} is not provided explicitly and cannot be inferred", "missing-attribute")
            draft.attributes[name] = enum_cases("nvvm.mma_type")[_IMPLIED[type_]]


@prints(*_EXTRAS)
def _print(p: Printer, op: Operation) -> None:
    groups = [op.operand_group(f"operand{part}") for part in "ABC"]
    if not all(groups):
        raise Unreadable
    p.write(*(f" {part}[{p.values(group)}]" for part, group in zip("ABC", groups, strict=True)))
    rest = iter(op.operands[sum(map(len, groups)) :])
    p.write(*(f" {part}[{p.values(islice(rest, len(held)))}]" for part, held in _EXTRAS[op.name].items()))
    p.attr_dict(op)
    p.write(" : ", p.functional_type([group[0].type for group in groups], op.result_types))


class _Variant(NamedTuple):
    a: _Registers
    b: _Registers
    #: What C may be, and the members of the result.
    sums: tuple[_Registers, ...]


def _variant(element: str, shape: tuple[int, ...]) -> _Variant | None:
    if shape == (8, 8, 4) and element == "f16":
        return _Variant((HALF_PAIR,) * 2, (HALF_PAIR,) * 2, ((HALF_PAIR,) * 4, (F32,) * 8))
    if shape == (8, 8, 4) and element == "f64":
        return _Variant((F64,), (F64,), ((F64,) * 2,))
    depth, is_integer = _DEPTHS.get(element, 0), element not in ("tf32", "f16", "bf16")
    if depth and shape == (8, 8, depth) and is_integer:
        return _Variant((I32,), (I32,), ((I32,) * 2,))
    if not depth or shape not in ((16, 8, depth), (16, 8, 2 * depth)):
        return None
    b = (HALF_PAIR if element == "f16" else I32,) * (shape[2] // depth)
    return _Variant(b * 2, b, ((I32,) * 4,) if is_integer else ((HALF_PAIR,) * 2, (F32,) * 4))


@rule("nvvm.mma.sync", when=is_fully_readable)
def _fragments(op: Operation) -> Findings:
    element, shape = case_of(op, "multiplicandAPtxType"), mma_shape(op)
    if not element:
        return
    variant = _variant(element, shape)
    if variant is None:
        yield f"unimplemented variant for MMA shape <{', '.join(map(str, shape))}> of {element}"
        return
    for part, allowed in zip("ABC", ((variant.a,), (variant.b,), variant.sums), strict=True):
        if op.operand_types[op.operand_slice(f"operand{part}")] not in allowed:
            choices = " or ".join(f"{len(registers)} of '{registers[0]}'" for registers in allowed)
            yield f"could not match types for the {part} operands; expected {choices}"
    results = [types.struct(registers) for registers in variant.sums]
    if op.result.type not in results:
        yield f"could not match allowed types for the result; expected {' or '.join(map(str, results))}"
    needed = "b1Op" if element == "b1" else "intOverflowBehavior" if element in ("s4", "u4", "s8", "u8") else None
    if needed and not case_of(op, needed):
        yield f"requires {needed} attribute for {element}"
    if (element, shape) != ("f16", (8, 8, 4)) and (case_of(op, "layoutA"), case_of(op, "layoutB")) != ("row", "col"):
        yield "requires layoutA = #nvvm.mma_layout<row> and layoutB = #nvvm.mma_layout<col> for this shape"
