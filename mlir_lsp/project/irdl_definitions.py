"""Builds a dialect from verified IRDL.

Within one op, type or attribute, each constraint value is a variable: all its uses must be the same type or attribute.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from mlir_lsp.ir import definitions as d
from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import DialectType, IntegerType
from mlir_lsp.project.from_irdl import checked_parts, dialect_ops
from mlir_lsp.schema import kinds
from mlir_lsp.source.buffer import TextBuffer

_Bound = dict[Value, Any]
_ARITIES: tuple[d.Arity, ...] = ("one", "optional", "variadic")
#: The kinds that `irdl.base` can name in the builtin dialect.
_BUILTIN_KINDS = {
    **{f"!{name}": name for name in ("index", "complex", "tuple", "function", "vector", "memref", "none")},
    "!tensor": "ranked_tensor",
    **{f"#{name}": f"{name}_attr" for name in ("integer", "float", "string", "type", "unit", "array", "dictionary")},
}
_PARAMETERS = [["literal", "<"], ["params"], ["literal", ">"]]


def load_irdl(name: str, text: str, path: str) -> d.DialectDef:
    buffer = TextBuffer(text)
    ops: dict[str, d.OpDef] = {}
    literals: dict[str, dict[str, d.ParametricDef]] = {"irdl.type": {}, "irdl.attribute": {}}
    dialects = [(part, op) for part in checked_parts(text) for op in dialect_ops(part) if op.symbol_name == name]
    for part, member in ((part, member) for part, dialect in dialects for member in _inside(dialect)):
        origin = path, buffer.position(part.start + member.start)[0] + 1
        full_name = f"{name}.{(member.symbol_name or '').lstrip('!#')}"
        if member.name == "irdl.operation":
            ops[full_name] = _op(full_name, member, origin)
        elif member.name in literals:
            literals[member.name][full_name] = _parametric(full_name, member, origin)
    return d.DialectDef(name, ops, literals["irdl.type"], literals["irdl.attribute"])


def _inside(op: Operation) -> list[Operation]:
    return [inner for region in op.regions for block in region.blocks for inner in block.ops]


def _listed(holder: Operation, list_name: str) -> Iterator[tuple[str, Value, d.Arity]]:
    for op in _inside(holder):
        if op.name == list_name:
            names = op.attributes.get("names") or op.attributes["attributeValueNames"]
            assert isinstance(names, ArrayAttr)
            marks = op.optional_attribute("variadicity", DialectAttr)
            numbers = [mark.get("value") for mark in marks.get("value", ())] if marks else []
            for index, (label, value) in enumerate(zip(names.items, op.operands, strict=True)):
                assert isinstance(label, StringAttr)
                yield label.value, value, _ARITIES[numbers[index] if numbers else 0]


def _op(name: str, source: Operation, origin: tuple[str, int]) -> d.OpDef:
    operands, results, attributes = (list(_listed(source, f"irdl.{s}")) for s in ("operands", "results", "attributes"))
    # IRDL cannot say which ops are terminators.
    traits: dict[str, tuple[str, ...]] = {"NoTerminator": ()}
    for trait, side in (("AttrSizedOperandSegments", operands), ("AttrSizedResultSegments", results)):
        if sum(arity != "one" for _, _, arity in side) > 1:
            traits[trait] = ()

    def agree(op: Operation) -> d.Verdict:
        bound: _Bound = {}
        pairs: list[tuple[Value, Any]] = [(value, op.attributes.get(label)) for label, value, _ in attributes]
        pairs += [(value, type_) for label, value, _ in operands + results for type_ in op.types_of(label)]
        return kinds.all_hold(_holds(value, bound, subject) for value, subject in pairs)

    def groups(side: Sequence[tuple[str, Value, d.Arity]]) -> tuple[d.ValueDef, ...]:
        return tuple(d.ValueDef(label, d.TypeConstraint(_summary(v), partial(_alone, v)), n) for label, v, n in side)

    return d.OpDef(
        name,
        groups(operands),
        groups(results),
        {label: d.AttrField(label, d.AttrConstraint(_summary(v), partial(_alone, v))) for label, v, _ in attributes},
        tuple(_region(label, value) for label, value, _ in _listed(source, "irdl.regions")),
        traits=traits,
        relations=(d.Relation("the parts that share a constraint in its IRDL are the same", agree),),
        origin=origin,
    )


def _region(name: str, value: Value) -> d.RegionDef:
    count = _definer(value).optional_attribute("numberOfBlocks", IntegerAttr)
    return d.RegionDef(name, min_blocks=count.value, max_blocks=count.value) if count else d.RegionDef(name)


def _parametric(name: str, source: Operation, origin: tuple[str, int]) -> d.ParametricDef:
    parameters = tuple(
        d.Parameter(label, "Attribute", constraint=d.AttrConstraint(_summary(value), partial(_alone, value)))
        for label, value, _ in _listed(source, "irdl.parameters")
    )
    return d.ParametricDef(name, parameters, _PARAMETERS if parameters else None, origin=origin)


def _definer(value: Value) -> Operation:
    assert isinstance(value.owner, Operation)
    return value.owner


def _plain(subject: Any) -> Any:
    return subject.value if isinstance(subject, TypeAttr) else subject


def _alone(value: Value, subject: Any) -> d.Verdict:
    return _holds(value, {}, subject)


def _holds(value: Value, bound: _Bound, subject: Any) -> d.Verdict:
    subject = _plain(subject)
    if isinstance(subject, kinds.UNKNOWNS):
        return None
    if value in bound:
        return kinds.same(bound[value], subject)
    verdict = _fits(_definer(value), bound, subject)
    if verdict:
        bound[value] = subject
    return verdict


def _fits(op: Operation, bound: _Bound, subject: Any) -> d.Verdict:
    verdicts = (_holds(operand, bound, subject) for operand in op.operands)
    match op.name:
        case "irdl.any":
            return True
        case "irdl.is":
            return kinds.same(_plain(op.attributes["expected"]), subject)
        case "irdl.any_of":
            return kinds.any_holds(verdicts)
        case "irdl.all_of":
            return kinds.all_hold(verdicts)
        case "irdl.base":
            return _has_base(_base_of(op), subject)
        case "irdl.parametric":
            verdict = _has_base(_base_of(op), subject)
            if not verdict or not isinstance(subject, DialectType | DialectAttr):
                return verdict and None
            given = [held for _, held in subject.parameters]
            if len(given) != len(op.operands):
                return False
            return kinds.all_hold(_holds(value, bound, held) for value, held in zip(op.operands, given, strict=True))
    return None


def _base_of(op: Operation) -> str:
    """Returns the name of the base that a constraint asks for, such as "!builtin.integer" or "cmath.complex"."""
    if name := op.optional_attribute("base_name", StringAttr):
        return name.value
    reference = op.attributes.get("base_ref") or op.attributes["base_type"]
    assert isinstance(reference, SymbolRefAttr)
    *outer, last = str(reference).replace('"', "").removeprefix("@").split("::@")
    dialect = op.parent_op.parent_op if op.parent_op else None
    return f"{outer[-1] if outer else dialect and dialect.symbol_name}.{last.lstrip('!#')}"


def _has_base(base: str, subject: Any) -> d.Verdict:
    if base[1:].startswith("builtin."):
        if base == "!builtin.integer":
            return isinstance(subject, IntegerType)
        kind = _BUILTIN_KINDS.get(base.replace("builtin.", ""))
        return kinds.KINDS[kind](subject) if kind else None
    return kinds.is_named(subject, base.lstrip("!#"))


def _summary(value: Value, depth: int = 0) -> str:
    op = _definer(value)
    # Constraints share their parts, so the whole of a deep one could be very long.
    parts = [_summary(operand, depth + 1) for operand in op.operands] if depth < 3 else ["..."]
    match op.name:
        case "irdl.is":
            return str(op.attributes["expected"])
        case "irdl.any_of" | "irdl.all_of":
            return (" or " if op.name == "irdl.any_of" else " and ").join(parts)
        case "irdl.base":
            return f"any {_base_of(op)}"
        case "irdl.parametric":
            return f"{_base_of(op)}<{', '.join(parts)}>"
    return "anything"
