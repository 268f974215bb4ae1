"""The text of one module with its IR and its problems: parsed, bound and verified."""

from collections.abc import Iterator

from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.source.faults import Checkpoint, share_of
from mlir_lsp.syntax.braces import Repair, find_repair
from mlir_lsp.syntax.layout import Layout
from mlir_lsp.syntax.parser import Parser
from mlir_lsp.verify.aliases import AliasTable
from mlir_lsp.verify.names import Names
from mlir_lsp.verify.store import ProblemStore
from mlir_lsp.verify.verifier import Verifier


class CheckedText:
    """A text that `build` parses and verifies. The IR and its problems are valid only while `is_current`."""

    root: Operation
    repair: Repair
    aliases: AliasTable
    problems: ProblemStore
    names: Names
    verifier: Verifier
    #: Ops that the parser gave up on somewhere past their end.
    overreaching: dict[Operation, None]
    #: A cache for ops without regions, whose layout no edit can change short of replacing them.
    layouts: dict[Operation | Block, Layout]

    def __init__(self, text: str, registry: Registry) -> None:
        self.buffer = TextBuffer(text)
        self.registry = registry
        self.is_current = False
        #: Where the text starts in its file. Offsets here count from there.
        self.start = 0

    def build(self, checkpoint: Checkpoint | None = None) -> None:
        self.is_current = False
        parser = Parser(self.buffer.text, self.registry)
        parser.repair = self.repair = find_repair(self.buffer)
        parser.checkpoint = share_of(checkpoint, 0, 0.6)
        self.root = parser.file()
        self.aliases = AliasTable(self.root.body.ops)
        self.problems = ProblemStore(self.root)
        self.names = Names(self.problems)
        self.verifier = Verifier(self.problems, True, self.aliases.resolves)
        self.overreaching = {}
        self.layouts = {}
        for op in self.root.walk() if parser.reach else ():
            self.note_reach(op)
        del parser
        doubtful = self.names.bind_all(self.root, share_of(checkpoint, 0.6, 0.7))
        self.verifier.check_all(self.root, share_of(checkpoint, 0.7, 1), doubtful)
        self.is_current = True

    def errors(self) -> Iterator[tuple[Operation | Block, Problem]]:
        return ((node, problem) for node, problem in self.problems if CODES[problem.code].severity is Severity.ERROR)

    def note_reach(self, op: Operation) -> None:
        if op.source.reach > op.length:
            self.overreaching[op] = None


def checked(text: str, registry: Registry) -> CheckedText:
    found = CheckedText(text, registry)
    found.build()
    return found
