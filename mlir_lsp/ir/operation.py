"""Operations, regions, blocks and values."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from typing import Any, TypeVar

from mlir_lsp.ir.attributes import Attribute, LocationAttr, StringAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.problems import Problem
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS, group_slice
from mlir_lsp.ir.types import Type
from mlir_lsp.source.diagnostics import Span

A = TypeVar("A", bound=Attribute)

#: The attribute name under which an op with no definition keeps its `<...>`. No real attribute can have it.
PROPERTIES = ""


class Status(Enum):
    """How much of a statement the parser understood."""

    READ = "read"
    #: Its syntax is unknown, or its types cannot be inferred. It may well be valid.
    OPAQUE = "opaque"
    #: It has a syntax error, or is not an op at all.
    BROKEN = "broken"
    #: An alias definition or a `{-# #-}` section. These stand among the top-level ops.
    DIRECTIVE = "directive"


READ = Status.READ


class Source:
    """What the parser and the verifier know about an op's text, other than its names and its location.

    Ops that are written alike share one Source, and so are verified only once.
    """

    __slots__ = (
        *("flaws", "is_parsed", "is_settled", "labels", "loose", "misfit", "operand_types", "reach"),
        *("status", "symbol", "verdict"),
    )

    def __init__(self, status: Status = READ, operand_types: Sequence[Type] = ()) -> None:
        self.status = status
        #: False where the operands were picked out of text that we could not parse.
        self.is_parsed = True
        self.operand_types = operand_types
        #: The successors' labels.
        self.labels: Sequence[str] = ()
        #: The problems that the parser found.
        self.flaws: Sequence[Problem] = ()
        #: A value for each name in an unparsed op's text, as the op may define any of them for its regions.
        self.loose: dict[str, Value] | None = None
        #: The symbol that an unparsed op may define.
        self.symbol: str | None = None
        #: How far from an unparsed op's start the parser got. This may be past the op's end.
        self.reach = 0
        #: Cached by the verifier: the op's departures from its definition, all its own problems, and that it has none.
        self.misfit: Sequence[Problem] | None = None
        self.verdict: Sequence[Problem] | None = None
        self.is_settled = False


#: The Source of every op that was built and not parsed.
BUILT = Source()
#: The Source of every implicit terminator.
IMPLICIT = Source()


class Value:
    """An SSA value: an op's result or a block argument.

    `name` includes the `%`. The results of `%name:2` are named `%name` and `%name#1`.
    """

    __slots__ = ("location", "name", "owner", "type", "users")

    def __init__(
        self,
        type_: Type,
        owner: "Operation | Block | None" = None,
        name: str | None = None,
        location: LocationAttr | None = None,
    ) -> None:
        self.type = type_
        self.owner = owner
        self.name = name
        #: A block argument's `loc(...)`, if it has one. A result has its op's.
        self.location = location
        #: The ops that use the value, with one entry for each use.
        self.users: list[Operation] = []

    def take_place_of(self, other: "Value") -> None:
        """Takes over the name and the location of the value that this one replaces, unless it has a name already."""
        if self.name is None:
            self.name = other.name
            if isinstance(self.owner, Block) and self.location is None:
                self.location = other.defining_op.location if other.defining_op else other.location

    @property
    def defining_op(self) -> "Operation | None":
        return self.owner if isinstance(self.owner, Operation) else None

    @property
    def block(self) -> "Block | None":
        return self.owner.parent if isinstance(self.owner, Operation) else self.owner

    @property
    def index(self) -> int:
        assert self.owner is not None
        return (self.owner.results if isinstance(self.owner, Operation) else self.owner.arguments).index(self)

    @property
    def target(self) -> "Value | None":
        """The value that an operand refers to: itself, unless it is a StandIn."""
        return self

    def __repr__(self) -> str:
        return f"<Value {self.name}: {self.type}>"


class StandIn(Value):
    """A placeholder for an operand whose definition is missing or has another type.

    It has the type that the op asked for, so the op's own rules can still be checked.
    """

    __slots__ = ("target",)
    target: Value | None

    def __init__(self, type_: Type, name: str, target: Value | None) -> None:
        super().__init__(type_, None, name)
        self.target = target


class Node:
    """An op, a block or a region, with its place in the text.

    `offset` counts from the parent's start or, when negative, from its end. Siblings before the last edit use the first
    kind and those after it the second, so an edit changes nothing but its ancestors' `length`.
    """

    __slots__ = ("length", "offset", "parent")
    parent: Any
    offset: int
    length: int

    @property
    def start(self) -> int:
        total = 0
        node = self
        while (parent := node.parent) is not None:
            total += node.offset if node.offset >= 0 else parent.length + node.offset
            node = parent
        return total

    @property
    def span(self) -> Span:
        start = self.start
        return Span(start, start + self.length)

    @property
    def local_start(self) -> int:
        """The offset from the parent's start. Siblings are sorted by it."""
        return self.offset if self.offset >= 0 else self.offset + int(self.parent.length)

    def is_within(self, ancestor: "Node") -> bool:
        node: Node | None = self
        while node is not None and node is not ancestor:
            node = node.parent
        return node is ancestor


class Operation(Node):
    """An op. In an open document it may also be an opaque or broken statement, or a directive: see `Status`."""

    __slots__ = (
        *("_location", "attributes", "definition", "operand_names", "operands", "origin"),
        *("regions", "results", "source", "successors"),
    )
    parent: "Block | None"

    def __init__(self, definition: OpDef, attributes: dict[str, Attribute], source: Source = BUILT) -> None:
        self.definition = definition
        #: Attributes and properties. Ops in an open document share this dict, so only a Module's may be changed.
        self.attributes = attributes
        self.source = source
        self.operands: list[Value] = []
        self.operand_names: Sequence[str] = ()
        self.results: Sequence[Value] = ()
        self.regions: Sequence[Region] = ()
        self.successors: Sequence[Block] = ()
        self.parent = None
        self.offset = self.length = 0
        #: The span in the document of this op, or of the op that it was made from. Set only in a Module.
        self.origin: Span | None = None
        self._location: LocationAttr | str | None = None

    @property
    def location(self) -> LocationAttr | None:
        """The op's `loc(...)`, if it has one.

        The parser may set it to the text `#alias` or `"file":line:column`, which is read only when asked for. A dump
        has a different location on every op, and an attribute for each would cost time and memory in the editor.
        """
        held = self._location
        if not isinstance(held, str):
            return held
        if held.startswith("#"):
            return LocationAttr("alias", (held,))
        file, line, column = held.rsplit(":", 2)
        return LocationAttr.at(file[1:-1], int(line), int(column))

    @location.setter
    def location(self, location: LocationAttr | str | None) -> None:
        self._location = location

    def take_place_of(self, other: "Operation") -> None:
        """Takes over the origin and the location of the op that this one stands for."""
        self.origin = other.origin
        self._location = other._location

    @staticmethod
    def create(
        definition: OpDef,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: dict[str, Attribute] | None = None,
        regions: Iterable["Region"] = (),
        successors: Iterable["Block"] = (),
    ) -> "Operation":
        """Builds an op that is in no block, and records it as a user of its operands."""
        op = Operation(definition, dict(attributes or {}))
        op.operands = list(operands)
        op.regions = list(regions)
        op.successors = list(successors)
        op.results = [Value(type_, op) for type_ in result_types]
        for value in op.operands:
            value.users.append(op)
        for region in op.regions:
            region.parent = op
        return op

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def is_read(self) -> bool:
        return self.source.status is READ

    def has_trait(self, trait: str) -> bool:
        return trait in self.definition.traits

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return tuple([value.type for value in self.operands])

    @property
    def result_types(self) -> tuple[Type, ...]:
        return tuple([value.type for value in self.results])

    @property
    def result(self) -> Value:
        return self.results[0]

    def operand_slice(self, name: str) -> slice:
        stated = self.attributes.get(OPERAND_SEGMENTS) if self.has_trait("AttrSizedOperandSegments") else None
        return group_slice(self.definition.operands, name, len(self.operands), stated)

    def operand_group(self, name: str) -> list[Value]:
        return self.operands[self.operand_slice(name)]

    def operand(self, name: str) -> Value:
        return self.operands[int(self.operand_slice(name).start)]

    def optional_operand(self, name: str) -> Value | None:
        return next(iter(self.operand_group(name)), None)

    def result_group(self, name: str) -> Sequence[Value]:
        stated = self.attributes.get(RESULT_SEGMENTS) if self.has_trait("AttrSizedResultSegments") else None
        return self.results[group_slice(self.definition.results, name, len(self.results), stated)]

    def types_of(self, name: str) -> Sequence[Type]:
        """Returns the types of a named operand or result group, or the type of a named attribute."""
        for group in self.definition.operands:
            if group.name == name:
                return [value.type for value in self.operand_group(name)]
        for group in self.definition.results:
            if group.name == name:
                return [value.type for value in self.result_group(name)]
        type_ = getattr(self.attributes.get(name), "type", None)
        return (type_,) if isinstance(type_, Type) else ()

    def attribute(self, name: str, kind: type[A]) -> A:
        """Returns an attribute that the op's definition requires."""
        found = self.attributes[name]
        assert isinstance(found, kind)
        return found

    def optional_attribute(self, name: str, kind: type[A]) -> A | None:
        found = self.attributes.get(name)
        return found if isinstance(found, kind) else None

    @property
    def symbol_name(self) -> str | None:
        found = self.attributes.get("sym_name")
        return found.value if isinstance(found, StringAttr) else None

    @property
    def body(self) -> "Block":
        return self.regions[0].blocks[0]

    def block_arguments(self) -> list[Value]:
        """The arguments of all blocks directly in the op's regions."""
        return [argument for region in self.regions for block in region.blocks for argument in block.arguments]

    @property
    def parent_op(self) -> "Operation | None":
        return self.parent.parent_op if self.parent else None

    def ancestors(self) -> Iterator["Operation"]:
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def walk(self) -> Iterator["Operation"]:
        """Yields this op and then all ops nested in it, in pre-order."""
        pending = [self]
        while pending:
            op = pending.pop()
            yield op
            if op.regions:
                for region in op.regions[::-1]:
                    for block in region.blocks[::-1]:
                        pending += block.ops[::-1]

    def __repr__(self) -> str:
        return f"<Operation {self.name}>"


class Block(Node):
    """A block. Its text runs from its label to the next label, or through the region's closing brace."""

    __slots__ = ("arguments", "flaws", "is_broken", "label", "label_length", "ops")
    parent: "Region | None"

    def __init__(self, argument_types: Iterable[Type] = ()) -> None:
        self.arguments = [Value(type_, self) for type_ in argument_types] if argument_types else []
        self.ops: list[Operation] = []
        #: The block's name, with its `^`.
        self.label: str | None = None
        #: The length of the label's text, through the colon.
        self.label_length = 0
        #: The label could not be read, so the arguments are guesses.
        self.is_broken = False
        self.flaws: Sequence[Problem] = ()
        self.parent = None
        self.offset = self.length = 0

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([value.type for value in self.arguments])

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent if self.parent else None

    def append(self, op: Operation) -> Operation:
        op.parent = self
        self.ops.append(op)
        return op


class Region(Node):
    """A region. Its text runs from brace to brace, and one that is not written has length 0."""

    __slots__ = ("blocks", "dedent", "default_dialect", "dominators", "implicit_terminator", "is_unopened", "names")
    parent: Operation | None

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks: list[Block] = []
        for block in blocks:
            self.append(block)
        #: The first definition of each name directly in this region.
        self.names: dict[str, Value] = {}
        #: The dialect of ops that are written here without one. None if that is unknown.
        self.default_dialect: str | None = ""
        #: Set when the closing brace is missing: the region ends at a line indented no more than this.
        self.dedent: int | None = None
        #: The opening brace is missing too. The last character before the region stands for it.
        self.is_unopened = False
        self.implicit_terminator: OpDef | None = None
        #: The dominator tree, cached by the verifier.
        self.dominators: Any = None
        self.parent = None
        self.offset = self.length = 0

    def append(self, block: Block) -> Block:
        block.parent = self
        self.blocks.append(block)
        return block

    def ensure_terminator(self, terminator: OpDef) -> None:
        """Adds the implicit terminator, unless the region ends with a terminator already."""
        self.implicit_terminator = terminator
        if not self.blocks:
            self.append(Block()).length = self.length
        block = self.blocks[-1]
        last = block.ops[-1] if block.ops else None
        # A broken op may have been meant as the terminator.
        if last is None or not ("IsTerminator" in last.definition.traits or last.source.status is Status.BROKEN):
            op = block.append(Operation(terminator, {}, IMPLICIT))
            op.offset = -1
            if terminator.regions:
                op.regions = [Region([Block()]) for group in terminator.regions if not group.variadic]
            for region in op.regions:
                region.parent = op
