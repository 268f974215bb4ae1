"""Where dialects register the syntax that MLIR writes in C++. Each table is also a decorator: `@parses("scf.for")`."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.literals.hooks import Table

if TYPE_CHECKING:
    from mlir_lsp.syntax.draft import Draft
    from mlir_lsp.syntax.op_parser import OpParser
    from mlir_lsp.syntax.printer import Printer

OpParse = Callable[["OpParser", "Draft"], None]
OpPrint = Callable[["Printer", Operation], None]
Infer = Callable[[Sequence[Type], Mapping[str, Attribute]], Sequence[Type] | None]

#: Parsers of what follows an op's name, by the op's name. One wins over the op's assembly format.
parses: Table[OpParse] = Table()
#: Printers of what follows an op's name. One may raise Unreadable to get the generic form.
prints: Table[OpPrint] = Table()

#: Parsers of `custom<Name>(...)`. A name such as "llvm.SwitchOpCases" applies to that dialect alone.
#: The hook gets the parser, then the `ref(...)` and string arguments. It returns the value of each other argument (as
#: a tuple unless there is just one): a Use, Type, Attribute or Region, a list of them where variadic, None where
#: absent, and a dict for `attr-dict`. At the head of an optional group, it returns None if the group is absent.
parses_directive: Table[Callable[..., Any]] = Table()
#: Printers of `custom<Name>(...)`. Without one, an op that needs it is printed in generic form.
#: The hook gets the printer, the op, and every argument, with Values and Blocks in place of Uses.
prints_directive: Table[Callable[..., None]] = Table()

#: Functions that infer result types from operand types and attributes, which are not yet verified.
#: One returns None if they do not fit. The verifier also checks the op's written result types against it.
infers: Table[Infer] = Table()
#: Functions that build the regions that an op's syntax leaves out. They run only on verified ops, when a module is
#: taken for passes. An open document's ops lack these regions.
implies_regions: Table[Callable[[Operation], None]] = Table()
