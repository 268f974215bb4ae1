"""Passes as code actions: which apply at the cursor, and the edits that one makes."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile

from mlir_lsp.document.document import Document
from mlir_lsp.document.part import Part
from mlir_lsp.ide.excerpts import Excerpt, excerpts_of
from mlir_lsp.ide.rewriting.changes import Changes
from mlir_lsp.ide.rewriting.printer import KeepingPrinter
from mlir_lsp.ide.rewriting.snapshot import Snapshot
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.interfaces.loops import is_loop
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.manager import PassManager, Step, refuse_unread, unit_of
from mlir_lsp.project.configuration.libraries import declared_passes, passes_of
from mlir_lsp.rewrite.errors import NotLoaded, PassError
from mlir_lsp.source.diagnostics import Diagnostic, Span, TextEdit
from mlir_lsp.source.faults import Checkpoint, share_of
from mlir_lsp.source.packages import package_lacked_by
from mlir_lsp.verify.copies import take_module
from mlir_lsp.verify.places import Places

_MOST_WARNINGS = 3
#: Listing actions does not walk an op of more characters than this, but only so many ops around the cursor.
#: Nor, in so large a module, does it ask the passes, which may look at every caller. That waits until one is chosen.
_LARGE, _NEARBY = 200_000, 300


@dataclass(frozen=True)
class Lowering:
    title: str
    pass_name: str
    #: Where the target op starts. For a pass on the whole module, any offset in it.
    anchor: int
    #: Why it cannot be applied.
    disabled: str | None = None
    missing_package: str | None = None


def lowerings_at(document: Document, offset: int) -> list[Lowering]:
    """Innermost target first. No pass is run, and nothing is copied."""
    part = document.analyse().part_at(offset)
    if part is None:
        return []
    places = Places(part)
    at_cursor = _op_at(document, places, offset)
    obstacle = cache(lambda unit: _obstacle(document, part, unit, at_cursor))
    found = []
    passes = passes_of(document.config, part.registry).values()
    for target, pass_ in _candidates(part, at_cursor, passes):
        reason = obstacle(unit_of(target))
        objection = None if reason or part.root.length > _LARGE else pass_.objection(target)
        anchor = offset if target is part.root else places.start(target)
        title = f"Apply {pass_.name} to {_describe(target)}"
        disabled = objection.message if objection else reason
        found.append(Lowering(title, pass_.name, anchor, disabled, package_lacked_by(objection)))
    return found


def unloaded_at(document: Document, offset: int) -> dict[str, Sequence[str]]:
    """For each declared lowering that applies here, the dialects that it needs and that are not loaded."""
    if (part := document.analyse().part_at(offset)) is None:
        return {}
    op = _op_at(document, Places(part), offset)
    return {
        pass_.name: error.dialects
        for target, pass_ in _candidates(part, op, declared_passes(document.config, part.registry))
        if not _obstacle(document, part, unit_of(target), op)
        and isinstance(error := pass_.objection(target), NotLoaded)
    }


def _op_at(document: Document, places: Places, offset: int) -> Operation:
    """A cursor in a line's indentation means the op on that line."""
    node = places.node_at(document.buffer.past_indent(offset))
    op = node.parent_op if isinstance(node, Block) else node
    assert op is not None
    return op


def _seen(root: Operation, at_cursor: Operation) -> Iterator[Operation]:
    """Everything in a small op. In a large one: the ops around the cursor, and the first few."""
    if root.length <= _LARGE:
        yield from root.walk()
        return
    yield from islice(root.walk(), _NEARBY)
    for op in takewhile(lambda op: op is not root, [at_cursor, *at_cursor.ancestors()]):
        siblings = op.parent.ops if op.parent else []
        index = bisect_left(siblings, op.local_start, key=lambda other: other.local_start)
        for side in (siblings[index : index + _NEARBY], reversed(siblings[max(0, index - _NEARBY) : index])):
            yield from islice((inner for other in side for inner in other.walk()), _NEARBY // 2)


def _candidates(part: Part, at_cursor: Operation, passes: Collection[Pass]) -> Iterator[tuple[Operation, Pass]]:
    @cache
    def kinds_in(root: Operation) -> list[Operation]:
        return list({(op.definition, op.operand_types, op.result_types): op for op in _seen(root, at_cursor)}.values())

    def has_work(pass_: Pass, root: Operation) -> bool:
        return any(map(pass_.applies, kinds_in(root)))

    around, unit = [at_cursor, *at_cursor.ancestors()], unit_of(at_cursor)
    innermost_loop = next(filter(is_loop, around), None)
    for op in around[: around.index(unit)]:
        if not op.has_trait("IsTerminator"):
            for pass_ in passes:
                if pass_.scope == "op" and (pass_.applies(op) or (op is innermost_loop and has_work(pass_, op))):
                    yield op, pass_
    if is_function(unit):
        yield from ((unit, pass_) for pass_ in passes if pass_.scope != "module" and has_work(pass_, unit))
    yield from ((part.root, pass_) for pass_ in passes if pass_.scope == "module" and has_work(pass_, unit))


def _describe(op: Operation) -> str:
    if op.parent is None:
        return "the whole module"
    if is_function(op):
        return f"the function @{op.symbol_name}"
    entry = op.regions[0].blocks[0] if is_loop(op) and op.regions and op.regions[0].blocks else None
    counter = entry.arguments[0].name if entry and entry.arguments else None
    return f"the {op.name} over {counter}" if counter else f"this {op.name}"


def _obstacle(document: Document, part: Part, unit: Operation, at_cursor: Operation | None = None) -> str | None:
    """Errors and unreadable ops in other functions are not in the way. A cursor bounds the search."""
    errors = [(node.start, problem.message) for node, problem in part.errors() if node.is_within(unit)]
    if errors:
        start, message = min(errors)
        return f"first fix the error on line {document.buffer.position(part.start + start)[0] + 1}: {message}"
    try:
        for root in (
            (op for op in _seen(unit, at_cursor) if not op.is_read) if at_cursor and unit.length > _LARGE else [unit]
        ):
            refuse_unread(root, "passes must understand every op")
    except PassError as error:
        return error.message
    return None


def resolve_lowering(
    document: Document,
    pass_name: str,
    anchor: int,
    checkpoint: Checkpoint | None = None,
    warn: Callable[[str], None] | None = None,
) -> list[TextEdit]:
    """In the order of the text, and not overlapping. Raises PassError. `warn` is told what is lost or skipped."""
    part = document.analyse(checkpoint).part_at(anchor)
    pass_ = passes_of(document.config, document.registry).get(pass_name)
    if pass_ is None:
        raise PassError(f"there is no pass '{pass_name}'")
    target = part and (part.root if pass_.scope == "module" else Places(part).node_at(anchor))
    if not part or not isinstance(target, Operation) or (target.parent and part.start + target.start != anchor):
        raise PassError(f"the op to apply '{pass_name}' to is no longer there")
    if obstacle := _obstacle(document, part, unit_of(target)):
        raise PassError(obstacle, Span(anchor, anchor))
    if part.root.length > _LARGE and (objection := pass_.objection(target)):
        raise PassError(objection.message, Span(anchor, anchor))
    for excerpt in excerpts_of(part, [target], (), share_of(checkpoint, 0, 0.3), for_a_pass=True):
        try:
            edits, warnings = _lower(excerpt, excerpt.inner(Places(part).span(target)), pass_, checkpoint)
        except PassError:
            if excerpt.hides_nothing:
                raise
            continue
        # What is left out may be why the pass found less to do.
        is_final = excerpt.hides_nothing or (edits and not warnings)
        if is_final and (found := excerpt.outer_edits(edits)) is not None:
            break
    if warn and warnings:
        warn(_summary(warnings))
    return found or []


def _lower(
    excerpt: Excerpt, span: Span, pass_: Pass, checkpoint: Checkpoint | None
) -> tuple[list[TextEdit], list[Diagnostic]]:
    part = excerpt.part
    known = {problem.identity for _, problem in part.errors()}
    module = take_module(part)
    copy = next((op for op in module.op.walk() if op.origin == span), module.op)
    before, unit = Snapshot(module, excerpt.text), unit_of(copy)
    share_of(checkpoint, 0.3, 0.5)(0)
    manager = PassManager(module, part.registry)
    manager.listeners.append(before)
    if not manager.run([Step(pass_)], copy):
        return [], manager.warnings
    changes = Changes(before, excerpt.may_clash, unit if unit.parent else module.op)
    printer = KeepingPrinter(part.registry, changes, module.directives)
    printer.checkpoint = share_of(checkpoint, 0.5, 0.7)
    edits = printer.edits()
    # The IR was verified, but its text is a patchwork: an edit that would break the file is never handed out.
    for _, problem in excerpt.read(edits, share_of(checkpoint, 0.7, 1)).errors() if edits else ():
        if problem.identity not in known:
            raise PassError(f"the result of '{pass_.name}' cannot be merged into this text: {problem.message}")
    return edits, manager.warnings


def _summary(warnings: Sequence[Diagnostic]) -> str:
    losses_first = sorted(warnings, key=lambda warning: warning.code != "lost-attribute")
    messages = list(dict.fromkeys(warning.message for warning in losses_first))
    rest = messages[_MOST_WARNINGS:]
    return "; ".join(messages[:_MOST_WARNINGS]) + (f" (and {len(rest)} more)" if rest else "")
