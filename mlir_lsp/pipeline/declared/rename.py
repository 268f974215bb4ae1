"""Replaces an op with one of another name, which takes over its operands, attributes, regions and successors."""

from collections.abc import Iterator
from dataclasses import dataclass

from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, DictionaryAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import PROPERTIES, Operation, Region
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS, group_sizes
from mlir_lsp.ir.types import I32
from mlir_lsp.rewrite.errors import PassError, Refusal
from mlir_lsp.rewrite.rewriter import Rewriter


@dataclass
class Rename:
    op: Operation
    target: OpDef
    attributes: dict[str, Attribute]
    region_count: int

    def builds(self) -> Iterator[str]:
        yield self.target.name

    def apply(self, rewriter: Rewriter) -> Operation:
        """Builds the op that takes the old one's place."""
        op = self.op
        kept = min(self.region_count, len(self.op.regions))
        regions = [rewriter.take_region(op, n) if n < kept else Region() for n in range(self.region_count)]
        return rewriter.create(self.target.name, op.operands, op.result_types, self.attributes, regions, op.successors)


def plan_rename(op: Operation, target: OpDef) -> Rename:
    is_open = any(region.variadic for region in target.regions)
    count = max(len(op.regions), len(target.regions) - 1) if is_open else len(target.regions)
    has = {0: "no region", 1: "only one region"}.get(count, f"only {count} regions")
    refuse_lost_body(op, count, f"renaming '{op.name}' to '{target.name}', which has {has},")
    attributes = attributes_of(op)
    for trait, key, groups, size in (
        ("AttrSizedOperandSegments", OPERAND_SEGMENTS, target.operands, len(op.operands)),
        ("AttrSizedResultSegments", RESULT_SEGMENTS, target.results, len(op.results)),
    ):
        if trait not in target.traits:
            attributes.pop(key, None)
        elif key not in attributes:
            # Values can be shared out among the groups in one way only if at most one group could take spare ones.
            flexible = sum(group.arity != "one" for group in groups)
            sizes = group_sizes(groups, size, None) if flexible <= 1 or size == len(groups) - flexible else None
            if sizes is None:
                names = ", ".join(group.name for group in groups)
                message = f"'{op.name}' needs '{key}' to become '{target.name}': nothing else tells apart {names}"
                raise PassError(message, op.origin)
            attributes[key] = DenseArrayAttr(I32, tuple(sizes))
    return Rename(op, target, attributes, count)


def attributes_of(op: Operation) -> dict[str, Attribute]:
    """Returns the op's attributes, including the `<{...}>` properties of an op that has no definition."""
    attributes = dict(op.attributes)
    properties = attributes.pop(PROPERTIES, DictionaryAttr(()))
    if not isinstance(properties, DictionaryAttr):
        raise Refusal(f"the properties of '{op.name}' are not a dictionary, so lowering would lose them", op.origin)
    return attributes | dict(properties.entries)


def refuse_lost_body(op: Operation, kept: int, doing: str) -> None:
    """Raises Refusal if a region from index `kept` on holds more than a terminator without operands."""
    for index, region in enumerate(op.regions[kept:], kept):
        ops = [inner for block in region.blocks for inner in block.ops]
        if lost := [inner for inner in ops if inner.operands or inner.regions or not inner.has_trait("IsTerminator")]:
            which = "its region" if len(op.regions) == 1 else f"its region #{index}"
            raise Refusal(f"{doing} would lose the body of {which}, from '{lost[0].name}' on", op.origin)


def add_terminators(op: Operation, rewriter: Rewriter) -> None:
    """Adds the implicit terminators of a new op. The ops within it must have been lowered."""
    for name in op.definition.traits.get("SingleBlockImplicitTerminator", ())[:1]:
        for block in (block for region in op.regions for block in region.blocks):
            if not block.ops or not block.ops[-1].has_trait("IsTerminator"):
                rewriter.at(op).at_end(block).create(name)
