"""Writes the blocks of one function."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mlir_lsp.execution.protocol import RunError
from mlir_lsp.execution.translation.debug_lines import DebugLines
from mlir_lsp.execution.translation.pointers import PointerFlow, base_of
from mlir_lsp.execution.translation.spelling import (
    Untranslatable,
    constant_text,
    lanes_in,
    size_text,
    symbol_text,
    type_text,
)
from mlir_lsp.interfaces.calls import callee_name
from mlir_lsp.interfaces.constants import folded_index
from mlir_lsp.ir.attributes import SymbolRefAttr, TypeAttr
from mlir_lsp.ir.graphs import reachable
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import VectorType
from mlir_lsp.source.diagnostics import Span

#: Translates one op. Returns the text after `%result =`, or None if it wrote its own lines.
Instruction = Callable[["Body", Operation], str | None]
#: At a fault, the program calls the first with each value for the message, then the second with the site's number.
NOTE_VALUE = "mlir_lsp.note"
STOP_AT_FAULT = "mlir_lsp.fault"
#: LLVM takes minutes over a larger vector.
_MOST_RUN_LANES = 1 << 15


class FaultSite(NamedTuple):
    """A place where a failed run-time check stops the program."""

    #: With `{}` for each value that is passed to NOTE_VALUE.
    message: str
    span: Span | None


@dataclass
class Translation:
    """The LLVM IR of one module, and what was learnt while writing it."""

    text: str = ""
    #: The functions that `text` has for running before and after the entry, if any.
    hooks: set[str] = field(default_factory=set)
    symbols: dict[str, Operation] = field(default_factory=dict)
    #: The first op that refers to each symbol.
    uses: dict[str, Operation] = field(default_factory=dict)
    fault_sites: list[FaultSite] = field(default_factory=list)
    #: Whether the code is to be run. Then no value is undefined or poison, since LLVM may drop all that depends on one.
    is_run: bool = False
    #: For each op that may write to a constant global: the address that it is given, and that global.
    constant_writes: dict[Operation, list[tuple[Value, Operation]]] = field(default_factory=dict)
    #: The large globals that the code only declares, and how many bytes of zeros each must be given. Linked with the
    #: code, they could take no more than 2 GB.
    blank_memory: dict[Operation, int] = field(default_factory=dict)

    @cached_property
    def flow(self) -> PointerFlow:
        return PointerFlow(self.symbols)

    def undefined(self, spelling: str = "poison") -> str:
        return "zeroinitializer" if self.is_run else spelling

    def callee(self, call: Operation) -> Operation:
        return self.symbols[callee_name(call)]

    def refer(self, op: Operation, attribute: str) -> str:
        name = op.attribute(attribute, SymbolRefAttr).path[-1]
        if name not in self.symbols:
            raise Untranslatable(f"@{name} is not a function or a global of this module")
        self.uses.setdefault(name, op)
        return symbol_text(name)

    @contextmanager
    def blaming(self, op: Operation) -> Iterator[None]:
        try:
            yield
        except Untranslatable as reason:
            verb = "run" if self.is_run else "translated"
            raise RunError(f"'{op.name}' cannot be {verb}: {reason}", op.origin) from None


#: The ops that become constant operands, rather than instructions.
CONSTANTS: dict[str, Callable[[Translation, Operation], str]] = {
    "llvm.mlir.constant": lambda _, op: constant_text(op.attributes["value"], op.result.type),
    "llvm.mlir.zero": lambda _, op: "zeroinitializer",
    "llvm.mlir.undef": lambda unit, op: unit.undefined("undef"),
    "llvm.mlir.poison": lambda unit, op: unit.undefined(),
    "llvm.mlir.addressof": lambda unit, op: unit.refer(op, "global_name"),
}


class Body:
    """A writer of the LLVM IR for one function's body."""

    def __init__(self, unit: Translation, region: Region, debug_lines: DebugLines | None = None) -> None:
        self.unit = unit
        self.region = region
        #: Instructions for the very start of the function.
        self.prologue: list[str] = []
        #: For an alloca of a dynamic size, the slot that says how many elements it last made room for.
        self.capacities: dict[Operation, str] = {}
        self._debug_lines = debug_lines
        self._labels = {block: f"bb{number}" for number, block in enumerate(region.blocks)}
        self._names: dict[Value, str] = {}
        #: For each block: where control comes from, and with which values.
        self._edges: dict[Block, list[tuple[str, Sequence[Value]]]] = {block: [] for block in region.blocks}
        self._lines: list[str] = []
        self._label = ""
        self._count = 0
        self._location = ""

    @cached_property
    def predecessors(self) -> dict[Block, list[Block]]:
        found: dict[Block, list[Block]] = {block: [] for block in self.region.blocks}
        for block in self.region.blocks:
            for successor in block.ops[-1].successors:
                found[successor].append(block)
        return found

    @cached_property
    def dynamic_allocas(self) -> list[Operation]:
        allocas = (op for block in self.region.blocks for op in block.ops if op.name == "llvm.alloca")
        return [op for op in allocas if isinstance(folded_index(op.operands[0]), Value)]

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def name(self, value: Value) -> str:
        if value not in self._names:
            op = value.defining_op
            if op and op.name in CONSTANTS:
                with self.unit.blaming(op):
                    self._names[value] = CONSTANTS[op.name](self.unit, op)
            else:
                self._names[value] = self.fresh("%v")
        return self._names[value]

    def typed(self, *values: Value) -> str:
        return ", ".join(f"{type_text(value.type)} {self.name(value)}" for value in values)

    def write(self, line: str) -> None:
        self._lines.append(line + self._location)

    def compute(self, instruction: str) -> str:
        """Writes an instruction, and gives the name of its result."""
        name = self.fresh("%v")
        self.write(f"{name} = {instruction}")
        return name

    def stop(self, site: FaultSite, values: Sequence[Value] = ()) -> None:
        for value in values:
            self.write(f"call void @{NOTE_VALUE}({self.typed(value)})")
        self.write(f"call void @{STOP_AT_FAULT}(i64 {len(self.unit.fault_sites)})")
        self.write("unreachable")
        self.unit.fault_sites.append(site)

    def require(self, holds: str, site: FaultSite, values: Sequence[Value] = ()) -> None:
        passed = self.fresh("checked")
        failed = self.fresh("fault")
        self.write(f"br i1 {holds}, label %{passed}, label %{failed}")
        self.start(failed)
        self.stop(site, values)
        self.start(passed)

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
        live = reachable(self.region.blocks[:1], lambda block: block.ops[-1].successors)
        written = {block: self._block(block, instructions) for block in self.region.blocks if block in live}
        lines = []
        for block, (label, *rest) in written.items():
            lines += [label, *(self._phis(block) if self._edges[block] else ()), *rest]
        return "\n".join([lines[0], *self.prologue, *lines[1:]])

    def _block(self, block: Block, instructions: Mapping[str, Instruction]) -> list[str]:
        self._lines = []
        self.start(self._labels[block])
        for op in block.ops:
            if op.name in CONSTANTS:
                continue
            if self._debug_lines:
                self._location = self._debug_lines.location(op)
            for address, constant in self.unit.constant_writes.get(op, ()):
                self._protect(constant, op, address)
            with self.unit.blaming(op):
                if self.unit.is_run and op.results and (lanes := lanes_in(op.result.type)) > _MOST_RUN_LANES:
                    message = f"a vector of {lanes:,} elements is too large to compile: the most is {_MOST_RUN_LANES:,}"
                    raise RunError(f"{message}. Work on smaller vectors in a loop", op.origin)
                if op.name not in instructions:
                    raise Untranslatable("it has no translation to LLVM IR")
                if text := instructions[op.name](self, op):
                    self.write(f"{self.name(op.result)} = {text}" if op.results else text)
        return self._lines

    def _protect(self, constant: Operation, writer: Operation, address: Value) -> None:
        """Stops the program if the address is in the constant. It tests the base pointer, so a loop can hoist it."""
        base = base_of(address)
        name = constant.symbol_name or ""
        if isinstance(base.type, VectorType):
            return
        given = self.compute(f"ptrtoint {self.typed(base)} to i64")
        distance = self.compute(f"sub i64 {given}, ptrtoint (ptr {symbol_text(name)} to i64)")
        holds = self.compute(f"icmp uge i64 {distance}, {size_text(constant.attribute('global_type', TypeAttr).value)}")
        if writer.name in ("llvm.intr.memmove", "llvm.intr.memcpy", "llvm.intr.memset"):
            is_empty = self.compute(f"icmp eq {self.typed(writer.operands[2])}, 0")
            holds = self.compute(f"or i1 {holds}, {is_empty}")
        escaped = name.replace("{", "{{").replace("}", "}}")
        self.require(holds, FaultSite(f"@{escaped} is a constant, and cannot be written to", writer.origin))

    def _phis(self, block: Block) -> Iterator[str]:
        for index, argument in enumerate(block.arguments):
            sources = ", ".join(f"[{self.name(values[index])}, %{label}]" for label, values in self._edges[block])
            yield f"{self.name(argument)} = phi {type_text(argument.type)} {sources}"
