"""The types that a statement calls for, going by what is written before the cursor."""

from collections.abc import Callable, Sequence
from functools import cache

from mlir_lsp.dialects.shared.functions import function_type
from mlir_lsp.ide.signatures import argument_at, callee_type
from mlir_lsp.ide.statements import Statement
from mlir_lsp.interfaces.loops import is_loop
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, UNKNOWN, ShapedType, Type
from mlir_lsp.verify.names import Names
from mlir_lsp.verify.places import Places

BEST, _ALLOWED, _DOUBTFUL, _WRONG = range(4)
_ALL_ALIKE = ("SameOperandsAndResultType", "SameTypeOperands")


def ranking(statement: Statement | None, places: Places, word: str) -> Callable[[Type], int]:
    """How well a type suits the operand at the cursor; lower is better. `word` is the whole name there."""
    if statement is None:
        return lambda _: BEST
    op, known = statement.op, slot_types(statement)
    slot = statement.expects("operand", "custom", "binding")
    name = slot.name if slot and slot.kind == "operand" else None
    constraint = next((group.constraint for group in op.definition.operands if group.name == name), None)
    exact = _stated(op, word) or _from_signature(statement, places)
    if exact is None and slot and (not slot.is_list or _is_uniform(op)):
        exact = _known(known.get(slot.name, ()), 0)
    written = statement.rest.rpartition(":")[2].strip() if _is_uniform(op) and ":" in statement.rest else ""
    is_in_loop_head = is_loop(op) and name != "initVals" and not (slot and slot.kind == "binding")
    if exact is None and (
        is_in_loop_head or op.name == "gpu.launch" or (constraint is None and statement.bracket == "[")
    ):
        exact = INDEX

    def agrees(type_: Type) -> bool:
        """As a memref does with the value that is stored in it."""
        rules = (rule for rule in op.definition.derivations if rule.source == name and known.get(rule.target))
        return all(not rule.derive or list(rule.derive([type_]) or ()) == known[rule.target] for rule in rules)

    @cache
    def rank(type_: Type) -> int:
        if type_ is exact or (exact is None and constraint is None):
            return BEST
        verdict = None if type_ is UNKNOWN else constraint.test(type_) if constraint else False
        if verdict and exact is None and (not written or str(type_) == written) and agrees(type_):
            return BEST
        return _ALLOWED if verdict else _DOUBTFUL if verdict is None else _WRONG

    return rank


def _is_uniform(op: Operation) -> bool:
    return any(map(op.has_trait, _ALL_ALIKE))


def _known(types: Sequence[Type], index: int) -> Type | None:
    return types[index] if index < len(types) and types[index] is not UNKNOWN else None


def _stated(op: Operation, word: str) -> Type | None:
    """An op that parses says what type it takes."""
    if not op.is_read or word not in op.operand_names:
        return None
    return _known(op.source.operand_types, op.operand_names.index(word))


def _from_signature(statement: Statement, places: Places) -> Type | None:
    if (argument := argument_at(statement)) is not None and (callee := callee_type(statement, places)):
        return _known(callee.inputs, argument)
    return _known(_handed_back(statement.op), statement.progress.items)


def _handed_back(op: Operation) -> Sequence[Type]:
    """The types that the op around a terminator wants of it."""
    holder = op.parent_op
    if holder is None or not op.has_trait("ReturnLike"):
        return ()
    if holder.definition.dialect == "linalg" and holder.operands:
        output = holder.operands[-1].type
        return [output.element] if isinstance(output, ShapedType) else ()
    signature = function_type(holder)
    return signature.results if signature else holder.result_types


def value_named(word: str, op: Operation) -> Value | None:
    return Names.find(word.removesuffix("#0"), op)[0]


def _type_of(word: str, op: Operation) -> Type:
    value = value_named(word, op)
    return value.type if value else UNKNOWN


def slot_types(statement: Statement) -> dict[str, list[Type]]:
    """By the name of a part of the op: the types of the values that stand there, and those that follow from them."""
    op, form, definition = statement.op, statement.form, statement.op.definition
    written = {
        form[index].name: [_type_of(word, op) for word in words]
        for index, words in statement.progress.values.items()
        if index >= 0 and form[index].kind == "operand"
    }
    known = {name: types for name, types in written.items() if UNKNOWN not in types}
    if known and _is_uniform(op):
        alike = (*definition.operands, *(definition.results if op.has_trait(_ALL_ALIKE[0]) else ()))
        known = {group.name: next(iter(known.values()))[:1] for group in alike} | known
    for rule in definition.derivations:
        if rule.derive and rule.source in known and rule.target not in known:
            known[rule.target] = list(rule.derive(known[rule.source]) or ())
    return {name: types for name, types in known.items() if types}


def likely_types(statement: Statement, places: Places) -> list[Type]:
    """For a type at the cursor, best first."""
    op, known, item = statement.op, slot_types(statement), statement.progress.items
    slot, operands = _type_slot(statement), operand_types(statement)
    if callee := callee_type(statement, places):
        known |= {"operands": list(callee.inputs), "results": list(callee.results)}
    elif carried := _carried(statement):
        known["results"] = [_type_of(word, op) for word in carried]
    known.setdefault("operands", operands)
    if not slot and statement.bracket == "(" and statement.opener == ":":
        slot, item = "operands", statement.inside.count(",")
    first = _known(known.get(slot, ()), item) or _known(_handed_back(op), item)
    # What ends a statement is mostly like its last shaped operand, as a destination is.
    others = operands[::-1] if statement.last == "->" else operands
    types = [type_ for type_ in (first, *others) if type_ and type_ is not UNKNOWN]
    elements = [type_.element for type_ in types if isinstance(type_, ShapedType)]
    return [type_ for type_ in dict.fromkeys([*types, *elements]) if suits(type_, statement)]


def operand_types(statement: Statement) -> list[Type]:
    return [_type_of(word, statement.op) for word in statement.words if word[0] == "%"]


def _type_slot(statement: Statement) -> str:
    return next((piece.name for piece in statement.expected if piece.kind == "type"), "")


def suits(type_: Type, statement: Statement) -> bool:
    """Whether it may stand at the cursor, or may be the element of what does. A cast leads to another type."""
    op, slot = statement.op, _type_slot(statement)
    if statement.bracket == "<":
        return True
    is_cast = statement.last == "to" and op.has_trait("CastOpInterface")
    if is_cast and not isinstance(type_, ShapedType) and [type_] == operand_types(statement):
        return False
    groups = (*op.definition.operands, *op.definition.results)
    return all(group.constraint.test(type_) is not False for group in groups if slot and group.name == slot)


def _carried(statement: Statement) -> list[str]:
    """The initial values in `iter_args(%a = %x, %b = %y)`."""
    bindings = (words for index, words in statement.progress.values.items() if "=" in statement.form[index].example)
    return next(bindings, [])[1::2]
