"""Reads and writes the llvm dialect's types. Within one of them, another may go without its `!llvm.`."""

from contextvars import ContextVar

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import UNSIZED
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import DialectType, OpaqueType, Type
from mlir_lsp.syntax.literals import hooks, strings
from mlir_lsp.syntax.literals.hooks import Head
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

#: The names of the identified structs whose bodies are being read.
_open_structs: ContextVar[tuple[str, ...]] = ContextVar("open_structs", default=())
_PLAIN = {type_.name: type_ for type_ in (*UNSIZED, types.PPC_FP128, types.X86_AMX)}


def _inner_type(p: LiteralParser) -> Type:
    if found := p.optional_type():
        return found
    start, word = p.pos, p.optional_keyword() or p.expected("a type", Why.EXPECTED_TYPE)
    return p.nested(_by_mnemonic, Head(f"llvm.{word}", start))


def _checked_type(p: LiteralParser, role: str, *banned: Type) -> Type:
    start, found = p.pos, _inner_type(p)
    if found in banned or types.is_function(found):
        p.fail(f"invalid {role} type: '{found}'", start, code="invalid-type")
    return found


def _unsigned(p: LiteralParser, width: int) -> int:
    start, value = p.pos, p.integer()
    if not -(1 << width - 1) <= value < 1 << width:
        p.fail(f"integer value too large: it must fit in {width} bits", start, code="invalid-type")
    return value % (1 << width)


def _pointer(p: LiteralParser, head: Head) -> Type:
    if not p.accept("<"):
        return types.PTR
    if p.peek().isalpha() or p.at("!"):
        pointee = _inner_type(p)
        plain = types.pointer(_unsigned(p, 32) if p.accept(",") else 0)
        p.expect(">")
        message = f"pointers are opaque now: write '{plain}', and give '{pointee}' to the ops that access it"
        p.fail(message, head.start, code="invalid-type", reason=Why.TYPED_POINTER)
    space = _unsigned(p, 32)
    p.expect(">")
    return types.pointer(space)


def _array(p: LiteralParser, head: Head) -> Type:
    p.expect("<")
    count = _unsigned(p, 64)
    p.expect_keyword("x", "between the array's size and its element type")
    element = _checked_type(p, "array element", *UNSIZED)
    p.expect(">")
    return types.array(count, element)


def _function(p: LiteralParser, head: Head) -> Type:
    p.expect("<")
    result = _checked_type(p, "function result", types.METADATA, types.LABEL)
    p.expect("(")
    inputs: list[Type] = []
    is_variadic = False
    while not is_variadic and (p.accept(",") if inputs else not p.at(")")):
        if not (is_variadic := p.accept("...")):
            inputs.append(_checked_type(p, "function argument", types.VOID))
    p.expect(")")
    p.expect(">")
    return types.function(result, inputs, is_variadic)


def _struct(p: LiteralParser, head: Head) -> Type:
    p.expect("<")
    name, around = p.optional_string(), _open_structs.get()
    if name is not None and p.accept(">"):
        if name not in around:
            p.fail("struct without a body only allowed in a recursive struct", head.start, code="invalid-type")
        # The same text is an error elsewhere, so it must not be memoised.
        p.side_effects += 1
        return OpaqueType("llvm", f"struct<{strings.quoted(name)}>")
    if name is not None:
        p.expect(",")
    if p.accept_keyword("opaque"):
        if name is None:
            p.fail("only identified structs can be opaque", head.start, code="invalid-type")
        p.expect(">")
        return types.opaque_struct(name)
    if name in around:
        p.fail(f"identifier '{name}' already used for an enclosing struct", head.start, code="invalid-type")
    packed = p.accept_keyword("packed")
    outer = _open_structs.set(around if name is None else (*around, name))
    try:
        members = p.delimited("()", lambda: _checked_type(p, "LLVM structure element", *UNSIZED))
    finally:
        _open_structs.reset(outer)
    p.expect(">")
    return types.struct(members, packed, name)


def _target(p: LiteralParser, head: Head) -> Type:
    p.expect("<")
    name = p.string()
    held: list[Type] = []
    numbers: list[int] = []
    while p.accept(","):
        if numbers or p.peek().isdigit() or p.at("-"):
            numbers.append(_unsigned(p, 32))
        else:
            held.append(_inner_type(p))
    p.expect(">")
    return types.make("target", extTypeName=name, typeParams=tuple(held) or None, intParams=tuple(numbers) or None)


_PARSERS = {
    "llvm.ptr": _pointer,
    "llvm.array": _array,
    "llvm.func": _function,
    "llvm.struct": _struct,
    "llvm.target": _target,
}


def _by_mnemonic(p: LiteralParser, head: Head) -> Type:
    if head.name in _PARSERS:
        return _PARSERS[head.name](p, head)
    if head.name not in _PLAIN:
        p.fail(f"unknown LLVM type: '{head.name.removeprefix('llvm.')[:60]}'", head.start, code="unknown-type")
    return _PLAIN[head.name]


hooks.parser("!llvm", *(f"!{name}" for name in _PARSERS))(_by_mnemonic)


def _short(p: LiteralPrinter, type_: Type) -> str:
    return p.type(type_).removeprefix("!llvm.")


def _list(p: LiteralPrinter, items: tuple[Type, ...]) -> str:
    return p.joined(items, lambda item: _short(p, item))


@hooks.printer("!llvm.ptr")
def _print_pointer(p: LiteralPrinter, type_: DialectType) -> str:
    return "" if type_ is types.PTR else f"<{types.address_space(type_)}>"


@hooks.printer("!llvm.array")
def _print_array(p: LiteralPrinter, type_: DialectType) -> str:
    return f"<{types.count(type_)} x {_short(p, types.element(type_))}>"


@hooks.printer("!llvm.func")
def _print_function(p: LiteralPrinter, type_: DialectType) -> str:
    inputs = filter(None, [_list(p, types.inputs(type_)), "..." * types.is_variadic(type_)])
    return f"<{_short(p, types.result(type_))} ({', '.join(inputs)})>"


@hooks.printer("!llvm.struct")
def _print_struct(p: LiteralPrinter, type_: DialectType) -> str:
    name = type_.get("name")
    body = f"{'packed ' * types.is_packed(type_)}({_list(p, types.members(type_))})"
    return f"<{'' if name is None else f'{p.string(name)}, '}{'opaque' if type_.get('opaque') else body}>"


@hooks.printer("!llvm.target")
def _print_target(p: LiteralPrinter, type_: DialectType) -> str:
    held, numbers = _list(p, type_.get("typeParams", ())), p.joined(type_.get("intParams", ()), str)
    return f"<{', '.join(filter(None, [p.string(type_.get('extTypeName')), held, numbers]))}>"
