"""Rules for the ops that give another view of a buffer."""

from mlir_lsp.dialects.memref import view_types
from mlir_lsp.dialects.memref.view_types import any_memref, has_builtin_layout, has_identity_layout, memref, same_space
from mlir_lsp.dialects.shared import reshapes, slices
from mlir_lsp.dialects.shared.index_lists import static_entries
from mlir_lsp.dialects.shared.sizes import check_dynamic_sizes, spelled
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import MemRefType, may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_result

_COPY_FIRST = "first copy it into a new buffer with no layout, with 'memref.alloc' and 'memref.copy'"


def check_same_space(op: Operation) -> Problem | None:
    source, result = any_memref(op.operands[0].type), memref(op.result.type)
    if same_space(source, result):
        return None
    message = f"different memory spaces specified for source type '{source}' and result type '{result}'"
    return wrong_result(op, message, MemRefType(result.element, result.shape, result.layout, source.space))


def check_same_element(op: Operation) -> Problem | None:
    source, result = any_memref(op.operands[0].type), memref(op.result.type)
    if may_be_equal(source.element, result.element):
        return None
    message = f"different element types specified for source type '{source}' and result type '{result}'"
    return wrong_result(op, message, result.with_element(source.element))


def check_identity_layouts(op: Operation) -> Problem | None:
    for role, type_ in (("source", op.operands[0].type), ("result", op.result.type)):
        if isinstance(type_, MemRefType) and not has_identity_layout(type_) and has_builtin_layout(type_):
            message = f"unsupported layout for {role} memref type '{type_}': it should have the identity affine map"
            if role == "source" and op.name == "memref.reshape":
                message += f"; use 'memref.collapse_shape' or 'memref.expand_shape', or {_COPY_FIRST}"
            return problem(op, message, At("type", type_), "operand-type" if role == "source" else "result-type")
    return None


def _wrong_source(op: Operation, message: str, advice: str = "") -> Problem | None:
    source = memref(op.operands[0].type)
    if not has_builtin_layout(source):
        return None
    return problem(op, f"{message}: '{source}'{advice}", At("type", source), "operand-type")


@rule("memref.subview")
def _subview(op: Operation) -> Findings:
    source, result = memref(op.operands[0].type), memref(op.result.type)
    yield from slices.check_lists(op, source.rank)
    yield check_same_space(op)
    part = slices.static_slice(op)
    view = view_types.subview_type(source, part)
    if view is None:
        yield _wrong_source(op, "base type is not strided")
        return
    if view is not result:
        mismatch = slices.reduction_mismatch(view, result)
        if mismatch or (has_builtin_layout(result) and not _has_layout_of(view, result)):
            dropped = slices.dropped_dimensions(view.shape, result.shape)
            wanted = view_types.rank_reduced(view, dropped) if dropped else view
            mismatch = mismatch or f"type to be '{wanted}' (mismatch of result layout), but got '{result}'"
            yield wrong_result(op, f"expected result {mismatch}", wanted)
    yield from slices.check_bounds(op, 0, part)


def _has_layout_of(view: MemRefType, result: MemRefType) -> bool:
    dropped = view_types.subview_dropped_dimensions(view, result)
    if dropped is None:
        return False
    return strides_and_offset(view_types.rank_reduced(view, dropped)) == strides_and_offset(result)


@rule("memref.reinterpret_cast")
def _reinterpret_cast(op: Operation) -> Findings:
    result = memref(op.result.type)
    yield from slices.check_lists(op, result.rank, offset_count=1)
    yield check_same_space(op)
    yield check_same_element(op)
    part, layout = slices.static_slice(op), strides_and_offset(result)
    wanted = view_types.reinterpreted_type(any_memref(op.operands[0].type), part)
    if layout is None and has_builtin_layout(result):
        yield wrong_result(op, f"expected result type to have strided layout but found '{result}'", wanted)
    stated = slices.Slice((layout[1],) if layout else (), result.shape, layout[0] if layout else ())
    for noun, in_type, in_op in zip(("offset", "size", "stride"), stated, part, strict=True):
        for dimension, (got, expected) in enumerate(zip(in_type, in_op, strict=False)):
            if got is not None and got != expected:
                where = "" if noun == "offset" else f" in dim = {dimension}"
                message = f"expected result type with {noun} = {spelled(expected)} instead of {got}{where}"
                yield wrong_result(op, f"{message}, such as '{wanted}'", wanted)


@rule("memref.transpose")
def _transpose(op: Operation) -> Findings:
    source, result = memref(op.operands[0].type), memref(op.result.type)
    permutation = op.attribute("permutation", AffineMap)
    if not permutation.is_permutation:
        yield f"expected a permutation map, but got {permutation}"
    if permutation.dims != source.rank:
        yield f"expected a permutation map of same rank as the input ({source.rank}), but got {permutation}"
    wanted = view_types.transposed_type(source, permutation)
    if wanted is None or not has_builtin_layout(result):
        return
    layout = wanted.layout if _spell_one_layout(wanted, result) else result.layout
    if not may_be_equal(wanted, MemRefType(result.element, result.shape, layout, result.space)):
        message = f"result type '{result}' is not equivalent to the transposed input type '{wanted}'"
        yield wrong_result(op, message, wanted)


def _spell_one_layout(strided: MemRefType, other: MemRefType) -> bool:
    """As MLIR has it: no layout stands for static strides only, and nothing else stands for `strided<[1]>`."""
    layout = strides_and_offset(other)
    if layout is None or has_identity_layout(strided) or (other.layout is None and None in layout[0]):
        return False
    return layout == strides_and_offset(strided)


def _check_sizes(op: Operation, groups: reshapes.Groups, collapsed: MemRefType, expanded: MemRefType) -> Findings:
    yield from reshapes.check_groups(op, groups, collapsed, expanded)
    if not groups and expanded.count != 1:
        yield wrong_result(op, f"rank 0 memrefs can only be extended/collapsed with/from ones, not '{expanded}'")
    if mismatch := reshapes.size_mismatch(groups, collapsed, expanded):
        is_collapse = op.name == "memref.collapse_shape"
        yield wrong_result(op, mismatch, view_types.collapsed_type(expanded, groups) if is_collapse else None)


def _check_reshaped(op: Operation, adjective: str, wanted: MemRefType) -> Problem | None:
    if may_be_equal(wanted, op.result.type):
        return None
    return wrong_result(op, f"expected {adjective} type to be '{wanted}' but found '{op.result.type}'", wanted)


@rule("memref.expand_shape")
def _expand_shape(op: Operation) -> Findings:
    source, result, groups = memref(op.operands[0].type), memref(op.result.type), reshapes.reassociation(op)
    yield from _check_sizes(op, groups, source, result)
    yield reshapes.check_output_shape(op)
    output_shape = static_entries(op, "static_output_shape")
    for position, (size, stated) in enumerate(zip(result.shape, output_shape, strict=True)):
        if size is not None and size != stated:
            message = f"invalid output shape provided at pos {position}: {spelled(stated)}, but '{result}' has {size}"
            yield problem(op, message, At("text", "output_shape"), "type-relation")
    wanted = view_types.expanded_type(source, result.shape, groups)
    yield _check_reshaped(op, "expanded", wanted) if wanted else _wrong_source(op, "invalid source layout map")


@rule("memref.collapse_shape")
def _collapse_shape(op: Operation) -> Findings:
    source, result, groups = memref(op.operands[0].type), memref(op.result.type), reshapes.reassociation(op)
    yield from _check_sizes(op, groups, result, source)
    if wanted := view_types.collapsed_type(source, groups):
        yield _check_reshaped(op, "collapsed", wanted)
        return
    cause = "; there are gaps between the elements of the dimensions that it merges, and a view cannot skip them"
    advice = f"{cause}: {_COPY_FIRST}" if strides_and_offset(source) and all(groups) else ""
    yield _wrong_source(op, "invalid source layout map or collapsing non-contiguous dims", advice)


@rule("memref.reshape")
def _reshape(op: Operation) -> Findings:
    yield check_identity_layouts(op)
    yield from reshapes.check_reshape(op)


@rule("memref.view")
def _view(op: Operation) -> Findings:
    yield check_identity_layouts(op) or check_same_space(op) or check_dynamic_sizes(op, len(op.operands) - 2)
