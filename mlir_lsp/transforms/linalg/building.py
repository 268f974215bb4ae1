"""Builds structured ops, and the tensors and slices around them."""

from collections.abc import Callable, Collection, Sequence

from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.dialects.linalg.indexing import ITERATOR_TYPES, Nest, scalar_of
from mlir_lsp.dialects.shared.index_lists import split
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Dim
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DialectAttr, IntegerAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import INDEX, MemRefType, RankedType, TensorType, Type
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath

#: Builds a structured op's body: takes an element of each operand, and returns one of each output.
Body = Callable[[Sequence[Value]], Sequence[Value]]


def uninitialised(b: Rewriter, type_: RankedType, size: Callable[[int], Index]) -> Value:
    """Builds a tensor.empty or a memref.alloc. `size` gives the size of each dynamic dimension."""
    dynamic = [b.index(size(dimension)) for dimension, static in enumerate(type_.shape) if static is None]
    op_name = "memref.alloc" if isinstance(type_, MemRefType) else "tensor.empty"
    return b.value(op_name, {"dynamicSizes": dynamic}, type_)


def inserted(b: Rewriter, part: Value, whole: Value, offsets: Sequence[Index]) -> Value:
    extents = ranked(whole.type).shape
    # Only an empty part can start at the end, and MLIR rejects a slice that does.
    if any(isinstance(start, int) and start == extent for start, extent in zip(offsets, extents, strict=True)):
        return whole
    lists = {"offsets": split(offsets), "sizes": split(IndexMath(b).sizes(part)), "strides": split([1] * len(offsets))}
    operands = {"source": [part], "dest": [whole], **{name: values for name, (values, _) in lists.items()}}
    attributes = {f"static_{name}": static for name, (_, static) in lists.items()}
    return b.value("tensor.insert_slice", operands, whole.type, attributes)


def nest(loops: int, *subscripts: Sequence[AffineExpr | int], reduced: Collection[int] = ()) -> Nest:
    """Returns the loops and maps for one list of subscripts per operand. A number stands for that loop's counter."""
    maps = [tuple(Dim(item) if isinstance(item, int) else item for item in items) for items in subscripts]
    iterators = tuple(ITERATOR_TYPES[loop in reduced] for loop in range(loops))
    return Nest(iterators, tuple(AffineMap(loops, 0, results) for results in maps))


def nest_attributes(loops: Nest) -> dict[str, Attribute]:
    kinds = [DialectAttr("linalg.iterator_type", (("value", ITERATOR_TYPES.index(kind)),)) for kind in loops.iterators]
    return {"indexing_maps": ArrayAttr(loops.maps), "iterator_types": ArrayAttr(tuple(kinds))}


def _structured(
    b: Rewriter, op_name: str, inputs: Sequence[Value], outputs: Sequence[Value], loops: Nest | None, body: Body
) -> Sequence[Value]:
    block = Block([scalar_of(value.type) for value in (*inputs, *outputs)])
    types: list[Type] = [value.type for value in outputs if isinstance(value.type, TensorType)]
    attributes = nest_attributes(loops) if loops else None
    op = b.create(op_name, {"inputs": inputs, "outputs": outputs}, types, attributes, [Region([block])])
    with b.insertion_guard():
        b.at_end(block).create("linalg.yield", body(block.arguments))
    return op.results or outputs


def generic(b: Rewriter, inputs: Sequence[Value], outputs: Sequence[Value], loops: Nest, body: Body) -> Sequence[Value]:
    """Builds a linalg.generic. Returns its results or, on memrefs, its outputs."""
    return _structured(b, "linalg.generic", inputs, outputs, loops, body)


def filled(b: Rewriter, scalar: Value, output: Value) -> Value:
    return _structured(b, "linalg.fill", [scalar], [output], None, lambda elements: elements[:1])[0]


def tabulated(b: Rewriter, output: Value, element_at: Callable[[list[Value]], Value]) -> Value:
    """Builds a linalg.generic that computes each element of the output from its indices."""
    rank = ranked(output.type).rank

    def body(_: Sequence[Value]) -> list[Value]:
        return [element_at([b.value("linalg.index", (), INDEX, {"dim": IntegerAttr(loop)}) for loop in range(rank)])]

    return generic(b, [], [output], nest(rank, range(rank)), body)[0]


def element_of(b: Rewriter, tensor: Value, indices: Sequence[Value]) -> Value:
    return b.value("tensor.extract", [tensor, *indices], ranked(tensor.type).element)


def payload(root: Operation) -> list[Operation]:
    """The ops within `root`, in order, without transform scripts and what they quote."""
    quoted = {inner for op in root.walk() if op.regions and op.definition.dialect == "transform" for inner in op.walk()}
    return [op for op in root.walk() if op not in quoted]


def generalize(rewriter: Rewriter, op: Operation) -> Operation:
    """Replaces a named op with a linalg.generic that has the same loops and body, and returns that."""
    operands = {"inputs": indexing.inputs(op), "outputs": indexing.inits(op)}
    attributes = nest_attributes(indexing.nest_of(op))
    body = rewriter.take_region(op)
    made = rewriter.at(op).create_in_place_of(op, "linalg.generic", operands, op.result_types, attributes, [body])
    rewriter.set_attributes(made, {indexing.MEMOIZED_MAPS: None})
    rewriter.replace(op, made.results)
    return made
