"""Rules for reductions, privatizers and critical sections, and for the clauses that name them."""

from mlir_lsp.dialects.shared import atomics, functions
from mlir_lsp.dialects.shared.accessors import argument_types, held_type, items, named
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.expectations import all_equal, equal, has_readable_types
from mlir_lsp.ir.attributes import SymbolRefAttr
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.types import Type
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule


def _signature(name: str, region: Region, arguments: list[Type] | None, results: list[Type] | None) -> Findings:
    """Holds for a region that is left out. None is for what is free."""
    if region.blocks and arguments is not None:
        yield all_equal(f"the arguments of the {name} region", argument_types(region), arguments)
    for last in (block.ops[-1] for block in region.blocks if block.ops):
        if last.name == "omp.yield" and last.is_read and results is not None:
            yield all_equal(f"what the {name} region yields", last.operand_types, results)


@rule("omp.declare_reduction", when=has_readable_types)
def _reduction(op: Operation) -> Findings:
    allocator, initializer, combiner, atomic, cleanup, *_ = op.regions
    one = [held_type(op)]
    yield from _signature("alloc", allocator, None, one)
    yield require(initializer.blocks, "expects non-empty initializer region")
    yield from _signature("initializer", initializer, one * 2 if allocator.blocks else one, one)
    yield require(combiner.blocks, "expects non-empty reduction region")
    yield from _signature("reduction", combiner, one * 2, one)
    if atomic.blocks:
        accumulators = argument_types(atomic)
        yield require(len(accumulators) == 2, "expects atomic reduction region with two arguments of the same type")
        yield equal("second accumulator", accumulators[1], accumulators[0])
        yield atomics.points_to(accumulators[0], one[0])
    yield from _signature("cleanup", cleanup, one, None)


@rule("omp.private", when=has_readable_types)
def _privatizer(op: Operation) -> Findings:
    initializer, copy, deallocator = op.regions
    sharing = case_of(op, "data_sharing_type")
    yield require(sharing != "private" or not copy.blocks, "`private` clauses do not require a `copy` region")
    yield require(sharing != "firstprivate" or copy.blocks, "`firstprivate` clauses require at least a `copy` region")
    if one := [type_ for region in op.regions for type_ in argument_types(region)][:1]:
        yield from _signature("init", initializer, one * 2, one)
        yield from _signature("copy", copy, one * 2, one)
        yield from _signature("dealloc", deallocator, one, [])


@context_rule("omp.critical")
def _critical(op: Operation, context: Context) -> Findings:
    yield from functions.find_symbol(op, context, "name", "omp.critical.declare", noun="critical declaration")


@context_rule(*named("omp", "parallel teams sections wsloop loop task taskgroup taskloop"))
def _reduction_clauses(op: Operation, context: Context) -> Findings:
    for clause in ("reduction", "in_reduction", "task_reduction"):
        if f"{clause}_syms" in op.definition.attributes:
            variables, symbols = op.operand_group(f"{clause}_vars"), items(op, f"{clause}_syms")
            if len(symbols) != len(variables):
                yield "expected as many reduction symbol references as reduction variables"
            yield require(len(set(variables)) == len(variables), "accumulator variable used more than once")
            for symbol in symbols:
                if isinstance(symbol, SymbolRefAttr):
                    found = context.lookup(symbol)
                    fits = found.op.name == "omp.declare_reduction" if found.op else not found.missing
                    yield require(fits, f"expected symbol reference {symbol} to point to a reduction declaration")
