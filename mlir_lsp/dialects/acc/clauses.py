"""The syntax of data operations, and of the clauses of constructs. Most clauses may be given for each device type."""

from collections.abc import Callable
from typing import Any

from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir.attributes import FALSE, TRUE, UNIT, ArrayAttr, Attribute, DenseArrayAttr, TypeAttr
from mlir_lsp.ir.types import I32, MemRefType, TensorType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive
from mlir_lsp.syntax.op_parser import OpParser

_GANG_ARGUMENTS = ("num", "dim", "static")


def any_device() -> Attribute:
    return enum_cases("acc.device_type")["none"]


def _open(p: OpParser, pointer_word: str, word: str) -> None:
    if not p.accept_keyword(pointer_word):
        p.expect_keyword(word, f"or '{pointer_word}'")
    p.expect("(")


@parses_directive("acc.Var")
def _variable(p: OpParser) -> Use:
    _open(p, "varPtr", "var")
    return p.operand()


@parses_directive("acc.AccVar")
def _device_variable(p: OpParser) -> tuple[Use, Type]:
    _open(p, "accPtr", "accVar")
    found = p.typed_operand()
    p.expect(")")
    return found


@parses_directive("acc.VarPtrType")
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


parses_directive("acc.RecipeSym")(OpParser.attribute)


def _device(p: OpParser) -> Attribute:
    return p.enclosed("[]", p.attribute) if p.at("[") else any_device()


def _bare_devices(p: OpParser) -> ArrayAttr:
    """Parses `[devices]`, those for which the clause has no operands."""
    return ArrayAttr(tuple(p.optional_delimited("[]", p.attribute)))


@parses_directive("acc.DeviceTypeOperands")
def _operand_for_each_device(p: OpParser) -> tuple[Any, ...]:
    uses, types, devices = p.columns("", p.operand, p.colon_type, lambda: _device(p))
    return uses, types, ArrayAttr(devices)


@parses_directive("acc.DeviceTypeOperandsWithKeywordOnly")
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
    """Parses `{operands} [device], ...`. Returns the operands, their types, and each group's device and size."""
    _, groups, devices = p.columns("", "{", opened, lambda: p.separated(operand), "}", lambda: _device(p))
    uses, types = zip(*(pair for found in groups for pair in found), strict=True)
    return uses, types, ArrayAttr(devices), DenseArrayAttr(I32, tuple(map(len, groups)))


@parses_directive("acc.NumGangs", "acc.DeviceTypeOperandsWithSegment")
def _operands_for_each_device(p: OpParser) -> tuple[Any, ...]:
    return _groups(p, p.typed_operand, lambda: None)


@parses_directive("acc.WaitClause")
def _wait(p: OpParser) -> tuple[Any, ...]:
    if not p.accept("("):
        return (), (), None, None, None, ArrayAttr((any_device(),))
    bare = _bare_devices(p)
    numbered = []

    def device_number() -> None:
        numbered.append(TRUE if p.accept_keyword("devnum") else FALSE)
        if numbered[-1] is TRUE:
            p.expect(":")

    if bare.items:
        p.expect(",")
    found = _groups(p, p.typed_operand, device_number)
    p.expect(")")
    return *found, ArrayAttr(tuple(numbered)), bare


@parses_directive("acc.GangClause")
def _gang(p: OpParser) -> tuple[Any, ...]:
    if not p.accept("("):
        return (), (), None, None, None, ArrayAttr((any_device(),))
    bare = _bare_devices(p)
    kinds = []

    def argument() -> tuple[Use, Type]:
        word = p.optional_keyword(_GANG_ARGUMENTS) or p.expected("a num, dim or static value")
        kinds.append(enum_cases("acc.gang_arg_type")[word.title()])
        p.expect("=")
        found = p.typed_operand()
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


@parses_directive("acc.OperandWithKeywordOnly")
def _optional_operand(p: OpParser) -> tuple[Any, ...]:
    return (*p.enclosed("()", p.typed_operand), None) if p.at("(") else (None, None, UNIT)


@parses_directive("acc.OperandsWithKeywordOnly")
def _optional_operands(p: OpParser) -> tuple[Any, ...]:
    return (*p.typed_operands(), None) if p.at("(") else ((), (), UNIT)


@parses_directive("acc.CombinedConstructsLoop")
def _combined(p: OpParser) -> Attribute:
    word = p.optional_keyword(("kernels", "parallel", "serial")) or p.expected("compute construct name")
    return enum_cases("acc.combined_constructs")[f"{word}_loop"]


@parses_directive("acc.LoopControl")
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
        bounds += p.typed_operands()
        if len(bounds[-2]) != len(counters):
            p.fail(f"expected {len(counters)} operands, one for each loop", start, code="arity")
    return p.region(counters), *bounds
