"""A structured op as a loop nest: its loops, their bounds, and how they index each operand.

These functions take any op in STRUCTURED that has passed its rules.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, cast

from mlir_lsp.dialects.linalg.named import FORMULAS, MATMULS, NAMED
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Dim
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DenseElementsAttr, DialectAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import MemRefType, Shape, TensorType, Type

IteratorType = Literal["parallel", "reduction"]
#: In the order of their values in `#linalg.iterator_type`.
ITERATOR_TYPES: tuple[IteratorType, ...] = ("parallel", "reduction")

STRUCTURED = frozenset((*NAMED, *FORMULAS, "linalg.generic", "linalg.map", "linalg.reduce", "linalg.elementwise"))
#: The types that loops index. Anything else, a vector too, is passed to the body whole.
INDEXED = (TensorType, MemRefType)
#: MLIR keeps a named op's maps in this attribute, prints it in generic form, and believes it when it reads it back.
MEMOIZED_MAPS = "linalg.memoized_indexing_maps"


class Nest(NamedTuple):
    iterators: tuple[IteratorType, ...]
    #: One for each operand.
    maps: tuple[AffineMap, ...]


def indexing_maps(op: Operation) -> tuple[AffineMap, ...]:
    return nest_of(op).maps


def iterator_types(op: Operation) -> tuple[IteratorType, ...]:
    return nest_of(op).iterators


def loop_bound_sources(op: Operation) -> list[tuple[int, int]]:
    """For each loop, the operand's index and the dimension whose size is its bound. Loops count from 0 in ones."""
    iterators, maps = nest_of(op)
    found = first_uses(maps)
    return [found[loop] for loop in range(len(iterators))]


def inputs(op: Operation) -> list[Value]:
    return op.operands[: input_count(op)]


def inits(op: Operation) -> list[Value]:
    return op.operands[input_count(op) :]


def input_count(op: Operation) -> int:
    name, sizes = op.definition.name, op.attributes.get(OPERAND_SEGMENTS)
    if isinstance(sizes, DenseArrayAttr) and "AttrSizedOperandSegments" in op.definition.traits:
        return sizes.values[0]
    return len(op.operands) // 2 if name == "linalg.reduce" else max(0, len(op.operands) - 1)


def shape_of(type_: Type) -> Shape:
    return type_.shape if isinstance(type_, INDEXED) else ()


def scalar_of(type_: Type) -> Type:
    """What the body gets for an operand of this type."""
    return type_.element if isinstance(type_, INDEXED) else type_


def first_uses(maps: Sequence[AffineMap]) -> dict[int, tuple[int, int]]:
    """The first operand and dimension that each loop indexes on its own."""
    found: dict[int, tuple[int, int]] = {}
    for operand, map_ in enumerate(maps):
        for dim, result in enumerate(map_.results):
            if isinstance(result, Dim):
                found.setdefault(result.position, (operand, dim))
    return found


def nest_of(op: Operation) -> Nest:
    name, attributes = op.definition.name, op.attributes
    if name == "linalg.generic":
        return _stated_nest(attributes["iterator_types"], attributes["indexing_maps"])
    named = NAMED.get(name)
    if named and named.pattern:
        if "strides" in op.definition.attributes:
            nest = pattern_nest(named.pattern, window_steps(op, "strides"), window_steps(op, "dilations"))
        else:
            nest = pattern_nest(named.pattern)
        stated = "indexing_maps" if name in MATMULS else MEMOIZED_MAPS
        return Nest(nest.iterators, _stated_maps(op, stated)) if stated in attributes else nest
    if name == "linalg.contract":
        maps = _stated_maps(op)
        kept = maps[-1].results
        return Nest(tuple(ITERATOR_TYPES[Dim(loop) not in kept] for loop in range(maps[-1].dims)), maps)
    ranks = tuple([len(shape_of(value.type)) for value in op.operands])
    if name == "linalg.reduce":
        return _reduction_nest(ranks[0], len(ranks) // 2, op.attribute("dimensions", DenseArrayAttr).values)
    nest = _pointwise_nest(ranks)
    if name == "linalg.elementwise":
        return Nest(nest.iterators, _stated_maps(op))
    if name == "linalg.broadcast":
        added = op.attribute("dimensions", DenseArrayAttr).values
        return Nest(nest.iterators, (_without(ranks[-1], added), nest.maps[-1]))
    if name == "linalg.transpose":
        order = op.attribute("permutation", DenseArrayAttr).values
        inverse = tuple(Dim(order.index(dim)) for dim in range(len(order)))
        return Nest(nest.iterators, (AffineMap(len(order), 0, inverse), nest.maps[-1]))
    return nest


def window_steps(op: Operation, name: str) -> tuple[int, ...]:
    """The `strides` or `dilations`; none stands for all ones."""
    found = op.attributes.get(name)
    return tuple(dense.elements(found)) if isinstance(found, DenseElementsAttr) else ()


@lru_cache(maxsize=512)
def pattern_nest(pattern: str, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()) -> Nest:
    loops, *operands = re.split(": |, | -> ", pattern)

    def results(operand: str) -> tuple[AffineExpr, ...]:
        stride, dilation = iter(strides), iter(dilations)
        return tuple(
            Dim(loops.index(plain))
            if plain
            else Dim(loops.index(outer)) * next(stride, 1) + Dim(loops.index(inner)) * next(dilation, 1)
            for outer, inner, plain in re.findall(r"\((.)(.)\)|([a-zA-Z])", operand)
        )

    iterators = tuple(ITERATOR_TYPES[loop.isupper()] for loop in loops)
    return Nest(iterators, tuple(AffineMap(len(loops), 0, results(operand)) for operand in operands))


def _stated_maps(op: Operation, name: str = "indexing_maps") -> tuple[AffineMap, ...]:
    stated = op.attributes.get(name)
    return cast("tuple[AffineMap, ...]", stated.items) if isinstance(stated, ArrayAttr) else ()


@lru_cache(maxsize=1024)
def _stated_nest(iterators: Attribute, maps: Attribute) -> Nest:
    assert isinstance(iterators, ArrayAttr) and isinstance(maps, ArrayAttr)
    kinds = tuple(ITERATOR_TYPES[cast(DialectAttr, item).get("value")] for item in iterators.items)
    return Nest(kinds, cast("tuple[AffineMap, ...]", maps.items))


@lru_cache(maxsize=256)
def _pointwise_nest(ranks: tuple[int, ...]) -> Nest:
    loops = ranks[-1]
    maps = tuple(AffineMap.identity(loops) if rank else AffineMap(loops, 0, ()) for rank in ranks)
    return Nest((ITERATOR_TYPES[0],) * loops, maps)


def _reduction_nest(rank: int, count: int, reduced: tuple[int, ...]) -> Nest:
    iterators = tuple(ITERATOR_TYPES[loop in reduced] for loop in range(rank))
    return Nest(iterators, (AffineMap.identity(rank),) * count + (_without(rank, reduced),) * count)


def _without(loops: int, dropped: tuple[int, ...]) -> AffineMap:
    return AffineMap(loops, 0, tuple(Dim(loop) for loop in range(loops) if loop not in dropped))
