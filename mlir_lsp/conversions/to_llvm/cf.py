"""Branches, assertions, and the ub dialect."""

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation, Region, Value
from mlir_lsp.rewrite.patterns import NoMatch

_BRANCHES = {"cf.br": "llvm.br", "cf.cond_br": "llvm.cond_br", "cf.switch": "llvm.switch"}


@lowers(*_BRANCHES)
def _branch(b: Lowering, op: Operation) -> None:
    assert op.parent and op.parent.parent
    region = op.parent.parent
    if region not in b.visited_regions:
        b.visited_regions.add(region)
        _convert_blocks(b, region)
    passed = [type_ for block in op.successors for type_ in block.argument_types]
    if any(lowered_type(type_) is not type_ for type_ in passed):
        raise NoMatch("another branch of its region cannot be converted")
    # The two dialects give these ops' attributes the same names.
    b.at(op).create(_BRANCHES[op.name], b.operands(op), (), op.attributes, successors=op.successors)


def _convert_blocks(b: Lowering, region: Region) -> None:
    """Converts the arguments of all later blocks or of none: they can change only if every branch to them does."""
    later = region.blocks[1:]
    ends = [block.ops[-1] for block in region.blocks if block.ops and block.ops[-1].successors]
    try:
        types = [[lowered_type(type_) for type_ in block.argument_types] for block in later]
    except NoMatch:
        return
    if not all(end.name in _BRANCHES or end.definition.dialect == "llvm" for end in ends):
        return
    for block, lowered in zip(later, types, strict=True):
        if tuple(lowered) != block.argument_types:
            b.convert_signature(block, [[type_] for type_ in lowered])


@lowers("cf.assert")
def _assert(b: Lowering, op: Operation) -> None:
    def write(holds: Value, message: Value) -> None:
        head, tail = b.cut()
        failed = b.new_block(head)
        b.branch_if(holds, (tail, ()), (failed, ()))
        b.at_end(failed).call_external("puts", [message])
        b.call_external("abort")
        b.emit("unreachable", ())
        b.at_end(tail)

    message = b.c_string("assert_msg", op.attribute("msg", StringAttr).value)
    b.call_helper("assert", [*b.operands(op), message], llvm.VOID, write)


@lowers("ub.poison")
def _poison(b: Lowering, op: Operation) -> Value:
    return b.poison(lowered_type(op.result.type))


@lowers("ub.unreachable")
def _unreachable(b: Lowering, op: Operation) -> None:
    b.emit("unreachable", ())
