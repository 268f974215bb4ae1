"""Expands views: each becomes a memref.reinterpret_cast of its buffer, and arith computes its layout."""

from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.dialects.memref import view_types
from mlir_lsp.dialects.shared.index_lists import mixed_list, split, static_entries
from mlir_lsp.dialects.shared.reshapes import reassociation
from mlir_lsp.dialects.shared.slices import mixed_slice
from mlir_lsp.interfaces.constants import Index, constant_integer
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, MemRefType, Shape
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import IN_PLACE, NoMatch, Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.index_math import IndexMath

_LISTS = ("offsets", "sizes", "strides")


class Metadata(NamedTuple):
    base: Value
    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]


def expand_strided_metadata(b: Rewriter, root: Operation) -> list[Operation]:
    expansion = _Expansion(b, root)
    patterns = Patterns[Rewriter](
        {
            "memref.subview": lambda _, op: expansion.subview(op),
            "memref.expand_shape": lambda _, op: expansion.expand_shape(op),
            "memref.collapse_shape": lambda _, op: expansion.collapse_shape(op),
            "memref.extract_strided_metadata": lambda _, op: expansion.extract_metadata(op),
            "memref.extract_aligned_pointer_as_index": _extract_pointer,
        }
    )
    made = expansion.math.rewrite_in_order(patterns, root.walk())
    # Erase what turned out to be unused: parts of a layout that the type gives, and views that only fed another.
    for op in reversed(made):
        if op not in expansion.unused_views and not any(result.users for result in op.results):
            b.erase(op)
    return [op for op in made if op.parent]


def _extract_pointer(b: Rewriter, op: Operation) -> Replacement:
    cast = op.operands[0].defining_op
    if not cast or cast.name != "memref.reinterpret_cast":
        raise NoMatch("its operand is not an expanded view")
    b.set_operand(op, 0, cast.operands[0])
    return IN_PLACE


class _Expansion:
    def __init__(self, b: Rewriter, root: Operation) -> None:
        self.b = b
        self.math = IndexMath(b, root)
        #: The views that the input did not use either. They stay, as they are the user's to remove.
        self.unused_views: set[Operation] = set()

    def _metadata(self, memref: Value) -> Metadata:
        if (cast := _expanded_view(memref)) is None:
            return extract_metadata(self.b, memref)
        (offset,), sizes, strides = mixed_slice(cast)
        return _with_static_parts(self.b, memref, Metadata(self._base(cast.operands[0]), offset, sizes, strides))

    def _base(self, memref: Value) -> Value:
        maker = memref.defining_op
        is_base = maker and maker.name == "memref.extract_strided_metadata"
        return memref if is_base else extract_metadata(self.b, memref).base

    def _view(self, op: Operation, computed: Metadata) -> Sequence[Value]:
        base, offset, sizes, strides = _with_static_parts(self.b, op.result, computed)
        lists = dict(zip(_LISTS, map(split, ([offset], sizes, strides)), strict=True))
        operands = {"source": [base], **{name: values for name, (values, _) in lists.items()}}
        static = {f"static_{name}": entries for name, (_, entries) in lists.items()}
        made = self.b.create_in_place_of(op, "memref.reinterpret_cast", operands, op.result_types, static)
        if not op.result.users:
            self.unused_views.add(made)
        self._fold_affine_sizes(op.result, sizes)
        return made.results

    def _fold_affine_sizes(self, view: Value, sizes: Sequence[Index]) -> None:
        """Folds each memref.dim that an affine op uses: that of a subview can be a symbol, that of a cast cannot."""
        for dim in [user for user in view.users if user.name == "memref.dim"]:
            axis = constant_integer(dim.operands[1])
            is_symbol = any(user.definition.dialect == "affine" for user in dim.result.users)
            if is_symbol and axis is not None and 0 <= axis < len(sizes):
                self.b.replace(dim, [self.math.value(sizes[axis])])

    def subview(self, op: Operation) -> Sequence[Value]:
        source = self._metadata(op.operands[0])
        offsets, sizes, steps = mixed_slice(op)
        offset = source.offset
        for start, stride in zip(offsets, source.strides, strict=True):
            offset = self.math.add(offset, self.math.multiply(start, stride))
        strides = list(map(self.math.multiply, source.strides, steps))
        kept = self._kept_dimensions(op)
        return self._view(op, Metadata(source.base, offset, [sizes[n] for n in kept], [strides[n] for n in kept]))

    def _kept_dimensions(self, op: Operation) -> list[int]:
        """Returns the dimensions that a subview keeps. Where several have size 1, the strides tell which are dropped.

        The verifier's choice will not do: among equal strides, it may pick dimensions that do not give the shape.
        """
        sizes = static_entries(op, "static_sizes")
        pairs = zip(_stated_layout(self.b, op.operands[0])[2], static_entries(op, "static_strides"), strict=True)
        strides = [None if stride is None or step is None else stride * step for stride, step in pairs]
        _, shape, wanted = _stated_layout(self.b, op.result)
        for by_stride in (True, False):
            kept: list[int] = []
            for axis in reversed(range(len(sizes))):
                at = len(shape) - len(kept) - 1
                if sizes[axis] != 1 or (at >= 0 and shape[at] == 1 and (not by_stride or strides[axis] == wanted[at])):
                    kept.append(axis)
            if len(kept) == len(shape) and all(sizes[a] != 1 or n == 1 for a, n in zip(kept[::-1], shape, strict=True)):
                break
        return kept[::-1]

    def expand_shape(self, op: Operation) -> Sequence[Value]:
        source = self._metadata(op.operands[0])
        stated = mixed_list(op, "output_shape")
        sizes = _preferring(_stated_layout(self.b, op.result)[1], stated)
        strides: list[Index] = []
        for group, stride in zip(reassociation(op), source.strides, strict=True):
            strides += self.math.strides([sizes[axis] for axis in group], stride)
        return self._view(op, source._replace(sizes=sizes, strides=strides or [1] * len(sizes)))

    def collapse_shape(self, op: Operation) -> Sequence[Value]:
        source = self._metadata(op.operands[0])
        groups = reassociation(op)
        sizes = [self.math.product(source.sizes[axis] for axis in group) for group in groups]
        strides = [self._collapsed_stride(op, source, group) for group in groups]
        return self._view(op, source._replace(sizes=sizes, strides=strides))

    def _collapsed_stride(self, op: Operation, source: Metadata, group: Sequence[int]) -> Index:
        """Returns the stride of the innermost dimension whose size is not 1: one of size 1 may have any stride."""
        first, *inner = [axis for axis in group if source.sizes[axis] != 1] or group[-1:]
        stride = source.strides[first]
        is_contiguous = getattr(op.operands[0].type, "layout", None) is None
        for axis in inner:
            if is_contiguous or isinstance(source.sizes[axis], int):
                stride = source.strides[axis]
            else:
                is_unit = self.math.compare("eq", source.sizes[axis], 1)
                stride = self.b.select(is_unit, *self.math.values([stride, source.strides[axis]]))
        return stride

    def extract_metadata(self, op: Operation) -> Sequence[Value]:
        if not _expanded_view(op.operands[0]):
            raise NoMatch("its operand is not an expanded view")
        base, offset, sizes, strides = self._metadata(op.operands[0])
        return [base, *self.math.values([offset, *sizes, *strides])]


def extract_metadata(b: Rewriter, memref: Value) -> Metadata:
    """Builds a memref.extract_strided_metadata. The parts that the memref's type states are returned as numbers."""
    _stated_layout(b, memref)
    type_ = view_types.memref(memref.type)
    types = [MemRefType(type_.element, (), None, type_.space), *[INDEX] * (1 + 2 * type_.rank)]
    base, offset, *rest = results = b.create("memref.extract_strided_metadata", [memref], types).results
    names = ["%base", "%offset", *(f"%{part}{n}" for part in ("size", "stride") for n in range(type_.rank))]
    for result, name in zip(results, names, strict=True):
        result.name = name
    return _with_static_parts(b, memref, Metadata(base, offset, rest[: type_.rank], rest[type_.rank :]))


def _stated_layout(b: Rewriter, memref: Value) -> tuple[int | None, Shape, Shape]:
    """Returns the offset, sizes and strides that the type states."""
    type_ = memref.type
    if isinstance(type_, MemRefType) and (found := strides_and_offset(type_)):
        return found[1], type_.shape, found[0]
    raise PassError(f"a view of '{type_}' cannot be expanded: its layout is not strided", b.origin)


def _with_static_parts(b: Rewriter, memref: Value, computed: Metadata) -> Metadata:
    offset, sizes, strides = _stated_layout(b, memref)
    start = computed.offset if offset is None else offset
    return Metadata(computed.base, start, _preferring(sizes, computed.sizes), _preferring(strides, computed.strides))


def _expanded_view(memref: Value) -> Operation | None:
    """Returns the memref.reinterpret_cast that defines the memref, if its source is strided."""
    cast = memref.defining_op
    if not cast or cast.name != "memref.reinterpret_cast":
        return None
    source = cast.operands[0].type
    return cast if isinstance(source, MemRefType) and strides_and_offset(source) else None


def _preferring(static: Shape, computed: Sequence[Index]) -> list[Index]:
    return [index if known is None else known for known, index in zip(static, computed, strict=True)]
