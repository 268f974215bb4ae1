"""Which ops the tensor and linalg passes have work on."""

from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FunctionType, MemRefType, ShapedType, TensorType, UnrankedTensorType

TENSORS = (TensorType, UnrankedTensorType)
_MAPPABLE = ("Elementwise", "Scalarizable", "Tensorizable")
_WRITTEN_BODIES = ("linalg.map", "linalg.reduce")


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TENSORS)


def touches_tensors(op: Operation) -> bool:
    """By its operands, results, block arguments or signature."""
    types = [*op.operand_types, *op.result_types]
    types += [type_ for region in op.regions for block in region.blocks for type_ in block.argument_types]
    signature = op.optional_attribute("function_type", TypeAttr)
    if signature and isinstance(signature.value, FunctionType):
        types += (*signature.value.inputs, *signature.value.results)
    return any(isinstance(type_, TENSORS) for type_ in types)


def maps_over_tensors(op: Operation) -> bool:
    """Scalars may be among its operands."""
    shaped = [type_ for type_ in op.operand_types if isinstance(type_, ShapedType)]
    is_ranked = all(isinstance(type_, TensorType) for type_ in (*shaped, *op.result_types))
    return bool(shaped and op.results and not op.regions) and is_ranked and all(map(op.has_trait, _MAPPABLE))


def is_structured(op: Operation) -> bool:
    """By its definition: in a document, a named op has no body until it is copied for a pass."""
    return op.definition.dialect == "linalg" and bool(op.definition.regions)


def is_named_structured(op: Operation) -> bool:
    return is_structured(op) and op.name != "linalg.generic"


def is_implied(op: Operation) -> bool:
    """It is in the body that a named op's name stands for, which must stay as it is."""
    holder = op.parent_op
    return holder is not None and is_named_structured(holder) and holder.name not in _WRITTEN_BODIES


def stands_for_loops(op: Operation) -> bool:
    """A linalg op on memrefs."""
    return (is_structured(op) or op.name == "linalg.softmax") and not any(map(is_tensor, op.operands))


def has_dynamic_loops(op: Operation) -> bool:
    """A linalg op on memrefs, of which some size is known only at run time."""
    return stands_for_loops(op) and any(isinstance(t, MemRefType) and None in t.shape for t in op.operand_types)
