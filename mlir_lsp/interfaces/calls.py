"""Functions, calls, and the symbol tables that connect them."""

from collections.abc import Iterable, Iterator

from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation


def is_function(op: Operation) -> bool:
    return op.has_trait("FunctionOpInterface")


def defines_function(op: Operation) -> bool:
    """Whether it is a function with a body, rather than a declaration."""
    return is_function(op) and any(region.blocks for region in op.regions)


def callee_name(call: Operation) -> str:
    """The symbol that a direct call names."""
    return call.attribute("callee", SymbolRefAttr).path[-1]


def callee_of(call: Operation) -> Operation:
    """The function that a valid direct call calls."""
    name = callee_name(call)
    return next(op for op in nearest_symbol_table(call).body.ops if op.symbol_name == name)


def nearest_symbol_table(op: Operation) -> Operation:
    """The innermost symbol table around the op, or else the outermost op."""
    around = [op, *op.ancestors()]
    return next((outer for outer in around[1:] if outer.has_trait("SymbolTable")), around[-1])


def symbols_in(table: Operation) -> dict[str, Operation]:
    return {name: op for op in table.body.ops if (name := op.symbol_name) is not None}


def symbol_references(attributes: Iterable[Attribute]) -> Iterator[SymbolRefAttr]:
    """The references among the attributes, including those in arrays and dictionaries."""
    for value in attributes:
        if isinstance(value, SymbolRefAttr):
            yield value
        elif isinstance(value, ArrayAttr | DictionaryAttr):
            yield from symbol_references(value.items if isinstance(value, ArrayAttr) else dict(value.entries).values())
