"""The vector ops whose syntax is not declarative."""

from collections.abc import Mapping, Sequence

from mlir_lsp.dialects.shared.enums import enum_case, enum_cases
from mlir_lsp.dialects.vector import transfer_maps
from mlir_lsp.dialects.vector.shapes import extents, vector_of
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import FALSE, ArrayAttr, Attribute, DenseArrayAttr, DictionaryAttr, StringAttr
from mlir_lsp.ir.operation import IMPLICIT, Operation
from mlir_lsp.ir.types import INDEX, UNKNOWN, MemRefType, RankedType, TensorType, Type, VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import implies_regions, infers, parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_ITERATOR = "vector.iterator_type"
_CONTRACTION_TRAIT = ("indexing_maps", "iterator_types", "kind")


@parses("vector.contract")
def _parse_contract(p: OpParser, draft: Draft) -> None:
    start, trait = p.pos, p.attribute()
    if not isinstance(trait, DictionaryAttr):
        p.fail("expected a dictionary with 'indexing_maps' and 'iterator_types'", start)
    end = p.end
    p.add_attributes(dict(trait.entries), start)
    uses = p.separated(p.operand)
    if len(uses) != 3:
        p.fail_op(f"expected 3 operands (lhs, rhs and acc), but found {len(uses)}: masks go on 'vector.mask'", "arity")
    p.attr_dict()
    types = p.colon_types()
    if len(types) < 2:
        p.expected("',' and the type of the second operand")
    p.expect_keyword("into")
    draft.result_types.append(p.type())
    draft.add_operands(uses, [*types[:2], *draft.result_types])
    draft.attributes["iterator_types"] = _iterators(p, draft.attributes.get("iterator_types"), start, end)


def _iterators(p: OpParser, written: Attribute | None, start: int, end: int) -> ArrayAttr:
    if not isinstance(written, ArrayAttr):
        p.fail('expected "iterator_types" array attribute', start, end, "missing-attribute")
    cases = enum_cases(_ITERATOR)

    def iterator(item: Attribute) -> Attribute:
        if not isinstance(item, StringAttr) or item.value not in cases:
            message = f'unexpected iterator_type ({item}): write "parallel" or "reduction"'
            p.fail(message, start, end, "attribute-constraint")
        return cases[item.value]

    return ArrayAttr(tuple(map(iterator, written.items)))


@prints("vector.contract")
def _print_contract(p: Printer, op: Operation) -> None:
    trait = {name: op.attributes[name] for name in _CONTRACTION_TRAIT if name in op.attributes}
    names = (enum_case(item, _ITERATOR) or "" for item in op.attribute("iterator_types", ArrayAttr).items)
    trait["iterator_types"] = ArrayAttr(tuple(map(StringAttr, names)))
    if op.operands[2].type is not op.result.type:
        raise Unreadable
    p.write(" ", p.dictionary(trait), " ", p.values(op.operands))
    p.attr_dict(op, _CONTRACTION_TRAIT)
    p.write(" : ", p.types(op.operand_types[:2]), " into ", p.type(op.result.type))


def outer_product_type(lhs: VectorType, rhs: Type) -> VectorType:
    return vector_of(lhs.element, extents(lhs)[:1] + (extents(rhs)[:1] if isinstance(rhs, VectorType) else []))


@parses("vector.outerproduct")
def _parse_outer_product(p: OpParser, draft: Draft) -> None:
    uses = p.operands()
    p.attr_dict()
    lhs = p.colon_type()
    p.expect(",")
    rhs = p.type()
    if len(uses) < 2:
        p.fail_op("expected at least 2 operands", "arity")
    if len(uses) > 3:
        p.fail_op("expected at most 3 operands", "arity")
    if not isinstance(lhs, VectorType):
        p.fail_op(f"expected vector type for operand #1, but got '{lhs}'", "operand-type")
    draft.result_types.append(outer_product_type(lhs, rhs))
    draft.add_operands(uses, [lhs, rhs, *draft.result_types][: len(uses)])


@prints("vector.outerproduct")
def _print_outer_product(p: Printer, op: Operation) -> None:
    lhs, rhs = op.operand_types[:2]
    if not isinstance(lhs, VectorType) or outer_product_type(lhs, rhs) is not op.result.type:
        raise Unreadable
    p.write(" ", p.values(op.operands))
    p.attr_dict(op)
    p.write(" : ", p.types((lhs, rhs)))


@parses("vector.transfer_read")
def _parse_transfer_read(p: OpParser, draft: Draft) -> None:
    source, indices = p.operand(), p.operands("[]")
    p.expect(",", "and the padding value")
    padding = p.operand()
    base, vector, masks = _parse_transfer_tail(p, draft, base_first=True)
    draft.add_operands([source, *indices, padding], [base, *[INDEX] * len(indices), base.element])
    for mask in masks:
        draft.add_operand(*mask)
    draft.set_segments(1, len(indices), 1, len(masks))
    draft.result_types.append(vector)


@parses("vector.transfer_write")
def _parse_transfer_write(p: OpParser, draft: Draft) -> None:
    value = p.operand()
    p.expect(",", "and the destination")
    destination, indices = p.operand(), p.operands("[]")
    base, vector, masks = _parse_transfer_tail(p, draft, base_first=False)
    draft.add_operands([value, destination, *indices], [vector, base, *[INDEX] * len(indices)])
    for mask in masks:
        draft.add_operand(*mask)
    draft.set_segments(1, 1, len(indices), len(masks))
    if isinstance(base, TensorType):
        draft.result_types.append(base)


def _parse_transfer_tail(
    p: OpParser, draft: Draft, base_first: bool
) -> tuple[RankedType, VectorType, list[tuple[Use, Type]]]:
    """`, %mask {attributes} : type, type`. Fills in the attributes that are left out."""
    mask = p.operand() if p.accept(",") else None
    p.attr_dict()
    start, types = p.pos, p.colon_types()
    if len(types) != 2:
        p.fail(f"requires two types, but found {len(types)}", start)
    base, vector = types if base_first else reversed(types)
    if not isinstance(base, MemRefType | TensorType):
        p.fail(f"requires memref or ranked tensor type, but got '{base}'", start, code="operand-type")
    if not isinstance(vector, VectorType):
        p.fail(f"requires vector type, but got '{vector}'", start, code="result-type" if base_first else "operand-type")
    map_ = draft.attributes.get("permutation_map") or transfer_maps.default_map(base, vector)
    if map_ is None:
        p.fail("expected a custom permutation_map when rank(source) != rank(destination)", start, code="invalid-op")
    if not isinstance(map_, AffineMap):
        p.fail_op("attribute 'permutation_map' must be an affine map", "attribute-constraint")
    draft.attributes["permutation_map"] = map_
    draft.attributes.setdefault("in_bounds", ArrayAttr((FALSE,) * len(map_.results)))
    if mask is None:
        return base, vector, []
    if isinstance(base.element, VectorType):
        p.fail("does not support masks with vector element type", mask.start, mask.end, "invalid-op")
    if vector.rank != len(map_.results):
        message = "expected the same rank for the vector and the results of the permutation map"
        p.fail(f"{message}, but got {vector.rank} and {len(map_.results)}", start, code="invalid-op")
    # A faulty map has its own error, and says nothing of the mask.
    return base, vector, [(mask, UNKNOWN if transfer_maps.map_fault(map_) else transfer_maps.mask_type(vector, map_))]


@prints("vector.transfer_read", "vector.transfer_write")
def _print_transfer(p: Printer, op: Operation) -> None:
    base, vector = op.operand("base"), transfer_maps.moved_vector(op)
    access = f"{p.value(base)}[{p.values(op.operand_group('indices'))}]"
    types: tuple[Type, Type]
    if transfer_maps.is_store(op):
        pieces, types = [p.value(op.operands[0]), access], (vector, base.type)
        if op.result_types != ((base.type,) if isinstance(base.type, TensorType) else ()):
            raise Unreadable
    else:
        pieces, types = [access, p.value(op.operand("padding"))], (base.type, vector)
    p.write(" ", ", ".join([*pieces, *map(p.value, op.operand_group("mask"))]))
    implied = [] if any(transfer_maps.in_bounds(op)) else ["in_bounds"]
    assert isinstance(base.type, RankedType)
    if transfer_maps.permutation_map(op) is transfer_maps.default_map(base.type, vector):
        implied.append("permutation_map")
    p.attr_dict(op, implied)
    p.write(" : ", p.types(types))


@parses("vector.mask")
def _parse_mask(p: OpParser, draft: Draft) -> None:
    mask = p.operand()
    passthru = p.operand() if p.accept(",") else None
    draft.regions.append(p.region())
    p.ensure_terminator(draft.regions[0], "vector.yield")
    p.attr_dict()
    draft.add_operand(mask, p.colon_type())
    draft.result_types += p.optional_arrow_types()
    if passthru:
        if not draft.result_types:
            p.fail_op("expects a result if passthru operand is provided", "arity")
        draft.add_operand(passthru, draft.result_types[0])


@implies_regions("vector.mask")
def _yield_masked_results(op: Operation) -> None:
    """The terminator that the syntax leaves out yields the masked op's results."""
    *masked, terminator = op.body.ops
    if len(masked) == 1 and terminator.source is IMPLICIT:
        terminator.operands = list(masked[0].results)
        for value in terminator.operands:
            value.users.append(terminator)


@prints("vector.mask")
def _print_mask(p: Printer, op: Operation) -> None:
    *masked, terminator = op.body.ops
    results = [value for inner in masked for value in inner.results]
    is_implied = not terminator.attributes and terminator.operands in ([], results)
    p.write(" ", p.values(op.operands), " ")
    p.region(op.regions[0], terminator=not is_implied)
    p.attr_dict(op)
    p.write(" : ", p.type(op.operands[0].type))
    if op.results:
        p.write(" ", p.arrow_types(op.result_types))


@infers("vector.shuffle")
def _shuffled(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    first, mask = operands[0], attributes.get("mask")
    if not isinstance(first, VectorType) or not isinstance(mask, DenseArrayAttr):
        return None
    return [VectorType(first.element, (max(1, len(mask.values)), *first.shape[1:]))]
