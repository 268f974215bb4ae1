"""How well a value's type suits the operand that is being typed."""

from collections.abc import Callable, Sequence
from functools import cache

from mlir_lsp.ide.signatures import call_in, function_type
from mlir_lsp.ide.statements import Statement, progress_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import INDEX, UNKNOWN, ShapedType, Type
from mlir_lsp.verify.names import Names
from mlir_lsp.workspace.places import Places

BEST, _ALLOWED, _DOUBTFUL, _WRONG = range(4)
_ALL_ALIKE = ("SameOperandsAndResultType", "SameTypeOperands")


def ranking(statement: Statement | None, places: Places, word: str) -> Callable[[Type], int]:
    """Lower is better. `word` is the whole name at the cursor."""
    if statement is None:
        return lambda _: BEST
    op, form, progress = statement.op, statement.form, progress_of(statement)
    slot = next((form[index].name for index in progress.expected if form[index].kind == "operand"), None)
    constraint = next((group.constraint for group in op.definition.operands if group.name == slot), None)
    exact = _stated(op, word) or _from_signature(statement, places, progress.items) or _from_others(statement, slot)
    written = statement.rest.rpartition(":")[2].strip() if _is_uniform(op) and ":" in statement.rest else ""
    if exact is None and constraint is None and (statement.bracket == "[" or op.name == "affine.for"):
        exact = INDEX

    @cache
    def rank(type_: Type) -> int:
        if exact is None and constraint is None:
            return BEST
        if type_ is exact:
            return BEST
        verdict = None if type_ is UNKNOWN else constraint.test(type_) if constraint else False
        if verdict and exact is None and (not written or str(type_) == written):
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


def _from_signature(statement: Statement, places: Places, item: int) -> Type | None:
    if call := call_in(statement, places):
        return _known(call.type.inputs, call.argument)
    holder = statement.op.parent_op
    if holder is None or not statement.op.has_trait("ReturnLike"):
        return None
    signature = function_type(holder)
    return _known(signature.results if signature else holder.result_types, item)


def _from_others(statement: Statement, slot: str | None) -> Type | None:
    """From an operand before the cursor."""
    op, earlier = statement.op, [word for word in statement.words if word[0] == "%"]
    types = [value.type if (value := Names.find(name, op)[0]) else UNKNOWN for name in earlier]
    if _is_uniform(op):
        return _known(types, 0)
    form = statement.form
    slots = [piece for piece in form if piece.kind == "operand" or piece.name.startswith("%")]
    for piece, type_ in zip(slots, types, strict=False):
        if piece.is_list or piece.group:
            break
        for rule in op.definition.derivations if type_ is not UNKNOWN else ():
            if (rule.source, rule.target) == (piece.name, slot) and rule.derive:
                return _known(rule.derive([type_]) or (), 0)
    return None


def operand_types(statement: Statement) -> list[Type]:
    """Of the values before the cursor, and then their elements: what is likeliest to be written as a type."""
    values = (Names.find(word, statement.op)[0] for word in statement.words if word[0] == "%")
    types = [value.type for value in values if value and value.type is not UNKNOWN]
    return [*dict.fromkeys([*types, *(type_.element for type_ in types if isinstance(type_, ShapedType))])]
