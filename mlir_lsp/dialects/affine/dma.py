"""affine.dma_start and affine.dma_wait, which MLIR defines in C++ alone."""

from collections import ChainMap
from collections.abc import Iterator

from mlir_lsp.dialects.affine.operands import access_text, input_count, parse_access
from mlir_lsp.dialects.affine.syntax import add_access
from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.definitions import DialectDef, OpDef, TypeConstraint, ValueDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, MemRefType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_operand

#: The operands are a memref and its indices for each map, then the number of elements, then perhaps two strides.
#: The maps are not properties, so the definitions leave them out.
_MAPS = {"affine.dma_start": ("src_map", "dst_map", "tag_map"), "affine.dma_wait": ("tag_map",)}
_ROLES = {"src_map": "source", "dst_map": "destination", "tag_map": "tag"}


def amend(dialect: DialectDef) -> None:
    operands = (ValueDef("operands", TypeConstraint("any type", lambda _: True), "variadic"),)
    traits = {"AffineMapAccessInterface": (), "MemoryEffects": ("read:operands", "write:operands")}
    added = {name: OpDef(name, operands, traits=traits, has_cpp_syntax=True, has_cpp_verifier=True) for name in _MAPS}
    dialect.ops = ChainMap(added, dialect.ops)  # type: ignore[arg-type]


def accesses(op: Operation) -> Iterator[tuple[str, AffineMap, int]]:
    """Each map's name, the map, and where its memref is among the operands."""
    place = 0
    for name in _MAPS[op.name]:
        map_ = op.attribute(name, AffineMap)
        yield name, map_, place
        place += 1 + input_count(map_)


def _access_operand_count(op: Operation) -> int:
    return sum(1 + input_count(map_) for _, map_, _ in accesses(op))


@parses(*_MAPS)
def _parse(p: OpParser, draft: Draft) -> None:
    groups = []
    for name in _MAPS[draft.definition.name]:
        groups.append(parse_access(p, name))
        p.expect(",")
    sizes = [p.operand()]
    if len(groups) > 1 and p.accept(","):
        sizes += p.operands()
    if len(sizes) not in (1, 3):
        p.fail("expected two stride related operands, or none", sizes[1].start, code="arity")
    p.expect(":", "and a type")
    start, types = p.pos, p.type_list()
    if len(types) != len(groups):
        p.fail(f"expected {'three types' if len(groups) > 1 else 'one type'}, one for each memref", start, code="arity")
    for uses, type_ in zip(groups, types, strict=True):
        add_access(draft, uses, type_)
    draft.add_operands(sizes, INDEX)


@prints(*_MAPS)
def _print(p: Printer, op: Operation) -> None:
    sizes = op.operands[_access_operand_count(op) :]
    fitting = (1, 3) if op.name == "affine.dma_start" else (1,)
    if len(op.attributes) > len(_MAPS[op.name]) or len(sizes) not in fitting or {v.type for v in sizes} != {INDEX}:
        raise Unreadable
    for _, map_, place in accesses(op):
        p.write(" ", access_text(p, map_, op.operands[place:]), ",")
    p.write(" ", p.values(sizes), " : ", p.types(op.operands[place].type for _, _, place in accesses(op)))


@rule(*_MAPS)
def _operands_fit(op: Operation) -> Findings:
    for name in _MAPS[op.name]:
        if not op.optional_attribute(name, AffineMap):
            yield problem(op, f"requires an affine map attribute '{name}'", code="missing-attribute")
    wanted, count = _access_operand_count(op), len(op.operands)
    if count < wanted or (op.name == "affine.dma_start" and count - wanted not in (1, 3)):
        message = f"has an incorrect number of operands: its maps call for {counted(wanted + 1, 'operand')}"
        yield problem(op, f"{message}, not {count}", code="arity")
    for name, map_, place in accesses(op):
        memref, *indices = op.operand_types[place : place + 1 + input_count(map_)]
        if not isinstance(memref, MemRefType):
            yield wrong_operand(op, place, f"expected DMA {_ROLES[name]} to be of memref type, but got '{memref}'")
        for index, type_ in enumerate(indices, place + 1):
            if type_ is not INDEX:
                message = f"{name[:3]} index to {op.name[7:]} must have 'index' type, but got '{type_}'"
                yield wrong_operand(op, index, message)
