"""The rules of the scf ops."""

from collections import Counter

from mlir_lsp.dialects.scf.syntax import RANGE_PARTS
from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.dialects.shared.edges import (
    check_branches,
    check_edge,
    check_loop_carried,
    check_terminator,
    check_yield,
    terminator_of,
)
from mlir_lsp.dialects.shared.index_lists import check_index_list
from mlir_lsp.interfaces.constants import constant_integer
from mlir_lsp.ir.attributes import DenseArrayAttr, DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.ir.types import INDEX, dialect_name, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import OUTLINED, Findings, context_rule, problem, require, rule

_ALL = slice(None)
#: It picks the threads that take part, and so stands for no dimension of the loop.
_MASK = "gpu.mask"


OUTLINED.update(("scf.for", "scf.if"))


@rule("scf.for")
def _for(op: Operation) -> Findings:
    arguments, bound = op.body.arguments, op.operands[0].type
    if not arguments or not may_be_equal(arguments[0].type, bound):
        yield f"expected induction variable to be same type as bounds and step: '{bound}'"
    yield from check_loop_carried(op, 3, "scf.yield")


@rule("scf.if")
def _if(op: Operation) -> Findings:
    yield from check_branches(op, "scf.yield")


@rule("scf.while")
def _while(op: Operation) -> Findings:
    before, after = op.regions
    condition, inputs = terminator_of(before), op.body.arguments
    yield check_terminator(op, before, "scf.condition", "the 'before' region")
    yield check_terminator(op, after, "scf.yield", "the 'after' region")
    yield check_edge(op, op, _ALL, inputs, "the 'before' region")
    yield check_edge(op, condition, slice(1, None), op.results, "the results")
    yield check_edge(op, condition, slice(1, None), after.blocks[0].arguments, "the 'after' region")
    yield check_edge(op, terminator_of(after), _ALL, inputs, "the 'before' region")


@rule("scf.execute_region")
def _execute_region(op: Operation) -> Findings:
    blocks = op.regions[0].blocks
    yield require(blocks, "region needs to have at least one block")
    if blocks[0].arguments:
        yield problem(op, "region cannot have any arguments", at_value(blocks[0].arguments[0]), notes=_here(op))
    exits = (block.ops[-1] for block in blocks if _leaves_region(block.ops[-1]))
    yield [found for last in exits if (found := check_edge(op, last, _ALL, op.results, "the results"))]


def _leaves_region(last: Operation) -> bool:
    """Another op's own terminator, such as func.return, has an error already."""
    return last.name == "scf.yield" or (last.has_trait("ReturnLike") and not last.has_trait("HasParent"))


def _here(op: Operation) -> list[tuple[At, str]]:
    return [(at_op(op), f"in this '{op.name}'")]


@rule("scf.index_switch")
def _index_switch(op: Operation) -> Findings:
    cases = op.attribute("cases", DenseArrayAttr).values
    if len(cases) != len(op.regions) - 1:
        yield f"has {len(op.regions) - 1} case regions but {len(cases)} case values"
    for value, count in Counter(cases).items():
        if count > 1:
            yield f"has duplicate case value: {value}"
    yield [found for region in op.regions if (found := check_yield(op, region, "scf.yield"))]


@rule("scf.parallel")
def _parallel(op: Operation) -> Findings:
    steps, variables, inits = len(op.operand_group("step")), op.body.arguments, op.operand_group("initVals")
    yield require(steps, "needs at least one tuple element for lowerBound, upperBound and step")
    if len(variables) != steps:
        yield f"expects the same number of induction variables: {len(variables)} as bound and step values: {steps}"
    if any(variable.type is not INDEX for variable in variables):
        yield "expects arguments for the induction variable to be of index type"
    yield check_terminator(op, op.regions[0], "scf.reduce", "body")
    reduce = terminator_of(op.regions[0])
    for noun, count in (("reductions", len(reduce.regions)), ("initial values", len(inits))):
        if count != len(op.results):
            yield f"expects number of results: {len(op.results)} to be the same as number of {noun}: {count}"
    # scf.reduce reports it if it lacks an operand for a region.
    if len(reduce.operands) == len(inits):
        yield check_edge(op, reduce, _ALL, op.results, "the results")


@context_rule("scf.parallel")
def _steps_are_positive(op: Operation, context: Context) -> Findings:
    steps = op.operand_slice("step")
    for index in range(steps.start, steps.stop):
        step = constant_integer(op.operands[index], context)
        if step is not None and step <= 0:
            yield problem(op, f"constant step operand must be positive, but is {step}", At("operand", index))


@rule("scf.reduce")
def _reduce(op: Operation) -> Findings:
    if len(op.regions) != len(op.operands):
        counts = f"{len(op.regions)} to be the same as number of reduction operands: {len(op.operands)}"
        yield f"expects number of reduction regions: {counts}"
    for index, (value, region) in enumerate(zip(op.operands, op.regions, strict=True)):
        types = region.blocks[0].argument_types
        if len(types) != 2 or not all(may_be_equal(type_, value.type) for type_ in types):
            yield f"expected two block arguments with type '{value.type}' in the {index}-th reduction region"
        yield check_terminator(op, region, "scf.reduce.return", "reduction bodies")


@context_rule("scf.reduce.return")
def _reduce_return(op: Operation, context: Context) -> Findings:
    reduce, returned = context.parent(), op.operands[0].type
    inputs = op.parent.argument_types if op.parent and reduce and reduce.name == "scf.reduce" else ()
    if inputs and not may_be_equal(inputs[0], returned):
        message = f"must have type '{inputs[0]}' (the type of the reduction inputs), not '{returned}'"
        yield problem(op, message, At("operand", 0), "signature-mismatch", wanted=inputs[:1])


def _rank(forall: Operation) -> int:
    return len(forall.attribute("staticLowerBound", DenseArrayAttr).values)


@rule("scf.forall")
def _forall(op: Operation) -> Findings:
    rank, outputs, arguments = _rank(op), op.operand_slice("outputs"), op.body.arguments
    count = outputs.stop - outputs.start
    if len(op.results) != count:
        yield f"produces {len(op.results)} results, but has only {count} outputs"
    if len(arguments) != rank + count:
        yield f"region expects {counted(rank + count, 'argument')}, one for each dimension and each output"
    for index, variable in enumerate(arguments[:rank]):
        if variable.type is not INDEX:
            yield f"expects {index}-th block argument to be an index"
    for part, noun in zip(RANGE_PARTS, ("lower bound", "upper bound", "step"), strict=True):
        yield check_index_list(op, noun, rank, f"static{part}", f"dynamic{part}")
    yield check_edge(op, op, outputs, arguments[rank:], "the region's shared_outs")
    yield check_edge(op, op, outputs, op.results, "the results")
    yield check_terminator(op, op.regions[0], "scf.forall.in_parallel")
    yield _check_mapping(op, rank)


def _check_mapping(op: Operation, rank: int) -> Problem | None:
    mapping = items(op, "mapping")
    names = [dialect_name(item) or "" for item in mapping]
    is_known = (isinstance(i, DialectAttr) or name.startswith("gpu.") for i, name in zip(mapping, names, strict=True))
    if not mapping or not all(is_known):
        return None
    masks = names.count(_MASK)
    if len(mapping) - masks != rank:
        message = f"mapping attribute size must match op rank: it maps {len(mapping) - masks}, but the rank is {rank}"
    elif masks > 1:
        message = '"mapping" supports at most one device masking attribute'
    else:
        return None
    return problem(op, message, At("attribute", "mapping"), notes=_here(op))


@context_rule("scf.forall.in_parallel")
def _in_parallel(op: Operation, context: Context) -> Findings:
    forall = context.parent()
    if forall is None or forall.name != "scf.forall":
        return
    shared = forall.body.arguments[_rank(forall) :]
    for inner in filter(context.is_sound, op.body.ops):
        if not inner.has_trait("ParallelCombiningOpInterface"):
            message = f"expected only ParallelCombiningOpInterface ops, but holds '{inner.name}'"
            yield problem(op, message, at_op(inner), notes=_here(op))
        # Only C++ says which operand another combining op updates.
        if inner.name == "tensor.parallel_insert_slice":
            place = inner.operand_slice("dest").start
            if inner.operands[place].owner and inner.operands[place] not in shared:
                message = "may only insert into an output block argument: one of the loop's shared_outs"
                yield problem(inner, message, At("operand", place, inner))
