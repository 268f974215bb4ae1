"""What tosa's rules ask of tensors. Any of them may be unranked."""

from collections.abc import Sequence

from mlir_lsp.dialects.quant.types import is_per_tensor, storage_type
from mlir_lsp.dialects.shared.accessors import integers, number
from mlir_lsp.dialects.shared.sizes import Size, agree, shapes_agree
from mlir_lsp.interfaces.constants import constant_of
from mlir_lsp.ir.attributes import DenseElementsAttr, TypeAttr
from mlir_lsp.ir.dense import elements
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import (
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    RankedType,
    Shape,
    TensorType,
    Type,
    element_or_self,
    may_be_equal,
    shaped_like,
)
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, problem, wrong_attribute, wrong_result

#: Shapes and zero points are short. A longer constant is wrong for other reasons, and is not worth expanding.
_LONGEST_CONSTANT = 1024

_ACCUMULATORS = {"f16": ("f16", "f32"), "bf16": ("f32",), "f32": ("f32",)}


def shape(value: Value) -> Shape | None:
    return value.type.shape if isinstance(value.type, RankedType) else None


def sizes(value: Value, rank: int) -> Shape:
    """Of a tensor that has this rank or none."""
    return shape(value) or (None,) * rank


def count(value: Value) -> int | None:
    return value.type.count if isinstance(value.type, RankedType) else None


def length(value: Value) -> int | None:
    """The N of a `!tosa.shape<N>`."""
    found: int | None = value.type.get("rank") if isinstance(value.type, DialectType) else None
    return found


def element(value: Value) -> Type:
    return element_or_self(value.type)


def stored(value: Value) -> Type:
    """The element type, or the storage type of a quantized one."""
    return storage_type(element(value)) or element(value)


def integer_width(type_: Type) -> int | None:
    return type_.width if isinstance(type_, IntegerType) else None


def constant(context: Context, value: Value) -> list[int] | None:
    held = constant_of(value, context)
    return (
        elements(held) if isinstance(held, DenseElementsAttr) and (held.type.count or 0) <= _LONGEST_CONSTANT else None
    )


def same_element(op: Operation, value: Value) -> Problem | None:
    """As the result has. Types that are quantized by axis are exempt, since their axis may move."""
    given, result = element(value), element(op.result)
    compared = (
        isinstance(each, IntegerType | FloatType | IndexType) or is_per_tensor(each) for each in (given, result)
    )
    if given is result or not all(compared):
        return None
    message = f"expect input and output to have same element type, got '{given}' and '{result}'"
    return problem(op, message, At("type", op.result.type), "type-relation")


def same_rank(op: Operation) -> Problem | None:
    given, result = shape(op.operands[0]), shape(op.result)
    if given is None or result is None or len(given) == len(result):
        return None
    return wrong_result(op, f"expect same input and output tensor rank, got {len(given)} and {len(result)}")


def result_shape(op: Operation, wanted: Sequence[Size], detail: str = "") -> Problem | None:
    """The result's shape, if it has one, agrees with `wanted`."""
    stated = shape(op.result)
    if stated is None or shapes_agree(stated, tuple(wanted)):
        return None
    right = TensorType(element(op.result), tuple(wanted))
    return wrong_result(op, f"expected output shape as in '{right}', got '{op.result.type}'{detail}", right)


def inferred_result(op: Operation, wanted: Sequence[Size] | None) -> Problem | None:
    """The result has the first operand's element type, and a shape that agrees with `wanted`."""
    given, stated = element(op.operands[0]), shape(op.result)
    fits = stated is None or wanted is None or shapes_agree(stated, tuple(wanted))
    if fits and may_be_equal(given, element(op.result)):
        return None
    right: Type = TensorType(given, tuple(wanted)) if wanted is not None else shaped_like(op.result.type, given)
    message = f"inferred type(s) '{right}' are incompatible with return type(s) '{op.result.type}'"
    return wrong_result(op, message, right)


def result_size(op: Operation, axis: int, wanted: Size, message: str) -> Problem | None:
    """One size of the result. `message` leads up to the two numbers."""
    stated = shape(op.result)
    if stated is None or agree(stated[axis], wanted):
        return None
    right = TensorType(element(op.result), (*stated[:axis], wanted, *stated[axis + 1 :]))
    is_possible = wanted is not None and wanted > 0
    return wrong_result(op, f"{message}: calculated={wanted}, stated={stated[axis]}", right if is_possible else None)


def named_sizes(op: Operation, layouts: Sequence[str], found: dict[str, int]) -> Findings:
    """`layouts` has a letter for each dimension of each operand and result. Sizes with one letter agree."""
    groups = (*op.definition.operands, *op.definition.results)
    for group, value, letters in zip(groups, (*op.operands, *op.results), layouts, strict=False):
        for axis, (letter, size) in enumerate(zip(letters, shape(value) or (), strict=False)):
            if size is not None and found.setdefault(letter, size) != size:
                message = f"requires {group.name} dimension {axis} to have size {found[letter]}, got {size}"
                yield problem(op, message, At("type", value.type), "type-relation")


def at_least(op: Operation, name: str, least: int) -> Problem | None:
    if min(values := integers(op, name), default=least) >= least:
        return None
    return wrong_attribute(op, name, f"expect all {name} values to be >= {least}, got {list(values)}")


def accumulator(op: Operation, others: dict[str, tuple[str, ...]]) -> Findings:
    """`others` gives the accumulators of element types beyond the usual floats. Signedness does not count."""

    def spelling(type_: Type) -> str:
        return f"i{type_.width}" if isinstance(type_, IntegerType) else str(type_)

    given = spelling(stored(op.operands[0]))
    allowed = others.get(given) or _ACCUMULATORS.get(given)
    if allowed is not None and spelling(op.attribute("acc_type", TypeAttr).value) not in allowed:
        yield wrong_attribute(op, "acc_type", f"accumulator type for {given} tensor is not {'/'.join(allowed)}")


def valid_axis(op: Operation, value: Value) -> Problem | None:
    """The op's `axis` is a dimension of `value`. Axis 0 stands for the whole of a scalar."""
    axis, given = number(op, "axis"), shape(value)
    if axis < 0:
        return wrong_attribute(op, "axis", f"axis must not be negative, got {axis}")
    if given is not None and axis >= max(len(given), 1):
        return wrong_attribute(op, "axis", f"expect tensor rank ({len(given)}) to be larger than axis ({axis})")
    return None
