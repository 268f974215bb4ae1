"""What the parser collects about an op before the op is built."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, LocationAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Region
from mlir_lsp.ir.problems import Problem
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I32, UNKNOWN, Type
from mlir_lsp.syntax.cursor import ParseError


@dataclass(eq=False, slots=True)
class Use:
    """A `%value` or `^block` in the text. Names are resolved after parsing, so a parser never sees their types."""

    name: str
    start: int
    end: int


@dataclass(eq=False, slots=True)
class Argument:
    """A region's argument, named in its op's syntax."""

    use: Use
    type: Type = UNKNOWN
    location: LocationAttr | None = None
    attributes: dict[str, Attribute] = field(default_factory=dict)


class Draft:
    """An op while it is being parsed.

    A syntax hook fills `attributes`, `result_types`, `regions` and `successors`, and calls `add_operands`.
    """

    def __init__(self, start: int, definition: OpDef, default_dialect: str | None) -> None:
        self.start = self.name_start = self.name_end = start
        self.definition = definition
        #: Each name, with how many results it stands for.
        self.result_names: list[tuple[Use, int]] = []
        self.uses: list[Use] = []
        self.operand_types: list[Type] = []
        self.result_types: list[Type] = []
        self.attributes: dict[str, Attribute] = {}
        self.regions: list[Region] = []
        self.successors: list[Use] = []
        #: The problems found while parsing.
        self.flaws: list[Problem] = []
        #: The default dialect inside the op's regions.
        self.default_dialect = default_dialect
        #: Every region parsed so far, in the order of the text, even if the hook fails before it stores them.
        self.parsed_regions: list[Region] = []
        self.region_arguments: list[Sequence[Argument]] = []
        #: A hook sets this when what it builds depends on two uses having one name.
        self.compares_names = False
        #: The syntax was read, but some of the types are unknown.
        self.is_untyped = False

    def add_operand(self, use: Use, type_: Type) -> None:
        self.uses.append(use)
        self.operand_types.append(type_)

    def add_operands(self, uses: Sequence[Use], types: Type | Sequence[Type]) -> None:
        """Adds operands, given a type for each or one type for all."""
        if isinstance(types, Type):
            types = [types] * len(uses)
        elif len(types) != len(uses):
            start, end = (uses[0].start, uses[-1].end) if uses else (self.name_start, self.name_end)
            message = f"{len(uses)} operands present, but expected {len(types)}: each operand needs one type"
            raise ParseError(message, start, max(start + 1, end), "arity")
        self.uses += uses
        self.operand_types += types

    def set_segments(self, *sizes: int) -> None:
        self.attributes[OPERAND_SEGMENTS] = DenseArrayAttr(I32, sizes)
