"""Adds a block's terminator, or puts the right one in place of another op's."""

from collections.abc import Iterator, Sequence
from itertools import islice

from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.document.advice import culprit_of
from mlir_lsp.document.advisers.names import values_in_reach
from mlir_lsp.document.advisers.terminators import RETURNS, terminator_for
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import IMPLICIT, Block, Operation
from mlir_lsp.ir.problems import NoTerminator
from mlir_lsp.ir.types import Type, element_or_self
from mlir_lsp.source.diagnostics import Span, TextEdit

_MOST_VALUES = 200


def _types_to_pass(holder: Operation) -> Sequence[Type]:
    if is_function(holder):
        signature = function_type(holder)
        return signature.results if signature else ()
    if holder.name == "linalg.generic":
        return [element_or_self(output.type) for output in holder.operand_group("outputs")]
    return holder.result_types


def _statement(site: Site, holder: Operation, block: Block, last: Operation | None) -> str | None:
    """Returns a terminator that passes the latest values of the wanted types."""
    if (name := terminator_for(holder, site.part.registry)) is None:
        return None
    name = "return" if holder.name == "func.func" else name
    values = [*last.results[::-1], *islice(values_in_reach(last), _MOST_VALUES)] if last else block.arguments[::-1]
    types = _types_to_pass(holder)
    names: list[str] = []
    for type_ in reversed(types):
        found = next((v.name for v in values if v.type is type_ and v.name and v.name not in names), None)
        if found is None:
            return None
        names.insert(0, found)
    return f"{name} {', '.join(names)} : {', '.join(map(str, types))}" if types else name


@fixes("terminator", "signature-mismatch")
def _add(site: Site) -> Iterator[Fix]:
    holder = site.op
    blocks = [site.problem.reason.block] if isinstance(site.problem.reason, NoTerminator) else []
    if site.problem.code == "signature-mismatch":
        ends = (region.blocks[-1] for region in holder.regions if region.blocks)
        blocks = [block for block in ends if block.ops and block.ops[-1].source is IMPLICIT][:1]
    for block in blocks:
        last = next((op for op in reversed(block.ops) if op.source is not IMPLICIT), None)
        if statement := _statement(site, holder, block, last):
            end = site.places.start(block) + block.label_length
            first = TextEdit(Span(end, end), f"\n{site.indent(holder)}  {statement}")
            is_safe = "%" not in statement and block.parent is not None and len(block.parent.blocks) == 1
            yield Fix(f"Add '{statement}'", [site.insert_after(last, statement) if last else first], is_safe)


@fixes("syntax")
def _fill_empty_function(site: Site) -> Iterator[Fix]:
    is_at_body = is_function(site.op) and site.text(site.span) == "{"
    is_empty = is_at_body and not any(region.blocks for region in site.op.regions)
    if is_empty and (name := terminator_for(site.op, site.part.registry)):
        statement = name.removeprefix("func.")
        end = site.span.start + 1
        indent = site.indent(site.op)
        closing = f"\n{indent}" * (site.text(Span(end, end + 1)) == "}")
        yield Fix(f"Add '{statement}'", [TextEdit(Span(end, end), f"\n{indent}  {statement}{closing}")])


@fixes("terminator", "wrong-parent", "unknown-op")
def _replace(site: Site) -> Iterator[Fix]:
    op = culprit_of(site.problem, site.node)
    if not isinstance(op, Operation) or not (op.name in RETURNS or op.has_trait("IsTerminator")):
        return
    if (holder := op.parent_op) is None or (name := terminator_for(holder, site.part.registry)) is None:
        return
    # Without values it was an early exit, and a yield would run on into the code that it meant to skip.
    if op.name in RETURNS and not op.operand_names and not is_function(holder):
        return
    yield Fix(f"Change to '{name}'", [TextEdit(site.places.name(op), name)])
