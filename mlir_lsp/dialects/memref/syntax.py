"""The memref ops whose syntax is not declarative."""

from mlir_lsp.dialects.memref.globals import may_be_elements
from mlir_lsp.dialects.shared.printing import no_other_attributes
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import FALSE, TRUE, UNIT, Attribute, IntegerAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I32, INDEX, MemRefType, TensorType, Type
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

#: Each boolean attribute of a prefetch, with its words for false and true.
_PREFETCH_WORDS = {"isWrite": ("read", "write"), "isDataCache": ("instr", "data")}


def _memref_type(p: OpParser) -> MemRefType:
    start, found = p.pos, p.type()
    if not isinstance(found, MemRefType):
        p.fail(f"invalid kind of type specified: expected a ranked memref, found '{found}'", start, code="invalid-type")
    return found


def _parse_access(p: OpParser) -> tuple[Use, list[Use]]:
    return p.operand(), p.operands("[]")


def _add_access(draft: Draft, access: tuple[Use, list[Use]], memref: Type) -> None:
    draft.add_operand(access[0], memref)
    draft.add_operands(access[1], INDEX)


def _access(p: Printer, operands: list[Value]) -> str:
    return f"{p.value(operands[0])}[{p.values(operands[1:])}]"


@parses("memref.alloca_scope")
def _parse_alloca_scope(p: OpParser, draft: Draft) -> None:
    draft.result_types += p.optional_arrow_types()
    draft.regions.append(p.region())
    p.ensure_terminator(draft.regions[0], "memref.alloca_scope.return")
    p.attr_dict()


@prints("memref.alloca_scope")
def _print_alloca_scope(p: Printer, op: Operation) -> None:
    p.write(f" -> ({p.types(op.result_types)}) " if op.results else " ")
    p.region(op.regions[0], terminator=not p.is_implicit_terminator(op.regions[0]))
    p.attr_dict(op)


@parses("memref.dma_start")
def _parse_dma_start(p: OpParser, draft: Draft) -> None:
    source = _parse_access(p)
    p.expect(",")
    target = _parse_access(p)
    p.expect(",")
    count = p.operand()
    p.expect(",")
    tag = _parse_access(p)
    stride = p.operands() if p.accept(",") else []
    if len(stride) not in (0, 2):
        p.fail_op("expected two stride related operands: the stride and the elements per stride", "arity")
    types = p.colon_types()
    if len(types) != 3:
        p.fail_op(f"expected 3 types (source, destination and tag), but got {len(types)}", "arity")
    _add_access(draft, source, types[0])
    _add_access(draft, target, types[1])
    draft.add_operand(count, INDEX)
    _add_access(draft, tag, types[2])
    draft.add_operands(stride, INDEX)


@prints("memref.dma_start")
def _print_dma_start(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    rest, pieces, types = op.operands, [], []
    while rest:
        type_ = rest[0].type
        if isinstance(type_, MemRefType):
            types.append(type_)
            pieces.append(_access(p, rest[: type_.rank + 1]))
            rest = rest[type_.rank + 1 :]
        else:
            pieces.append(p.value(rest[0]))
            rest = rest[1:]
    p.write(" ", ", ".join(pieces), " : ", p.types(types))


@parses("memref.generic_atomic_rmw")
def _parse_generic_atomic_rmw(p: OpParser, draft: Draft) -> None:
    access = _parse_access(p)
    p.expect(":", "and a type")
    memref = _memref_type(p)
    _add_access(draft, access, memref)
    draft.result_types.append(memref.element)
    draft.regions.append(p.region())
    p.attr_dict()


@prints("memref.generic_atomic_rmw")
def _print_generic_atomic_rmw(p: Printer, op: Operation) -> None:
    p.write(" ", _access(p, op.operands), " : ", p.type(op.operands[0].type), " ")
    p.region(op.regions[0])
    p.attr_dict(op)


def _parse_flag(p: OpParser, attribute: str) -> None:
    no, yes = words = _PREFETCH_WORDS[attribute]
    word = p.optional_keyword(words) or p.expected(f"'{no}' or '{yes}'")
    p.draft.attributes[attribute] = TRUE if word == yes else FALSE


@parses("memref.prefetch")
def _parse_prefetch(p: OpParser, draft: Draft) -> None:
    access = _parse_access(p)
    p.expect(",")
    _parse_flag(p, "isWrite")
    p.expect(",")
    p.expect_keyword("locality")
    draft.attributes["localityHint"] = p.enclosed("<>", lambda: p.attribute(I32))
    p.expect(",")
    _parse_flag(p, "isDataCache")
    p.expect(":", "and a type")
    _add_access(draft, access, _memref_type(p))


@prints("memref.prefetch")
def _print_prefetch(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    access, cache = (words[op.attributes[name] is TRUE] for name, words in _PREFETCH_WORDS.items())
    locality = op.attribute("localityHint", IntegerAttr).value
    p.write(f" {_access(p, op.operands)}, {access}, locality<{locality}>, {cache} : ", p.type(op.operands[0].type))


@parses("memref.transpose")
def _parse_transpose(p: OpParser, draft: Draft) -> None:
    source = p.operand()
    draft.attributes["permutation"] = p.affine_map()
    p.attr_dict()
    p.expect(":", "and a type")
    draft.add_operand(source, _memref_type(p))
    p.expect_keyword("to")
    draft.result_types.append(_memref_type(p))


@prints("memref.transpose")
def _print_transpose(p: Printer, op: Operation) -> None:
    p.write(" ", p.value(op.operands[0]), " ", p.affine_map(op.attribute("permutation", AffineMap)))
    p.attr_dict(op, ("permutation",))
    p.write(" : ", p.type(op.operands[0].type), " to ", p.type(op.result.type))


@parses_directive("memref.GlobalMemrefOpTypeAndInitialValue")
def _parse_global(p: OpParser) -> tuple[TypeAttr, Attribute | None]:
    start, memref = p.pos, p.type()
    if not isinstance(memref, MemRefType) or not memref.is_static:
        p.fail(f"type should be static shaped memref, but got '{memref}'", start, code="invalid-type")
    if not p.accept("="):
        return TypeAttr(memref), None
    if p.accept_keyword("uninitialized"):
        return TypeAttr(memref), UNIT
    start, value = p.pos, p.attribute(TensorType(memref.element, memref.shape))
    if not may_be_elements(value):
        p.fail("initial value should be a unit or elements attribute", start, code="attribute-constraint")
    return TypeAttr(memref), value


@prints_directive("memref.GlobalMemrefOpTypeAndInitialValue")
def _print_global(p: Printer, op: Operation, memref: TypeAttr, value: Attribute | None) -> None:
    p.write(p.type(memref.value))
    if value is not None:
        p.write(" = ", "uninitialized" if value is UNIT else p.attribute(value, elide_type=True))
