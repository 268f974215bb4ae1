"""One op in generic form, to be read: its regions are left out, and huge literals are cut short."""

from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.printer import Printer


class _Glance(Printer):
    def type(self, type_: Type) -> str:
        return str(type_)

    def attribute(self, attribute: Attribute, elide_type: bool = False) -> str:
        return str(attribute)

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, label_empty: bool = False
    ) -> None:
        self.write("{…}" if region.blocks else "{}")


def generic_form(op: Operation, registry: Registry) -> str:
    """Of an op that was read."""
    printer = _Glance(registry, generic=True)
    names: dict[Value, str] = {
        value.target or value: name for value, name in zip(op.operands, op.operand_names, strict=False)
    }
    printer.namer.names |= names
    printer.namer.labels |= {block: block.label or "^" for block in op.successors}
    return printer.text_of(op)
