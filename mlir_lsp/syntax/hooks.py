"""Where dialects register the syntax that MLIR writes in C++."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.literals.hooks import Table

if TYPE_CHECKING:
    from mlir_lsp.syntax.draft import Draft
    from mlir_lsp.syntax.op_parser import OpParser
    from mlir_lsp.syntax.printer import Printer

Hook = TypeVar("Hook")
OpParse = Callable[["OpParser", "Draft"], None]
OpPrint = Callable[["Printer", Operation], None]
Infer = Callable[[Sequence[Type], Mapping[str, Attribute]], Sequence[Type] | None]

PARSERS: Table[OpParse] = Table()
PRINTERS: Table[OpPrint] = Table()
DIRECTIVE_PARSERS: Table[Callable[..., Any]] = Table()
DIRECTIVE_PRINTERS: Table[Callable[..., None]] = Table()
INFERENCES: Table[Infer] = Table()
IMPLIED_REGIONS: Table[Callable[[Operation], None]] = Table()


def parses(*op_names: str) -> Callable[[OpParse], OpParse]:
    """Registers the parser of what follows an op's name. It wins over the op's assembly format."""
    return PARSERS(*op_names)


def prints(*op_names: str) -> Callable[[OpPrint], OpPrint]:
    """Registers the printer of what follows an op's name. It may raise Unreadable to get the generic form."""
    return PRINTERS(*op_names)


def parses_directive(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Registers the parser of `custom<Name>(...)`. A name such as "llvm.SwitchOpCases" applies to that dialect alone.

    The hook gets the parser, then the `ref(...)` and string arguments. It returns the value of each other argument (as
    a tuple unless there is just one): a Use, Type, Attribute or Region, a list of them where variadic, None where
    absent, and a dict for `attr-dict`. At the head of an optional group, it returns None if the group is absent.
    """
    return DIRECTIVE_PARSERS(*names)


def prints_directive(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Registers the printer of `custom<Name>(...)`. Without one, an op that needs it is printed in generic form.

    The hook gets the printer, the op, and every argument, with Values and Blocks in place of Uses.
    """
    return DIRECTIVE_PRINTERS(*names)


def directive(table: Mapping[str, Hook], dialect: str, name: str) -> Hook | None:
    return table.get(f"{dialect}.{name}") or table.get(name)


def infers(*op_names: str) -> Callable[[Infer], Infer]:
    """Registers a function that infers result types from operand types and attributes, which are not yet verified.

    It returns None if they do not fit. The verifier also checks the op's written result types against it.
    """
    return INFERENCES(*op_names)


def implies_regions(*op_names: str) -> Callable[[Callable[[Operation], None]], Callable[[Operation], None]]:
    """Registers a function that builds the regions that an op's syntax leaves out.

    It runs only on verified ops, when a module is taken for passes. An open document's ops lack these regions.
    """
    return IMPLIED_REGIONS(*op_names)
