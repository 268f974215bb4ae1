"""Checks an op against its definition: counts, constraints, relations and inferred types."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mlir_lsp.ir.affine import AffineMap
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DialectAttr, IntegerAttr
from mlir_lsp.ir.definitions import AttrField, RegionDef, SuccessorDef, ValueDef
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, Unsatisfied
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS, group_sizes
from mlir_lsp.ir.types import I32, Type, may_be_equal
from mlir_lsp.syntax.hooks import implies_regions, infers
from mlir_lsp.verify.rules import Findings, problem

_MOST_SHAPES = 64
_RECURRING = frozenset({AffineMap, ArrayAttr, DenseArrayAttr, DialectAttr, IntegerAttr})


def check_definition(op: Operation) -> list[Problem]:
    """Returns where the op departs from its definition. Of regions and successors, it reads only the counts."""
    definition = op.definition
    if not definition.known:
        return []
    problems = list(_attributes(op)) if definition.attributes else []
    constraints = _constraints(op)
    if constraints is None:
        return problems + list(_counts(op))
    values = (*op.operands, *op.results)
    for index, constraint in enumerate(constraints):
        if _test_type(constraint, values[index].type) is False:
            return problems + list(_types(op, constraints))
    if problems:
        return problems
    for relation in definition.relations:
        if relation.test(op) is False:
            return [problem(op, f"failed to verify that {relation.summary}", code="type-relation")]
    return []


def check_inferred_types(op: Operation) -> Findings:
    inferred = infers[op.name](op.operand_types, op.attributes)
    if inferred is None:
        yield "failed to infer returned types from its operands and attributes"
    elif not same_types(inferred, op.result_types):
        message = f"inferred type(s) {quoted(inferred)} are incompatible with return type(s) {quoted(op.result_types)}"
        yield problem(op, message, code="type-relation", wanted=inferred)


def same_types(these: Sequence[Type], those: Sequence[Type]) -> bool:
    return len(these) == len(those) and all(map(may_be_equal, these, those))


def quoted(types: Sequence[Type]) -> str:
    return ", ".join(f"'{type_}'" for type_ in types) or "()"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@lru_cache(maxsize=512)
def _test_recurring(field: AttrField, value: Attribute) -> bool | None:
    """Tests an attribute with a cache, for the kinds of which the same few recur, as indexing maps do."""
    return field.constraint.test(value)


def _attributes(op: Operation) -> Iterator[Problem]:
    for name, field in op.definition.attributes.items():
        value = op.attributes.get(name)
        if value is None:
            if not field.optional:
                yield problem(op, f"requires attribute '{name}'", code="missing-attribute")
        elif (_test_recurring(field, value) if type(value) in _RECURRING else field.constraint.test(value)) is False:
            message = f"attribute '{name}' failed to satisfy constraint: it must be {field.constraint.summary}"
            notes = [(At(), "on this op")] if op.regions else []
            reason = Unsatisfied(field.constraint.storage)
            yield problem(op, message, At("attribute", name), "attribute-constraint", notes, reason=reason)


@lru_cache(maxsize=4096)
def _test_type(group: ValueDef, type_: Type) -> bool | None:
    return group.constraint.test(type_)


def _constraints(op: Operation) -> Sequence[ValueDef] | None:
    """Returns the group of each operand and then of each result, or None if any count is wrong."""
    definition = op.definition
    attributes = op.attributes
    if "counts" not in definition.compiled:
        segments = (OPERAND_SEGMENTS, RESULT_SEGMENTS, *(g.segments for g in definition.operands if g.segments))
        definition.compiled["counts"] = segments, {}
    segments, memo = definition.compiled["counts"]
    key = (len(op.operands), len(op.results), len(op.regions), len(op.successors), *map(attributes.get, segments))
    found: Sequence[ValueDef] | None = memo.get(key)
    if found is None and not any(_counts(op)):
        found = [group for group in definition.operands for _ in op.operand_group(group.name)]
        found += [group for group in definition.results for _ in op.result_group(group.name)]
        if len(memo) < _MOST_SHAPES:
            memo[key] = found
    return found


def _counts(op: Operation) -> Iterator[Problem]:
    definition = op.definition
    for kind, groups, values in (
        ("operand", definition.operands, op.operands),
        ("result", definition.results, op.results),
    ):
        if found := _check_sizes(op, kind, groups, len(values)):
            yield found
    if op.regions or definition.hook_key not in implies_regions:
        yield from _count(op, "region", definition.regions, len(op.regions))
    yield from _count(op, "successor", definition.successors, len(op.successors))


def _types(op: Operation, groups: Sequence[ValueDef]) -> Iterator[Problem]:
    """Reports each type that fails its constraint, once even if several operands and results have it."""
    blamed = set()
    for place, (type_, group) in enumerate(zip(op.operand_types + op.result_types, groups, strict=True)):
        if type_ not in blamed and group.constraint.test(type_) is False:
            blamed.add(type_)
            kind, index = ("operand", place) if place < len(op.operands) else ("result", place - len(op.operands))
            message = f"{kind} #{index} must be {group.constraint.summary}, but got '{type_}'"
            at = At("operand", index) if kind == "operand" else At("type", type_)
            yield problem(op, message, at, f"{kind}-type", reason=Unsatisfied(group.constraint.storage))


def _check_sizes(op: Operation, kind: str, groups: Sequence[ValueDef], count: int) -> Problem | None:
    name = OPERAND_SEGMENTS if kind == "operand" else RESULT_SEGMENTS
    stated = op.attributes.get(name)
    if op.has_trait(f"AttrSized{kind.title()}Segments"):
        stated = stated or DenseArrayAttr(I32, (0,) * len(groups))
        if not isinstance(stated, DenseArrayAttr) or stated.element is not I32:
            return problem(op, f"requires dense i32 array attribute '{name}'", code="arity")
        sizes = group_sizes(groups, count, stated)
        if sizes is None:
            message = f"has {counted(count, kind)}, which '{name}' must share out among {len(groups)} groups"
            return problem(op, message, At("attribute", name), "arity")
    else:
        sizes = group_sizes(groups, count, None)
    if sizes is None:
        fixed = sum(group.arity == "one" for group in groups)
        wanted = counted(fixed, kind) if fixed == len(groups) else f"{fixed} or more {kind}s"
        return problem(op, f"requires {wanted}, but found {count}", code="arity")
    for group, size in zip(groups, sizes, strict=True):
        if (group.arity == "one" and size != 1) or (group.arity == "optional" and size > 1):
            wanted = "1 element" if group.arity == "one" else "0 or 1 element"
            return problem(op, f"{kind} group '{group.name}' requires {wanted}, but found {size}", code="arity")
        inner = op.attributes.get(group.segments) if group.segments else None
        if isinstance(inner, DenseArrayAttr) and (sum(inner.values) != size or min(inner.values, default=0) < 0):
            return problem(op, f"'{group.segments}' must share out {counted(size, kind)}", code="arity")
    return None


def _count(op: Operation, kind: str, groups: Sequence[RegionDef | SuccessorDef], count: int) -> Iterator[Problem]:
    fixed = sum(not group.variadic for group in groups)
    if count < fixed or (count > fixed == len(groups)):
        wanted = counted(fixed, kind) if fixed == len(groups) else f"at least {counted(fixed, kind)}"
        yield problem(op, f"requires {wanted}, but found {count}", code="arity")
