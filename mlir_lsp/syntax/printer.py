"""The printer of ops, in custom or generic form."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from mlir_lsp.ir.attributes import UNKNOWN_LOCATION, LocationAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.module import Alias, Module
from mlir_lsp.ir.operation import PROPERTIES, Block, Operation, Region, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.ir.types import Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.formats.elements import implied_value
from mlir_lsp.syntax.formats.printing import FormatPrinter
from mlir_lsp.syntax.literals.printer import LiteralPrinter
from mlir_lsp.syntax.naming import Namer

_SEGMENTS = {OPERAND_SEGMENTS: "AttrSizedOperandSegments", RESULT_SEGMENTS: "AttrSizedResultSegments"}
#: An alias shorter than this stands for a type or attribute that reads better written out.
_PLAIN_LENGTH = 12


def print_module(module: Module, registry: Registry, generic: bool = False, printer: "Printer | None" = None) -> str:
    printer = printer or Printer(registry, Namer(module.op), generic)
    printer.prints_locations = module.has_all_locations
    printer.unread = module.unread
    without_locations = [alias for alias in module.aliases if not isinstance(alias.value, LocationAttr)]
    printer.use_aliases(module.aliases if printer.prints_locations else without_locations)
    body = printer.text_of(module.op)
    # Aliases of locations are left out unless some printed text may name them.
    passed_through = module.unread or "loc(" in body or any(_holds_location(*alias[1:]) for alias in module.aliases)
    aliases = [alias.text for alias in (module.aliases if passed_through else without_locations)]
    return "\n".join([*aliases, body, *module.metadata, ""])


def has_custom_form(definition: OpDef) -> bool:
    """Whether we can print the op's custom form. Its format does not count if a hook parses the op instead."""
    key = definition.hook_key
    return key in hooks.prints or (definition.format is not None and key not in hooks.parses)


def _holds_location(value: object, text: str) -> bool:
    return not isinstance(value, LocationAttr) and "loc" in text


class Printer(LiteralPrinter):
    """Prints ops. It is also what a print hook is given. Methods that return text do not write it."""

    def __init__(self, registry: Registry, namer: Namer | None = None, generic: bool = False) -> None:
        super().__init__(registry)
        self.namer = namer or Namer()
        self.generic = generic
        self.prints_locations = False
        self.unread: Mapping[Operation, str] = {}
        self.indent = ""
        self.default_dialect = "builtin"
        self._out: list[str] = []
        self._inner_dialect = ""
        self._open_operand_at = -1

    def use_aliases(self, aliases: Iterable[Alias]) -> None:
        """From now on, writes the name of each of these aliases in place of its value."""
        for name, value, text in aliases:
            is_worthwhile = len(text.partition("=")[2].strip()) > _PLAIN_LENGTH
            if value is not None and is_worthwhile:
                self.aliases.setdefault(value, name)

    def text_of(self, op: Operation, before_result: bool = False) -> str:
        """Returns one op's text. `before_result` says that an op with results will follow it."""
        self._out = []
        self._op(op, before_result)
        return "".join(self._out)

    def write(self, *pieces: str) -> None:
        self._out += filter(None, pieces)

    def space(self) -> None:
        if not self._out[-1].endswith(" "):
            self._out.append(" ")

    def end_word(self) -> None:
        """Writes a space, if the next word would otherwise run into the last."""
        if self._out[-1][-1:].isalnum():
            self._out.append(" ")

    @contextmanager
    def kept_apart(self) -> Iterator[None]:
        """Keeps the first word that is written in this context from running into the word before it."""
        at = len(self._out)
        yield
        if at < len(self._out) and f"{self._out[at - 1][-1:]}{self._out[at][0]}".replace("_", "a").isalnum():
            self._out[at] = f" {self._out[at]}"

    def newline(self) -> None:
        self._trim()
        self._out.append(f"\n{self.indent}")

    def _trim(self) -> None:
        while self._out and self._out[-1] == " ":
            self._out.pop()

    def leave_operand_open(self) -> None:
        """Notes that an optional operand is absent here.

        If the op ends here, the next op's result would be read as that operand, so the op is then printed in generic
        form.
        """
        self._trim()
        self._open_operand_at = len(self._out)

    def value(self, value: Value) -> str:
        return self.namer.value(value)

    def values(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.namer.value, values))

    def typed_values(self, values: Sequence[Value]) -> str:
        """Returns `%a, %b : type, type`."""
        return f"{self.values(values)} : {self.types(value.type for value in values)}"

    def reference(self, item: Value | Block) -> str:
        return self.namer.value(item) if isinstance(item, Value) else self.namer.label(item)

    def argument(self, value: Value, attributes: str = "") -> str:
        """Returns `%name: type {attributes} loc(...)`."""
        return f"{self.value(value)}: {self.type(value.type)}{attributes}{self.argument_location(value)}"

    def argument_location(self, argument: Value) -> str:
        """Returns ` loc(...)`, or "" if locations are not printed."""
        if not self.prints_locations:
            return ""
        return f" {self.location(argument.location or _block_location(argument.block))}"

    def assignments(self, arguments: Sequence[Value], operands: Sequence[Value]) -> str:
        pairs = (f"{self.value(a)} = {self.value(b)}" for a, b in zip(arguments, operands, strict=True))
        return f"({', '.join(pairs)})"

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join(map(self.type, types))

    def arrow_types(self, types: Sequence[Type]) -> str:
        return f"-> {self.result_types(types)}"

    def functional_type(self, inputs: Iterable[Type], results: Sequence[Type]) -> str:
        return f"({self.types(inputs)}) {self.arrow_types(results)}"

    def attr_dict(self, op: Operation, elide: Container[str] = (), keyword: bool = False) -> None:
        """Writes ` {...}`, without segment sizes and the attributes that the parser fills in."""
        shown = {
            name: value
            for name, value in op.attributes.items()
            if name not in elide
            and not _is_segments(op, name)
            and value is not implied_value(op.definition, name, self.registry)
        }
        if shown:
            self.space()
            self.write("attributes " if keyword else "", self.dictionary(shown))

    def attribute_clause(self, op: Operation, word: str, attribute: str = "") -> None:
        """Writes ` word(value)` if the op has the attribute, by default the one of the same name."""
        if value := op.attributes.get(attribute or word):
            self.write(f" {word}({self.attribute(value)})")

    def properties(self, op: Operation, elide: Container[str] = ()) -> None:
        shown = {name: value for name, value in op.attributes.items() if _is_property(op, name) and name not in elide}
        if shown:
            self.space()
            self.write("<", self.attribute(shown[PROPERTIES]) if PROPERTIES in shown else self.dictionary(shown), ">")

    @staticmethod
    def is_implicit_terminator(region: Region) -> bool:
        """Whether the region ends with an op that its parser would put back."""
        wanted = region.parent.definition.traits.get("SingleBlockImplicitTerminator", ()) if region.parent else ()
        last = region.blocks[-1].ops[-1] if region.blocks and region.blocks[-1].ops else None
        return last is not None and last.name in wanted and not (last.operands or last.attributes or last.regions)

    def region(
        self, region: Region, entry_arguments: bool = True, terminator: bool = True, label_empty: bool = False
    ) -> None:
        outer = self.indent, self.default_dialect, self._inner_dialect
        self.default_dialect = self._inner_dialect
        self.write("{")
        for index, block in enumerate(region.blocks):
            if index or (entry_arguments and (block.arguments or (label_empty and not block.ops))):
                self.newline()
                arguments = ", ".join(map(self.argument, block.arguments))
                self.write(self.namer.label(block), f"({arguments})" if arguments else "", ":")
            self.indent += "  "
            ops = block.ops if terminator or block is not region.blocks[-1] else block.ops[:-1]
            for op, following in zip(ops, [*ops[1:], None], strict=False):
                self.newline()
                self._op(op, bool(following and following.results))
            self.indent = outer[0]
        self.newline()
        self.write("}")
        self.namer.leave(region)
        self.indent, self.default_dialect, self._inner_dialect = outer

    def _op(self, op: Operation, before_result: bool) -> None:
        if op in self.unread:
            for value in op.results:
                self.value(value)
            self.write(self.unread[op])
            return
        slot = len(self._out)
        self._out.append("")
        if op.has_trait("IsIsolatedFromAbove"):
            self.namer.restart_numbers()
        if self.generic or not self._custom_form(op, before_result):
            del self._out[slot + 1 :]
            self._generic_form(op)
        for region in op.regions:
            self.namer.leave(region)
        if self.prints_locations:
            self.write(" ", self.location(op.location or UNKNOWN_LOCATION))
        # Named last: an op's results are not in scope in its regions, which may use the same names.
        if op.results:
            self._out[slot] = f"{self.namer.results(op)} = "

    def _custom_form(self, op: Operation, before_result: bool) -> bool:
        """Writes the op's custom form. Returns False if it has none that would read back as the same op."""
        definition = op.definition
        hook = hooks.prints.get(op.definition.hook_key)
        if not has_custom_form(definition):
            return False
        dialect, _, short = op.name.partition(".")
        self.write(short if dialect == self.default_dialect and "." not in short else op.name)
        self._inner_dialect = definition.default_dialect or ""
        self._open_operand_at = -1
        outer = self.indent, self.default_dialect
        try:
            if hook:
                hook(self, op)
            else:
                FormatPrinter(self, op, definition.format or ()).print()
        except Exception as error:
            if not isinstance(error, Unreadable):
                survive_internal_error(f"printing '{op.name}'", error)
            self.indent, self.default_dialect = outer
            return False
        self._trim()
        return not (before_result and self._open_operand_at == len(self._out))

    def _generic_form(self, op: Operation) -> None:
        self.write(self.string(op.name), f"({self.values(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.namer.label, op.successors))}]")
        self.properties(op)
        for index, region in enumerate(op.regions):
            self.write(", " if index else " (")
            self._inner_dialect = self.default_dialect
            self.region(region, label_empty=True)
        self.write(")" if op.regions else "")
        if rest := {name: value for name, value in op.attributes.items() if not _is_property(op, name)}:
            self.write(" ", self.dictionary(rest))
        self.write(" : ", self.functional_type(op.operand_types, op.result_types))


def _block_location(block: Block | None) -> LocationAttr:
    """The location for the arguments of a block that a pass made: that of the op which the block was made for."""
    if block is None or block.parent is None:
        return UNKNOWN_LOCATION
    op = block.parent_op if block is block.parent.blocks[0] or not block.ops else block.ops[0]
    return (op and op.location) or UNKNOWN_LOCATION


def _is_property(op: Operation, name: str) -> bool:
    return name == PROPERTIES or name in op.definition.attributes or _is_segments(op, name)


def _is_segments(op: Operation, name: str) -> bool:
    return name in _SEGMENTS and op.has_trait(_SEGMENTS[name])
