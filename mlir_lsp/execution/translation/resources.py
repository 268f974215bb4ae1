"""Puts the data of each `dense_resource` in its place."""

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.execution.translation.body import Translation
from mlir_lsp.execution.translation.spelling import Untranslatable
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import DenseElementsAttr, DenseResourceAttr
from mlir_lsp.ir.module import Module
from mlir_lsp.syntax.directives import parse_metadata
from mlir_lsp.syntax.parser import Parser

#: A blob starts with "0x" and its alignment, in four bytes.
_HEADER = 10


def inline_resources(module: Module, unit: Translation) -> None:
    users = [op for op in module.op.walk() if isinstance(op.attributes.get("value"), DenseResourceAttr)]
    blobs: dict[str, str] = {}
    for text in module.metadata if users else ():
        blobs |= parse_metadata(Parser(text, bundled_registry()))
    for op in users:
        with unit.blaming(op):
            op.attributes["value"] = _contents(op.attribute("value", DenseResourceAttr), blobs)


def _contents(resource: DenseResourceAttr, blobs: dict[str, str]) -> DenseElementsAttr:
    key = resource.key
    type_ = resource.type
    if key not in blobs:
        raise Untranslatable(f"the file holds no data for the resource '{key}'")
    try:
        data = bytes.fromhex(blobs[key][_HEADER:])
    except ValueError:
        raise Untranslatable(f"the data of the resource '{key}' is not hexadecimal") from None
    size = dense.byte_size(type_.element) * (type_.count or 0)
    if len(data) != size:
        raise Untranslatable(f"the resource '{key}' holds {len(data)} bytes, but '{type_}' takes {size}")
    return dense.from_memory(type_, data)
