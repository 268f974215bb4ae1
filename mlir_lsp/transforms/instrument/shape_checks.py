"""Run-time checks of the ops that give a buffer a new shape or layout.

Accesses are checked against a memref's sizes, so sizes that overstate the buffer would defeat every later check.
"""

from collections.abc import Callable
from functools import partial, reduce

from mlir_lsp.analysis.shape_claims import CountOf, Entry, Product, SizeOf, Sum, Term, claims_of
from mlir_lsp.dialects.memref.view_types import any_layout_type
from mlir_lsp.dialects.shared.reshapes import reassociation
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, MemRefType, RankedType
from mlir_lsp.transforms.instrument.runtime_checks import Checker, Condition, checks, listed
from mlir_lsp.transforms.scf_building import for_loop
from mlir_lsp.transforms.tensor_ops import is_tensor

_GREATEST_INDEX = 2**63 - 1
#: In elements. No machine has room for more, and their size in bytes could wrap around to a small one.
_MOST_ALLOCATED = 2**44


@checks("memref.expand_shape", "memref.reshape", "memref.view")
def check_claims(c: Checker, op: Operation) -> None:
    """Checks the size claims of an op in `CLAIMS`, on tensors or memrefs."""
    evaluate = partial(_evaluate, c)
    for claim in claims_of(op):
        holds = c.test("eq" if claim.relation == "==" else "sge", evaluate(claim.left), evaluate(claim.right))
        if holds is not True:
            c.require([holds], *(part if isinstance(part, str) else evaluate(part) for part in claim.message))


def _evaluate(c: Checker, term: Term) -> Index:
    match term:
        case int() | Value():
            return term
        case SizeOf(shaped, dimension):
            return c.size(shaped, dimension)
        case CountOf(shaped):
            return _product_over(c, _rank(c, shaped), partial(c.size, shaped))
        case Entry(sizes, position):
            return _entry(c, sizes, position)
        case Sum(terms):
            return reduce(c.add, [_evaluate(c, each) for each in terms])
        case Product(factors):
            return reduce(partial(_saturating_product, c), [_evaluate(c, each) for each in (1, *factors)])
    return _product_over(c, c.size(term.sizes, 0), partial(_entry, c, term.sizes))


def _rank(c: Checker, shaped: Value) -> Index:
    if isinstance(shaped.type, RankedType):
        return shaped.type.rank
    return c.b.value("tensor.rank" if is_tensor(shaped) else "memref.rank", [shaped], INDEX)


def _entry(c: Checker, sizes: Value, position: Index) -> Index:
    op_name = "tensor.extract" if is_tensor(sizes) else "memref.load"
    entry = c.b.value(op_name, [sizes, c.value(position)], ranked(sizes.type).element)
    return c.b.cast_to("arith.index_cast", entry, INDEX)


def _fold_over(c: Checker, count: Index, start: Index, step: Callable[[Index, Index], Index]) -> Index:
    """Applies `step` to the result so far and each number below `count`, in a loop if the count is dynamic."""
    if isinstance(count, int):
        return reduce(step, range(count), start)
    return for_loop(c.b, [0, count, 1], [c.value(start)], lambda at, so_far: [c.value(step(so_far[0], at))])[0]


def _product_over(c: Checker, count: Index, factor_at: Callable[[Index], Index]) -> Index:
    return _fold_over(c, count, 1, lambda product, at: _saturating_product(c, product, factor_at(at)))


def _saturating_product(c: Checker, left: Index, right: Index) -> Index:
    """Multiplies two sizes without wrapping around, which could make a huge product pass for a small one."""
    if isinstance(left, int) and isinstance(right, int):
        return min(left * right, _GREATEST_INDEX)
    if left == 1:
        return right
    greatest = c.value(_GREATEST_INDEX)
    low, high = c.b.create("arith.mului_extended", c.values([left, right]), [INDEX, INDEX]).results
    return c.b.select(c.compare("eq", high, 0), c.binary("arith.minui", low, greatest), greatest)


@checks("memref.alloc", "memref.alloca", "memref.realloc")
def _allocation(c: Checker, op: Operation) -> None:
    dynamic = op.operand_group("dynamicResultSize" if op.name == "memref.realloc" else "dynamicSizes")
    for size in dynamic:
        c.require([c.test("sge", size, 0)], "the size ", size, " is negative")
    given = iter(dynamic)
    sizes: list[Index] = [next(given) if size is None else size for size in ranked(op.result.type).shape]
    count = _evaluate(c, Product(tuple(sizes)))
    c.require([c.test("sge", _MOST_ALLOCATED, count)], "shape ", *listed(sizes, "x"), " is too large to allocate")


@checks("memref.cast")
def _cast(c: Checker, op: Operation) -> None:
    source = op.operands[0]
    type_ = op.result.type
    if not isinstance(type_, MemRefType):
        return
    if not isinstance(source.type, MemRefType):
        rank = _rank(c, source)
        c.require([c.test("eq", rank, type_.rank)], "a memref of rank ", rank, f" is not a '{type_}'")
        loose = any_layout_type(MemRefType(type_.element, (None,) * type_.rank), type_.space)
        source = c.b.value("memref.cast", [source], loose)
        c.b.set_operand(op, 0, source)
    check_claims(c, op)
    _check_layout(c, source, type_)


def _check_layout(c: Checker, source: Value, type_: MemRefType) -> None:
    """Checks that the source has the offset and strides of the type, as far as any address depends on them."""
    assert isinstance(source.type, MemRefType)
    stated = strides_and_offset(type_)
    is_loose = type_ is any_layout_type(type_, type_.space)
    if source.type.layout is type_.layout or is_loose or not stated or not strides_and_offset(source.type):
        return
    sizes = c.sizes(source)
    offset, strides = c.layout(source)
    wanted: list[Index | None] = list(stated[0])
    if type_.layout is None:
        wanted = [reduce(c.multiply, [1, *sizes[axis + 1 :]]) for axis in range(type_.rank)]
    same = [
        c.either(c.test("eq", stride, claimed), c.test("eq", size, 1))
        for size, stride, claimed in zip(sizes, strides, wanted, strict=True)
        if claimed is not None
    ]
    same.append(stated[1] is None or c.test("eq", offset, stated[1]))
    found = ("a memref with strides [", *listed(strides), "] and offset ", offset)
    c.require([_unless_empty(c, c.all_of(same), sizes)], *found, f" is not a '{type_}'")


def _unless_empty(c: Checker, holds: Condition, sizes: list[Index]) -> Condition:
    if holds is True:
        return True
    return reduce(c.either, [holds, *(c.test("eq", size, 0) for size in sizes)])


@checks("memref.collapse_shape")
def _collapse(c: Checker, op: Operation) -> None:
    source = op.operands[0]
    assert isinstance(source.type, MemRefType)
    if source.type.layout is None or not strides_and_offset(source.type):
        return
    sizes = c.sizes(source)
    _, strides = c.layout(source)
    adjoining: list[Condition] = []
    for group in reassociation(op):
        # A dimension of size 1 may have any stride, so each pair with only such dimensions between them is compared.
        for at, outer in enumerate(group[:-1]):
            is_excused = c.test("eq", sizes[outer], 1)
            for inner in group[at + 1 :]:
                is_unit = c.test("eq", sizes[inner], 1)
                follows = c.test("eq", strides[outer], c.multiply(sizes[inner], strides[inner]))
                adjoining.append(c.either(is_excused, c.either(is_unit, follows)))
                is_excused = c.either(is_excused, c.test("sge", sizes[inner], 2))
    found = ("shape ", *listed(sizes, "x"), " with strides [", *listed(strides), "]")
    c.require([_unless_empty(c, c.all_of(adjoining), sizes)], *found, " has gaps, and cannot be collapsed")


@checks("memref.reinterpret_cast")
def _reinterpret(c: Checker, op: Operation) -> None:
    """Checks that the new view stays within the underlying buffer. It may leave its source."""
    check_claims(c, op)
    if (buffer := c.whole_buffers.under(op.operands[0])) is None:
        return
    (offset,), sizes, strides = mixed_slice(op)
    count = _evaluate(c, CountOf(buffer))
    lowest = highest = offset
    fits: list[Condition] = []
    for size, stride in zip(sizes, strides, strict=True):
        reach, is_exact = c.reach(size, stride)
        fits.append(is_exact)
        is_forwards = c.test("sge", stride, 0)
        lowest = c.add(lowest, c.choose(is_forwards, 0, reach))
        highest = c.add(highest, c.choose(is_forwards, reach, 0))
    fits += [c.test("ult", end, count) for end in (lowest, highest)]
    message = ("the view spans elements ", lowest, " to ", highest, " of a buffer that has ", count)
    c.require([_unless_empty(c, c.all_of(fits), sizes)], *message)


@checks("memref.copy")
def _copy(c: Checker, op: Operation) -> None:
    if all(isinstance(type_, MemRefType) for type_ in op.operand_types):
        source, target = map(c.sizes, op.operands)
        same = [c.test("eq", *pair) for pair in zip(source, target, strict=True)]
        c.require(same, "shape ", *listed(source, "x"), " cannot be copied to shape ", *listed(target, "x"))
        return
    rank, other = (_rank(c, operand) for operand in op.operands)
    c.require([c.test("eq", rank, other)], "rank ", rank, " cannot be copied to rank ", other)

    def check_dimension(unused: Index, axis: Index) -> Index:
        size, room = (c.size(operand, axis) for operand in op.operands)
        message = ("size ", size, " cannot be copied to size ", room, " in dimension #", axis)
        c.require([c.test("eq", size, room)], *message)
        return unused

    _fold_over(c, other if isinstance(rank, Value) else rank, 0, check_dimension)


@checks("memref.dim")
def _dimension(c: Checker, op: Operation) -> None:
    axis = op.operands[1]
    rank = _rank(c, op.operands[0])
    c.require([c.test("ult", axis, rank)], "there is no dimension #", *listed([axis]), " in rank ", rank)
