"""The bufferization dialect."""

from collections.abc import Mapping, Sequence

from mlir_lsp.dialects.shared.destinations import MEMREFS, TENSORS
from mlir_lsp.dialects.shared.sizes import check_dynamic_sizes, shapes_agree
from mlir_lsp.interfaces.effects import has_effect
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import FALSE, TRUE, Attribute, DenseArrayAttr, StridedLayoutAttr, StringAttr
from mlir_lsp.ir.base import Opaque, Parametric
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I1, INDEX, RankedType, ShapedType, Type, may_be_equal
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import infers, parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.dialect_attributes import attribute_rule
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_result
from mlir_lsp.verify.traits import is_foreign

_ACCESSES = ("none", "read", "write", "read-write")


@parses("bufferization.alloc_tensor")
def _parse_alloc_tensor(p: OpParser, draft: Draft) -> None:
    sizes, copy, hint = p.operands("()"), [], []
    if p.accept_keyword("copy"):
        copy.append(p.enclosed("()", p.operand))
    if p.accept_keyword("size_hint"):
        p.expect("=")
        hint.append(p.operand())
    p.attr_dict()
    draft.result_types.append(p.colon_type())
    draft.add_operands(sizes, INDEX)
    draft.add_operands(copy, draft.result_types[0])
    draft.add_operands(hint, INDEX)
    draft.set_segments(len(sizes), len(copy), len(hint))


@prints("bufferization.alloc_tensor")
def _print_alloc_tensor(p: Printer, op: Operation) -> None:
    p.write(f"({p.values(op.operand_group('dynamic_sizes'))})")
    if copy := op.optional_operand("copy"):
        p.write(f" copy({p.value(copy)})")
    if hint := op.optional_operand("size_hint"):
        p.write(f" size_hint={p.value(hint)}")
    p.attr_dict(op)
    p.write(" : ", p.type(op.result.type))


@infers("bufferization.dealloc")
def _updated_conditions(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    segments = attributes.get(OPERAND_SEGMENTS)
    return [I1] * segments.values[-1] if isinstance(segments, DenseArrayAttr) and segments.values else None


@rule("bufferization.alloc_tensor")
def _alloc_tensor(op: Operation) -> Findings:
    copy, sizes = op.optional_operand("copy"), op.operand_group("dynamic_sizes")
    if copy is None:
        yield check_dynamic_sizes(op, len(sizes))
    elif sizes:
        yield problem(op, "dynamic sizes not needed when copying a tensor", At("operand", 0), "arity")
    elif not may_be_equal(copy.type, op.result.type):
        yield wrong_result(op, f"expected that `copy` and return type match: the copy is a '{copy.type}'", copy.type)


@rule("bufferization.dealloc", code="arity")
def _dealloc(op: Operation) -> Findings:
    memrefs, conditions = len(op.operand_group("memrefs")), len(op.operand_group("conditions"))
    if memrefs != conditions:
        yield f"must have the same number of conditions ({conditions}) as memrefs to deallocate ({memrefs})"


@rule("bufferization.materialize_in_destination")
def _materialize(op: Operation) -> Findings:
    source, destination = op.operand_types
    if not isinstance(source, ShapedType) or not isinstance(destination, TENSORS + MEMREFS):
        return
    is_buffer = isinstance(destination, MEMREFS)
    if "restrict" in op.attributes and not is_buffer:
        yield problem(op, "'restrict' is valid only for memref destinations", At("text", "restrict"))
    if ("writable" in op.attributes) != is_buffer:
        message = "'writable' must be specified if and only if the destination is of memref type"
        yield problem(op, message, At("text", "writable"))
    if isinstance(source, RankedType) and isinstance(destination, RankedType):
        if shapes_agree(source.shape, destination.shape):
            return
    elif not isinstance(source, RankedType) and not isinstance(destination, RankedType):
        return
    message = f"source/destination shapes are incompatible: '{source}' and '{destination}'"
    yield problem(op, message, At("operand", 1), "type-relation")


@rule("bufferization.to_tensor", "bufferization.to_buffer")
def _conversion(op: Operation) -> Findings:
    source, result = op.operands[0].type, op.result.type
    kinds = [("tensor", TENSORS), ("memref", MEMREFS)][:: 1 if op.name == "bufferization.to_buffer" else -1]
    for role, type_, (noun, kind) in zip(("operand", "result"), (source, result), kinds, strict=True):
        if not isinstance(type_, kind) and not is_foreign(type_):
            yield problem(op, f"{role} #0 must be like a {noun}, but got '{type_}'", At("type", type_), f"{role}-type")
    if not isinstance(source, ShapedType) or not isinstance(result, ShapedType):
        return
    # MLIR gives an unranked type the empty shape.
    before, after = (type_.shape if isinstance(type_, RankedType) else () for type_ in (source, result))
    if before == after:
        return
    yield wrong_result(op, f"tensor and buffer types must match, but shapes do not match: '{source}' and '{result}'")


@attribute_rule("bufferization")
def _op_attribute(op: Operation, name: str, value: Attribute) -> str | None:
    if name != "bufferization.manual_deallocation":
        return f"attribute '{name}' not supported as an op attribute by the bufferization dialect"
    if has_effect(op, "alloc", "free") is False:
        return f"attribute '{name}' can be used only on ops that have an allocation and/or free side effect"
    return None


@attribute_rule("bufferization", "argument")
def _argument_attribute(op: Operation, name: str, value: Attribute) -> str | None:
    match name.partition(".")[2]:
        case "writable" if value not in (TRUE, FALSE):
            return f"'{name}' is expected to be a boolean attribute"
        case "writable":
            return None if op.regions and op.regions[0].blocks else f"'{name}' is invalid on external functions"
        case "access":
            is_valid = isinstance(value, StringAttr) and value.value in _ACCESSES
            return None if is_valid else f"invalid value for '{name}': expected a string, one of {', '.join(_ACCESSES)}"
        case "buffer_layout":
            is_valid = isinstance(value, AffineMap | StridedLayoutAttr | Opaque | Parametric)
            return None if is_valid else f"'{name}' is expected to be a memref layout attribute"
    return f"attribute '{name}' not supported as a region arg attribute by the bufferization dialect"
