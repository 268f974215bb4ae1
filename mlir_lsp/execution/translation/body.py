"""Writes the blocks of one function."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from mlir_lsp.execution.protocol import RunError
from mlir_lsp.execution.translation.spelling import Untranslatable, constant_text, symbol_text, type_text
from mlir_lsp.ir.attributes import SymbolRefAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.source.diagnostics import Span

#: Gives the text after `%result =`, or None when it has written what it needs.
Instruction = Callable[["Body", Operation], str | None]
#: Starts a comment that gives the source offset of an instruction, or -1.
ORIGIN_MARK = " ; origin "


class FaultSite(NamedTuple):
    #: With `{}` for each value that the program hands over.
    message: str
    span: Span | None


@dataclass
class Translation:
    text: str = ""
    #: The functions that `text` has for running before and after the entry, if any.
    hooks: set[str] = field(default_factory=set)
    symbols: dict[str, Operation] = field(default_factory=dict)
    #: The first op that refers to each symbol.
    uses: dict[str, Operation] = field(default_factory=dict)
    fault_sites: list[FaultSite] = field(default_factory=list)
    is_marked: bool = False

    def refer(self, op: Operation, attribute: str) -> str:
        name = op.attribute(attribute, SymbolRefAttr).path[-1]
        if name not in self.symbols:
            raise Untranslatable(f"@{name} is not a function or a global of this module")
        self.uses.setdefault(name, op)
        return symbol_text(name)


@contextmanager
def blaming(op: Operation) -> Iterator[None]:
    try:
        yield
    except Untranslatable as reason:
        raise RunError(f"'{op.name}' cannot be run: {reason}", op.origin) from None


#: Ops that are written where they are used.
CONSTANTS: dict[str, Callable[[Translation, Operation], str]] = {
    "llvm.mlir.constant": lambda _, op: constant_text(op.attributes["value"], op.result.type),
    "llvm.mlir.zero": lambda _, op: "zeroinitializer",
    "llvm.mlir.undef": lambda _, op: "undef",
    "llvm.mlir.poison": lambda _, op: "poison",
    "llvm.mlir.addressof": lambda unit, op: unit.refer(op, "global_name"),
}


class Body:
    def __init__(self, unit: Translation, region: Region) -> None:
        self.unit, self.region = unit, region
        self._labels = {block: f"bb{number}" for number, block in enumerate(region.blocks)}
        self._names: dict[Value, str] = {}
        #: For each block: where control comes from, and with which values.
        self._edges: dict[Block, list[tuple[str, Sequence[Value]]]] = {block: [] for block in region.blocks}
        self._lines: list[str] = []
        self._label = ""
        self._count = 0
        self._mark = ""

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def name(self, value: Value) -> str:
        if value not in self._names:
            op = value.defining_op
            if op and op.name in CONSTANTS:
                with blaming(op):
                    self._names[value] = CONSTANTS[op.name](self.unit, op)
            else:
                self._names[value] = self.fresh("%v")
        return self._names[value]

    def typed(self, *values: Value) -> str:
        return ", ".join(f"{type_text(value.type)} {self.name(value)}" for value in values)

    def write(self, line: str) -> None:
        self._lines.append(line + self._mark)

    def start(self, label: str) -> None:
        self._label = label
        self._lines.append(f"{label}:")

    def branch(self, op: Operation, passed: Sequence[Sequence[Value]], spell: Callable[[list[str]], str]) -> None:
        """Writes a terminator. `passed` has the values for each successor, and `spell` is given their labels."""
        # A phi tells edges apart by the block that they leave, so edges to one block get a block each.
        detours = [self.fresh("edge") if op.successors.count(block) > 1 else None for block in op.successors]
        edges = list(zip(op.successors, passed, detours, strict=True))
        self.write(spell([f"label %{detour or self._labels[block]}" for block, _, detour in edges]))
        source = self._label
        for block, values, detour in edges:
            self._edges[block].append((detour or source, values))
            if detour:
                self.start(detour)
                self.write(f"br label %{self._labels[block]}")

    def text(self, instructions: Mapping[str, Instruction]) -> str:
        written = {block: self._block(block, instructions) for block in _reachable(self.region)}
        lines = []
        for block, (label, *rest) in written.items():
            lines += [label, *(self._phis(block) if self._edges[block] else ()), *rest]
        return "\n".join(lines)

    def _block(self, block: Block, instructions: Mapping[str, Instruction]) -> list[str]:
        self._lines = []
        self.start(self._labels[block])
        for op in block.ops:
            if op.name in CONSTANTS:
                continue
            if self.unit.is_marked:
                self._mark = f"{ORIGIN_MARK}{op.origin.start if op.origin else -1}"
            with blaming(op):
                if op.name not in instructions:
                    raise Untranslatable("it has no translation to LLVM IR")
                if text := instructions[op.name](self, op):
                    self.write(f"{self.name(op.result)} = {text}" if op.results else text)
        return self._lines

    def _phis(self, block: Block) -> Iterator[str]:
        for index, argument in enumerate(block.arguments):
            sources = ", ".join(f"[{self.name(values[index])}, %{label}]" for label, values in self._edges[block])
            yield f"{self.name(argument)} = phi {type_text(argument.type)} {sources}"


def _reachable(region: Region) -> list[Block]:
    seen, pending = {region.blocks[0]}, [region.blocks[0]]
    while pending:
        fresh = set(pending.pop().ops[-1].successors) - seen
        seen |= fresh
        pending += fresh
    return [block for block in region.blocks if block in seen]
