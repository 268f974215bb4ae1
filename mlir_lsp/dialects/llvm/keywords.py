"""Enum attributes, and the bare keywords that stand for them in ops, as in `llvm.func internal fastcc @f`."""

from collections.abc import Iterable
from typing import NamedTuple

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.definitions import EnumDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


def enum(name: str) -> EnumDef:
    dialect = bundled_registry().dialect("llvm")
    assert dialect is not None
    return dialect.enums[name]


class Keyword(NamedTuple):
    """An op's attribute that holds an enum's case. The case 0 is its default."""

    name: str
    enum: str
    #: The dialect attribute that holds it, and that one's parameter; None for a plain integer.
    wrapper: tuple[str, str] | None = None

    def attribute(self, spelling: str | None) -> Attribute:
        value = enum(self.enum).cases[spelling] if spelling else 0
        return DialectAttr(self.wrapper[0], ((self.wrapper[1], value),)) if self.wrapper else IntegerAttr(value)

    def value(self, op: Operation) -> int:
        held = op.attributes.get(self.name)
        if isinstance(held, DialectAttr):
            return int(held.parameters[0][1])
        return held.value if isinstance(held, IntegerAttr) else 0

    def spelling(self, op: Operation) -> str:
        value = self.value(op)
        return next(spelling for spelling, case in enum(self.enum).cases.items() if case == value)

    def parse(self, p: OpParser) -> Attribute:
        return self.attribute(p.optional_keyword(enum(self.enum).cases))


LINKAGE = Keyword("linkage", "Linkage", ("llvm.linkage", "linkage"))
CONVENTION = Keyword("CConv", "CConv", ("llvm.cconv", "CallingConv"))
TAIL_CALL = Keyword("TailCallKind", "TailCallKind", ("llvm.tailcallkind", "tailCallKind"))
VISIBILITY = Keyword("visibility_", "Visibility")
UNNAMED_ADDRESS = Keyword("unnamed_addr", "UnnamedAddr")


def parse_keywords(p: OpParser, keywords: Iterable[Keyword]) -> None:
    p.draft.attributes.update({keyword.name: keyword.parse(p) for keyword in keywords})


def print_keywords(p: Printer, op: Operation, keywords: Iterable[Keyword]) -> None:
    p.write(*(f" {keyword.spelling(op)}" for keyword in keywords if keyword.value(op)))
