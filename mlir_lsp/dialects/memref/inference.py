"""Result types that follow from an op's operands."""

from collections.abc import Mapping, Sequence

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.types import INDEX, MemRefType, Type
from mlir_lsp.syntax.hooks import infers


@infers("memref.distinct_objects")
def _distinct_objects(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type]:
    return operands


@infers("memref.extract_strided_metadata")
def _strided_metadata(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    source = operands[0]
    if not isinstance(source, MemRefType):
        return None
    return [MemRefType(source.element, (), None, source.space), *[INDEX] * (1 + 2 * source.rank)]
