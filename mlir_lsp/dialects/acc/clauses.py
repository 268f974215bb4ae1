"""The syntax of data operations, and of the clauses of constructs. Most clauses may be given for each device type."""

from collections.abc import Callable
from typing import Any

from mlir_lsp.dialects.shared.clauses import clause, columns, typed_operand
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr, Attribute, DenseArrayAttr, TypeAttr
from mlir_lsp.ir.types import I32, MemRefType, TensorType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.op_parser import OpParser

_GANG_ARGUMENTS = ("num", "dim", "static")


def any_device() -> Attribute:
    return enum_cases("acc.device_type")["none"]


def _open(p: OpParser, pointer_word: str, word: str) -> None:
    if not p.accept_keyword(pointer_word):
        p.expect_keyword(word, f"or '{pointer_word}'")
    p.expect("(")


@clause("acc.Var")
def _variable(p: OpParser) -> Use:
    _open(p, "varPtr", "var")
    return p.operand()


@clause("acc.AccVar")
def _device_variable(p: OpParser) -> tuple[Use, Type]:
    _open(p, "accPtr", "accVar")
    found = typed_operand(p)
    p.expect(")")
    return found


@clause("acc.VarPtrType")
def _variable_type(p: OpParser) -> tuple[Type, Attribute]:
    type_ = p.type()
    p.expect(")")
    if p.accept_keyword("varType"):
        held = p.enclosed("()", p.type)
    elif isinstance(type_, MemRefType | TensorType):
        held = type_.element if isinstance(type_, MemRefType) else type_
    else:
        # What another dialect's pointer points to is known only to its C++.
        raise Unreadable
    return type_, TypeAttr(held)


clause("acc.RecipeSym")(OpParser.attribute)


def _device(p: OpParser) -> Attribute:
    return p.enclosed("[]", p.attribute) if p.at("[") else any_device()


def _bare_devices(p: OpParser) -> ArrayAttr:
    """`[devices],`: those for which the clause has no operands."""
    return ArrayAttr(tuple(p.optional_delimited("[]", p.attribute)))


@clause("acc.DeviceTypeOperands")
def _operand_for_each_device(p: OpParser) -> tuple[Any, ...]:
    uses, types, devices = columns(p, lambda: (*typed_operand(p), _device(p)))
    return uses, types, ArrayAttr(devices)


@clause("acc.DeviceTypeOperandsWithKeywordOnly")
def _optional_operand_for_each_device(p: OpParser) -> tuple[Any, ...]:
    if not p.accept("("):
        return (), (), None, ArrayAttr((any_device(),))
    if p.at("["):
        # MLIR reads this list and then drops it, so there is no op that both prints as written and means the same.
        raise Unreadable
    found = _operand_for_each_device(p)
    p.expect(")")
    return *found, None


def _groups(p: OpParser, operand: Callable[[], tuple[Use, Type]], opened: Callable[[], object]) -> tuple[Any, ...]:
    """`{operands} [device], ...`. Gives the operands, their types, and each group's device and size."""

    def group() -> tuple[Any, ...]:
        p.expect("{")
        opened()
        found = p.separated(operand)
        p.expect("}")
        return found, _device(p)

    groups, devices = columns(p, group)
    uses, types = zip(*(pair for found in groups for pair in found), strict=True)
    return uses, types, ArrayAttr(devices), DenseArrayAttr(I32, tuple(map(len, groups)))


@clause("acc.NumGangs", "acc.DeviceTypeOperandsWithSegment")
def _operands_for_each_device(p: OpParser) -> tuple[Any, ...]:
    return _groups(p, lambda: typed_operand(p), lambda: None)


@clause("acc.WaitClause")
def _wait(p: OpParser) -> tuple[Any, ...]:
    if not p.accept("("):
        return (), (), None, None, None, ArrayAttr((any_device(),))
    bare, numbered = _bare_devices(p), []

    def device_number() -> None:
        numbered.append(TRUE if p.accept_keyword("devnum") else FALSE)
        if numbered[-1] is TRUE:
            p.expect(":")

    if bare.items:
        p.expect(",")
    found = _groups(p, lambda: typed_operand(p), device_number)
    p.expect(")")
    return *found, ArrayAttr(tuple(numbered)), bare


@clause("acc.GangClause")
def _gang(p: OpParser) -> tuple[Any, ...]:
    if not p.accept("("):
        return (), (), None, None, None, ArrayAttr((any_device(),))
    bare, kinds = _bare_devices(p), []

    def argument() -> tuple[Use, Type]:
        word = p.optional_keyword(_GANG_ARGUMENTS) or p.expected("a num, dim or static value")
        kinds.append(enum_cases("acc.gang_arg_type")[word.title()])
        p.expect("=")
        found = typed_operand(p)
        if p.peek_keyword() in _GANG_ARGUMENTS:
            # MLIR lets the comma be left out in some orders.
            raise Unreadable
        return found

    if bare.items and not p.accept(","):
        p.expect(")")
        return (), (), ArrayAttr(()), ArrayAttr(()), DenseArrayAttr(I32, ()), bare
    uses, types, devices, sizes = _groups(p, argument, lambda: None)
    p.expect(")")
    if len(sizes.values) > 1:
        raise Unreadable
    return uses, types, ArrayAttr(tuple(kinds)), devices, sizes, bare


@clause("acc.OperandWithKeywordOnly")
def _optional_operand(p: OpParser) -> tuple[Any, ...]:
    return (*p.enclosed("()", lambda: typed_operand(p)), None) if p.at("(") else (None, None, UNIT)


def _typed_operands(p: OpParser) -> tuple[list[Use], list[Type]]:
    """`(%a, %b : type, type)`"""
    return p.enclosed("()", lambda: (p.operands(), p.colon_types()))


@clause("acc.OperandsWithKeywordOnly")
def _optional_operands(p: OpParser) -> tuple[Any, ...]:
    return (*_typed_operands(p), None) if p.at("(") else ((), (), UNIT)


@clause("acc.CombinedConstructsLoop")
def _combined(p: OpParser) -> Attribute:
    word = p.optional_keyword(("kernels", "parallel", "serial")) or p.expected("compute construct name")
    return enum_cases("acc.combined_constructs")[f"{word}_loop"]


@clause("acc.LoopControl")
def _loop_control(p: OpParser) -> tuple[Any, ...]:
    if not p.accept_keyword("control"):
        return p.region(), *[()] * 6
    counters = p.delimited("()", p.typed_argument)
    bounds: list[Any] = []
    p.expect("=")
    for word in ("", "to", "step"):
        if word:
            p.expect_keyword(word)
        start = p.pos
        bounds += _typed_operands(p)
        if len(bounds[-2]) != len(counters):
            p.fail(f"expected {len(counters)} operands, one for each loop", start, code="arity")
    return p.region(counters), *bounds
