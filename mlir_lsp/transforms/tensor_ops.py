"""Predicates that pick the ops for the tensor and linalg passes."""

from mlir_lsp.dialects.shared.destinations import TENSORS
from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import FunctionType, MemRefType, ShapedType, TensorType

_MAPPABLE = ("Elementwise", "Scalarizable", "Tensorizable")
_WRITTEN_BODIES = ("linalg.map", "linalg.reduce")


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TENSORS)


def touches_tensors(op: Operation) -> bool:
    """Whether a tensor is among its operands, results, block arguments or signature."""
    types = [value.type for value in (*op.operands, *op.results, *op.block_arguments())]
    signature = op.optional_attribute("function_type", TypeAttr)
    if signature and isinstance(signature.value, FunctionType):
        types += (*signature.value.inputs, *signature.value.results)
    return any(isinstance(type_, TENSORS) for type_ in types)


def maps_over_tensors(op: Operation) -> bool:
    """Whether it is an elementwise op on ranked tensors. Scalars may be among its operands."""
    shaped = [type_ for type_ in op.operand_types if isinstance(type_, ShapedType)]
    is_ranked = all(isinstance(type_, TensorType) for type_ in (*shaped, *op.result_types))
    return bool(shaped and op.results and not op.regions) and is_ranked and all(map(op.has_trait, _MAPPABLE))


def is_structured(op: Operation) -> bool:
    """Whether it is a linalg op with a body. This asks the definition: in a document, a named op has no body yet."""
    return op.definition.dialect == "linalg" and bool(op.definition.regions)


def is_named_structured(op: Operation) -> bool:
    return is_structured(op) and op.name != "linalg.generic"


def is_implied(op: Operation) -> bool:
    """Whether it is in the implied body of a named linalg op, which must stay as it is."""
    holder = op.parent_op
    return holder is not None and is_named_structured(holder) and holder.name not in _WRITTEN_BODIES


def stands_for_loops(op: Operation) -> bool:
    """Whether it is a linalg op on memrefs."""
    return (is_structured(op) or op.name == "linalg.softmax") and not any(map(is_tensor, op.operands))


def has_dynamic_loops(op: Operation) -> bool:
    """Whether it is a linalg op on memrefs with a dynamic size."""
    return stands_for_loops(op) and any(isinstance(t, MemRefType) and None in t.shape for t in op.operand_types)
