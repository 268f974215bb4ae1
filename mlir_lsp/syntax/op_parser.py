"""The parser as a syntax hook sees it: operands, arguments, attribute dictionaries, regions and the generic form."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NoReturn

from mlir_lsp.ir.attributes import FALSE, TRUE, UNIT, Attribute, DictionaryAttr, LocationAttr, StringAttr
from mlir_lsp.ir.operation import PROPERTIES, Region
from mlir_lsp.ir.problems import At, Problem, Reason, Why
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.ir.types import UNKNOWN, FunctionType, Type
from mlir_lsp.syntax.cursor import SUFFIX, token
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.hooks import implies_regions
from mlir_lsp.syntax.ignored import without_ignored
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.unknown import unknown_dialect

_value = token(rf"(%{SUFFIX})(#[0-9]+)?")
_name = token(rf"%{SUFFIX}")
_name_and_colon = token(rf"(%{SUFFIX}):")
_label = token(rf"\^{SUFFIX}")
_OLD_SEGMENT_NAMES = {"operand_segment_sizes": OPERAND_SEGMENTS, "result_segment_sizes": RESULT_SEGMENTS}


def value_name(base: str, number: str | None) -> str:
    """Joins a value's name and its result number. `%x#0` is the same value as `%x`."""
    digits = number[1:].lstrip("0") if number else ""
    return f"{base}#{digits}" if digits else base


class OpParser(LiteralParser):
    """Parses the parts of one op into `draft`."""

    draft: Draft
    #: A cache for hooks, which lasts for one parse. It may hold only results of text that names no alias.
    memo: dict[Hashable, Any]

    def optional_operand(self) -> Use | None:
        found = _value(self.text, self.pos)
        if not found:
            return None
        start = self.pos
        self.end = found.end(1)
        self.pos = found.end()
        return Use(value_name(found[2], found[3]) if found[3] else found[2], start, self.end)

    def operand(self) -> Use:
        return self.optional_operand() or self.expected("an SSA operand such as %x", Why.EXPECTED_OPERAND)

    def operands(self, brackets: str = "") -> list[Use]:
        """Parses any number of operands, between `brackets` if given."""
        if brackets:
            return self.delimited(brackets, self.operand)
        return self.separated(self.operand) if self.at("%") else []

    def optional_operands(self, brackets: str) -> list[Use]:
        return self.optional_delimited(brackets, self.operand)

    def new_name(self) -> Use:
        """Parses a value's name where it is defined."""
        found = self.match(_name) or self.expected("a value's name such as %x")
        return Use(found[1], found.start(), self.end)

    def argument(self, type_: Type = UNKNOWN) -> Argument:
        """Parses `%name`, an argument whose type is given here or set later."""
        return Argument(self.new_name(), type_, self.optional_location())

    def typed_argument(self, with_attributes: bool = False) -> Argument:
        """Parses `%name: type`."""
        if usual := self.match(_name_and_colon):
            use = Use(usual[2], usual.start(), usual.end(2))
        else:
            use = self.new_name()
            self.expect(":", "and the argument's type")
        argument = Argument(use, self.type())
        if not self.text.startswith((",", ")"), self.pos):
            if with_attributes and self.at("{"):
                argument.attributes = self.dictionary()
            argument.location = self.optional_location()
        return argument

    def assignments(self) -> tuple[list[Argument], list[Use]]:
        """Parses `(%argument = %operand, ...)`."""

        def assignment() -> tuple[Argument, Use]:
            argument = self.argument()
            self.expect("=")
            return argument, self.operand()

        pairs = self.delimited("()", assignment)
        return [argument for argument, _ in pairs], [use for _, use in pairs]

    def typed_operand(self) -> tuple[Use, Type]:
        """Parses `%x : type`."""
        return self.operand(), self.colon_type()

    def typed_operands(self) -> tuple[list[Use], list[Type]]:
        """Parses `(%a, %b : type, type)`."""
        return self.enclosed("()", lambda: (self.operands(), self.colon_types()))

    def columns(self, brackets: str, *steps: str | Callable[[], Any]) -> list[tuple[Any, ...]]:
        """Parses comma-separated rows, between `brackets` if any. Returns a tuple of what each function read.

        A row is the steps in order. A string among them is punctuation to expect.
        """
        columns: list[list[Any]] = [[] for _ in steps]

        def row() -> None:
            for step, column in zip(steps, columns, strict=True):
                if isinstance(step, str):
                    self.expect(step)
                else:
                    column.append(step())

        if brackets:
            self.delimited(brackets, row)
        else:
            self.separated(row)
        return [tuple(column) for step, column in zip(steps, columns, strict=True) if callable(step)]

    def integer64(self, complaint: str = "integer value too large for 64 bits") -> int:
        start = self.pos
        value = self.integer()
        if not -(2**63) <= value < 2**63:
            self.fail(complaint, start)
        return value

    def symbol_definition(self) -> None:
        """Parses the `@name` that the op defines."""
        self.draft.attributes["sym_name"] = StringAttr(self.symbol_name())

    def unit_keyword(self, word: str, attribute: str = "") -> None:
        """Parses an optional keyword that sets a unit attribute, by default the one of the same name."""
        if self.accept_keyword(word):
            self.draft.attributes[attribute or word] = UNIT

    def attribute_clause(self, word: str, read: Callable[[], Attribute], attribute: str = "") -> None:
        """Parses an optional `word(value)` into an attribute, by default the one of the same name."""
        if self.accept_keyword(word):
            self.draft.attributes[attribute or word] = self.enclosed("()", read)

    def successor(self) -> Use:
        found = self.match(_label) or self.expected("a block name such as ^bb1")
        return Use(found[1], found.start(), self.end)

    def colon_type(self) -> Type:
        self.expect(":", "and a type")
        return self.type()

    def colon_types(self) -> list[Type]:
        self.expect(":", "and a type")
        return list(self.type_list())

    def optional_arrow_types(self) -> list[Type]:
        return list(self.result_types()) if self.accept("->") else []

    def optional_location(self) -> LocationAttr | None:
        if not self.text.startswith("loc", self.pos) or self.peek_keyword() != "loc":
            return None
        return self.location()

    def attr_dict(self) -> None:
        """Parses an optional `{...}`, and adds it to the op's attributes."""
        if self.text.startswith("{", self.pos) and not self.at("{-#"):
            start = self.pos
            self.add_attributes(self.dictionary(), start)

    def attr_dict_with_keyword(self) -> None:
        if self.accept_keyword("attributes"):
            start = self.pos
            self.add_attributes(self.dictionary(), start)

    def add_attributes(self, attributes: dict[str, Attribute], start: int) -> None:
        held = self.draft.attributes
        if held and not held.keys().isdisjoint(attributes):
            name = next(name for name in attributes if name in held)
            self.fail(f"attribute '{name}' occurs more than once in the attribute list", start)
        definition = self.draft.definition
        held.update(without_ignored(definition, attributes, checked=not definition.has_cpp_syntax))

    def properties(self) -> None:
        """Parses an optional `<{...}>`, and adds it to the op's attributes."""
        start = self.pos
        draft = self.draft
        if not self.accept("<"):
            return
        found = self.attribute()
        self.expect(">", "to close the properties")
        if not draft.definition.known:
            draft.attributes[PROPERTIES] = found
        elif not isinstance(found, DictionaryAttr):
            self.fail("expected a dictionary to set the properties", start, code="attribute-constraint")
        else:
            # MLIR drops the entries that the op has no property for.
            for name, value in found.entries:
                name = _OLD_SEGMENT_NAMES.get(name, name)
                field = draft.definition.attributes.get(name)
                if field and field.constraint.kind == "UnitAttr" and value in (TRUE, FALSE):
                    # A unit property may be written as a truth value. We hold it as present or absent.
                    if field.constraint.test(value) and value is FALSE:
                        continue
                    value = UNIT if field.constraint.test(value) else value
                if field or name in (OPERAND_SEGMENTS, RESULT_SEGMENTS):
                    draft.attributes[name] = value

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        """Parses `{...}`. Its contents may be skipped, so a hook may ask only whether the region has a block."""
        raise NotImplementedError

    def optional_region(self, arguments: Sequence[Argument] = ()) -> Region:
        return self.region(arguments) if self.at("{") and not self.at("{-#") else Region()

    def ensure_terminator(self, region: Region, op_name: str) -> None:
        terminator = self.registry.op(op_name)
        if terminator:
            region.ensure_terminator(terminator)

    def fail_op(self, message: str, code: str = "syntax", reason: Reason | None = None) -> NoReturn:
        """Fails with an error on the op's name."""
        draft = self.draft
        self.fail(f"custom op '{draft.definition.name}' {message}", draft.name_start, draft.name_end, code, reason)

    def generic_form(self) -> None:
        """Parses all that follows an op's quoted name."""
        draft = self.draft
        uses = self.operands("()")
        if self.at("["):
            if draft.definition.known and "IsTerminator" not in draft.definition.traits:
                self.fail("successors in non-terminator", code="terminator")
            draft.successors = self.delimited("[]", self.successor)
            if not draft.successors:
                self.fail("expected a block name in the list of successors", self.end - 1)
        has_properties = self.at("<")
        self.properties()
        if self.accept("("):
            draft.regions = self.separated(self.region)
            self.expect(")", "to end the list of regions")
        elif draft.definition.hook_key in implies_regions:
            self.fail("requires one region: only the custom form implies it", draft.name_start, code="arity")
        if self.at("{"):
            written = self.dictionary()
            if not draft.definition.traits.keys().isdisjoint(("AttrSizedOperandSegments", "AttrSizedResultSegments")):
                written = {_OLD_SEGMENT_NAMES.get(name, name): value for name, value in written.items()}
            written = without_ignored(draft.definition, written, checked=not has_properties)
            draft.attributes = {**written, **draft.attributes}
        self.expect(":", "followed by the operation's type")
        start = self.pos
        signature = self.type()
        if not isinstance(signature, FunctionType):
            self.fail("expected a function type such as (i32) -> i32", start)
        if len(signature.inputs) != len(uses):
            self.fail(f"expected {len(uses)} operand types but had {len(signature.inputs)}", start, code="arity")
        draft.add_operands(uses, signature.inputs)
        draft.result_types += signature.results

    def saw_unknown_dialect(self, dialect: str, start: int, end: int) -> None:
        self.draft.flaws.append(unknown_dialect(dialect, At("text", self.text[start : self.token_end(start)])))

    def warn(self, code: str, message: str, start: int, end: int) -> None:
        at = At("text", self.text[start : self.token_end(start)])
        self.draft.flaws.append(Problem("unknown-extension", message, at))
