"""The functions that ops expand to, and the symbols that those need."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from mlir_lsp.interfaces.calls import defines_function, is_function, nearest_symbol_table
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.source.similarity import spelling_hint
from mlir_lsp.transforms.reachability import free_name, reachable_symbols, rename_references


@dataclass(frozen=True)
class Library:
    """A file of functions to expand ops to. Its IR is shared by all who use it, and is only ever cloned."""

    name: str = ""
    symbols: Mapping[str, Operation] = field(default_factory=dict)
    #: Why it could not be read.
    failure: str | None = None

    def objection(self, name: str) -> str | None:
        """Returns why no op can expand to this function, or None if one can."""
        function = self.symbols.get(name)
        if self.failure:
            return self.failure
        if function is None or function.name != "func.func":
            hint = spelling_hint(f"@{name}", [f"@{other}" for other in self.symbols])
            return f"{self.name} has no func.func @{name}{hint}"
        if not function.regions[0].blocks:
            return f"@{name} in {self.name} has no body"
        if len(function.regions[0].blocks) > 1 or function.body.ops[-1].name != "func.return":
            return f"@{name} in {self.name} must be one block that returns; put its branches in an scf.execute_region"
        return None

    def needed_by(self, function: Operation) -> list[Operation]:
        """Returns the symbols that the function's body refers to, directly or through other symbols."""
        return reachable_symbols((inner for op in function.body.ops for inner in op.walk()), self.symbols)


class Importer:
    """Copies a library's ops into a program, with their symbols. A symbol whose name is taken is renamed."""

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        #: For each symbol table, what the library's symbols are called in it.
        self._names: dict[Operation, dict[str, str]] = {}

    def provide(self, symbols: Iterable[Operation], user: Operation) -> None:
        """Copies in the symbols that the user's symbol table lacks."""
        table = nearest_symbol_table(user)
        names = self._names.setdefault(table, {})
        wanted = {name: symbol for symbol in symbols if (name := symbol.symbol_name or "") not in names}
        present = {op.symbol_name: op for op in table.body.ops} if wanted else {}
        copies = []
        with self._rewriter.insertion_guard():
            self._rewriter.at_start(table.body)
            for name, symbol in wanted.items():
                if name in present and is_function(symbol) and not defines_function(symbol):
                    _require_same_signature(symbol, present[name], user)
                    names[name] = name
                    continue
                names[name] = free_name(name, {*present, *wanted}, count(1)) if name in present else name
                copies.append(self._rewriter.clone(symbol))
                self._rewriter.set_attributes(copies[-1], {"sym_name": StringAttr(names[name])})
                present[names[name]] = copies[-1]
        self.adopt(copies, user)

    def adopt(self, copies: Iterable[Operation], user: Operation) -> None:
        """Gives the copies the location of `user`, and the names that the library's symbols have here."""
        names = self._names.get(nearest_symbol_table(user), {})
        for op in (inner for copy in copies for inner in copy.walk()):
            op.take_place_of(user)
            for argument in op.block_arguments():
                argument.location = None
            rename_references(self._rewriter, op, names)


def _require_same_signature(symbol: Operation, present: Operation, user: Operation) -> None:
    signature = symbol.attributes.get("function_type")
    if symbol.name != present.name or signature is not present.attributes.get("function_type"):
        raise PassError(
            f"the expansion of '{user.name}' calls @{symbol.symbol_name} as a {symbol.name} of type '{signature}', "
            "but this module has something else of that name",
            user.origin,
        )
