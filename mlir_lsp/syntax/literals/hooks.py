"""Where dialects put the syntax and the checks of types and attributes that MLIR writes in C++.

A type is named "!llvm.struct" and an attribute "#llvm.linkage". "!llvm" or "#llvm" stands for all those of the
dialect that have neither a hook of their own nor a definition that we can read. Any parser here may raise
`Unreadable`, which makes the type or attribute opaque.

    @hooks.parser("!llvm.array")
    def parse_array(p: LiteralParser, head: hooks.Head) -> Type: ...
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from mlir_lsp.ir.base import Attribute, Type
from mlir_lsp.ir.types import TensorType

if TYPE_CHECKING:
    from mlir_lsp.syntax.literals.parser import LiteralParser
    from mlir_lsp.syntax.literals.printer import LiteralPrinter

Hook = TypeVar("Hook")


class Head(NamedTuple):
    """What is known of a type or an attribute once its mnemonic is read."""

    #: "dialect.mnemonic". The mnemonic is empty when the body starts with no keyword.
    name: str
    start: int
    #: The type after an attribute's `:`, or the one that its op gives it.
    type: Type | None = None


class Table(dict[str, Hook]):
    """A table of hooks by name. Calling it returns a decorator that registers one."""

    def __call__(self, *names: str) -> Callable[[Hook], Hook]:
        def add(hook: Hook) -> Hook:
            self.update(dict.fromkeys(names, hook))
            return hook

        return add

    def for_dialect(self, dialect: str, name: str) -> Hook | None:
        """Returns the hook that is registered as "dialect.name", or else as just "name"."""
        return self.get(f"{dialect}.{name}") or self.get(name)


#: Parsers of what follows the mnemonic. A dialect's fallback returns None for a mnemonic that does not exist.
parser: Table[Callable[[LiteralParser, Head], Type | Attribute | None]] = Table()
#: Printers of what follows the mnemonic of a DialectType or a DialectAttr.
printer: Table[Callable[[LiteralPrinter, Any], str]] = Table()
#: Verifiers, which return what is wrong with a DialectType or a DialectAttr, if anything.
verifier: Table[Callable[[Any], str | None]] = Table()
#: Verifiers of a tensor type, by the name of its encoding attribute.
encoding_verifier: Table[Callable[[TensorType], str | None]] = Table()

#: Parsers of `custom<Name>`, by "Name" or "dialect.Name". Each takes the parser, then the `ref` and C++ arguments.
#: It returns one value for each parameter, with None for an absent one, or just None if an optional group is absent.
directive_parser: Table[Callable[..., tuple[Any, ...] | None]] = Table()
#: Printers of `custom<Name>`. Each takes the printer, then the values of all the arguments.
directive_printer: Table[Callable[..., str]] = Table()

#: The parser and the printer of one parameter, by "dialect.mnemonic:parameter" or by its C++ type.
parameter_parser: Table[Callable[[LiteralParser], Any]] = Table()
parameter_printer: Table[Callable[[LiteralPrinter, Any], str]] = Table()
