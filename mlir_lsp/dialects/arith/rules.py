"""The rules of the arith dialect, and the syntax of arith.select."""

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import dense
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import (
    I1,
    INDEX,
    IntegerType,
    TensorType,
    Type,
    UnrankedTensorType,
    VectorType,
    bit_width,
    dialect_name,
    element_or_self,
    may_be_equal,
)
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_attribute, wrong_result
from mlir_lsp.verify.traits import compatible_shapes, is_foreign

_WIDENING = ("arith.extf", "arith.extsi", "arith.extui", "arith.scaling_extf")
_NARROWING = ("arith.truncf", "arith.trunci", "arith.scaling_truncf")
_INDEX_CASTS = ("arith.index_cast", "arith.index_castui")
_CONVERSIONS = ("arith.fptosi", "arith.fptoui", "arith.sitofp", "arith.uitofp")


@parses("arith.select")
def _parse_select(p: OpParser, draft: Draft) -> None:
    uses = p.operands()
    if len(uses) != 3:
        p.fail_op(f"expected 3 operands (a condition and two values), but found {len(uses)}", "arity")
    p.attr_dict()
    first = p.colon_type()
    condition, result = (first, p.type()) if p.accept(",") else (I1, first)
    draft.add_operands(uses, (condition, result, result))
    draft.result_types.append(result)


@prints("arith.select")
def _print_select(p: Printer, op: Operation) -> None:
    p.write(" ", p.values(op.operands))
    p.attr_dict(op)
    condition = op.operands[0].type
    p.write(" : ", p.types([op.result.type] if condition is I1 else [condition, op.result.type]))


@rule("arith.select")
def _condition_fits(op: Operation) -> Findings:
    condition, result = op.operands[0].type, op.result.type
    if condition is I1 or is_foreign(condition) or is_foreign(result):
        return
    if not isinstance(result, VectorType | TensorType | UnrankedTensorType):
        message = f"expected condition to be a signless i1, but got '{condition}'"
    elif not may_be_equal(condition, wanted := result.with_element(I1)):
        message = f"expected condition type to have the same shape as the result type: '{wanted}', not '{condition}'"
    else:
        return
    yield problem(op, message, At("operand", 0), "type-relation")


@rule("arith.constant")
def _constant(op: Operation) -> Findings:
    value, type_ = op.attributes["value"], op.result.type
    if isinstance(type_, IntegerType) and type_.signedness:
        message = f"integer return type must be signless: write 'i{type_.width}', not '{type_}'"
        yield wrong_result(op, message, IntegerType(type_.width))
    # Of the attributes that dialects define, only a project's own may hold elements.
    if isinstance(value, a.StringAttr) or bundled_registry().attribute(dialect_name(value) or ""):
        yield wrong_attribute(op, "value", "value must be an integer, float, or elements attribute")
    if isinstance(type_, VectorType) and type_.scalable and _is_no_splat(value):
        message = "initializing scalable vectors with elements attribute is not supported unless it's a vector splat"
        yield wrong_attribute(op, "value", message)


def _is_no_splat(value: a.Attribute) -> bool:
    if isinstance(value, a.DenseElementsAttr):
        return not dense.is_splat(value)
    return isinstance(value, a.SparseElementsAttr | a.DenseResourceAttr)


@rule("arith.bitcast", *_WIDENING, *_NARROWING, *_INDEX_CASTS, *_CONVERSIONS)
def _cast(op: Operation) -> Findings:
    source, target = op.operands[0].type, op.result.type
    if is_foreign(element_or_self(source)) or is_foreign(element_or_self(target)):
        return
    if reason := _container_misfit(source, target) or _element_misfit(op.name, source, target):
        message = f"operand type '{source}' and result type '{target}' are cast incompatible: {reason}"
        yield problem(op, message, At("type", target), "type-relation")


def _container_misfit(source: Type, target: Type) -> str | None:
    if isinstance(source, TensorType) and isinstance(target, TensorType):
        ours, theirs = source.encoding, target.encoding
        if ours is not theirs and not (ours and theirs and may_be_equal(ours, theirs)):
            return "their encodings differ"
    return None if compatible_shapes([source, target]) else "their shapes differ"


def _element_misfit(name: str, source: Type, target: Type) -> str | None:
    source, target = element_or_self(source), element_or_self(target)
    if name in _INDEX_CASTS:
        return None if (source is INDEX) != (target is INDEX) else "exactly one of them must be of 'index'"
    before, after = bit_width(source) or 0, bit_width(target) or 0
    if name in _WIDENING and after <= before:
        return f"result type '{target}' must be wider than operand type '{source}'"
    if name in _NARROWING and after >= before:
        return f"result type '{target}' must be shorter than operand type '{source}'"
    if name == "arith.bitcast" and after != before:
        return f"'{source}' has {before} bits, but '{target}' has {after}"
    return None
