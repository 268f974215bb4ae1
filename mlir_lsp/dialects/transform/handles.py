"""The kinds of handle, and which ops consume one."""

from collections.abc import Sequence

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import ArrayAttr, DictionaryAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import DialectType, IntegerType, Type
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.traits import is_foreign

OPERATIONS = "TransformHandleTypeInterface"
VALUES = "TransformValueHandleTypeInterface"
PARAMETERS = "TransformParamTypeInterface"
KINDS = frozenset({OPERATIONS, VALUES, PARAMETERS})
CONSUMED, READ_ONLY = "transform.consumed", "transform.readonly"

#: Ops that consume their first operand, besides those of functional style.
_CONSUMERS = frozenset(
    f"transform.{name}"
    for name in (
        *("affine.simplify_bounded_affine_ops", "affine.simplify_min_max_affine_ops", "alternatives"),
        *("apply_registered_pass", "foreach_match", "func.replace_func_signature", "loop.promote_if_one_iteration"),
        *("memref.alloca_to_global", "nvgpu.create_async_groups", "structured.fuse", "structured.pack"),
        *("structured.fuse_into_containing_op", "structured.pack_greedily", "structured.pad", "structured.replace"),
        *("structured.pad_tiling_interface", "structured.split", "structured.tile_using_for"),
        *("structured.tile_using_forall", "structured.vectorize"),
    )
)
#: These do too, unless they have this attribute.
_CONSUMERS_UNLESS = {
    "transform.apply_conversion_patterns": "preserve_handles",
    "transform.structured.bufferize_to_allocation": "bufferize_destination_only",
}


@hooks.verifier("!transform.param")
def _parameter(type_: DialectType) -> str | None:
    held = type_.get("type")
    fits = isinstance(held, IntegerType) and held.width <= 64
    return None if fits else f"!transform.param only supports integer types with width <= 64, not '{held}'"


def possible_kinds(type_: Type) -> frozenset[str]:
    """The interfaces that a type may have. A project can give any of them to a type of another dialect."""
    if isinstance(type_, DialectType) and type_.name.startswith("transform."):
        definition = bundled_registry().type(type_.name)
        return KINDS & definition.traits if definition else KINDS
    return KINDS if is_foreign(type_) else frozenset()


def may_be(type_: Type, kind: str) -> bool:
    return kind in possible_kinds(type_)


def first_of_other_kind(these: Sequence[Type], those: Sequence[Type]) -> int | None:
    pairs = enumerate(zip(these, those, strict=True))
    return next((index for index, (a, b) in pairs if possible_kinds(a).isdisjoint(possible_kinds(b))), None)


def is_marked(function: Operation, index: int, mark: str) -> bool:
    lists = function.optional_attribute("arg_attrs", ArrayAttr)
    entry = lists.items[index] if lists and index < len(lists.items) else None
    return isinstance(entry, DictionaryAttr) and entry.get(mark) is not None


def consumed_operands(op: Operation, context: Context) -> list[Value]:
    """Those that the op consumes for certain."""
    # split_handle is of functional style by its traits, but states effects of its own.
    if not op.operands or op.name == "transform.split_handle" or not context.is_sound(op):
        return []
    if op.name in _CONSUMERS_UNLESS:
        return [] if _CONSUMERS_UNLESS[op.name] in op.attributes else op.operands[:1]
    # A project's op may state effects of its own in C++ too.
    if op.name in _CONSUMERS or (op.has_trait("FunctionalStyleTransformOpTrait") and op.definition.uses_hooks):
        return op.operands[:1]
    if op.name == "transform.include" and (callee := context.lookup(op.attribute("target", SymbolRefAttr)).op):
        return [value for index, value in enumerate(op.operands) if is_marked(callee, index, CONSUMED)]
    if op.name in ("transform.sequence", "transform.foreach") and op.regions[0].blocks:
        inner = consumers_in(op.body, context)
        return [value for value, argument in zip(op.operands, op.body.arguments, strict=False) if argument in inner]
    return []


def consumers_in(block: Block, context: Context) -> dict[Value, Operation]:
    return {value: op for op in reversed(block.ops) for value in consumed_operands(op, context)}
