"""The ml_program dialect."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.accessors import held_type
from mlir_lsp.dialects.shared.expectations import has_readable_types
from mlir_lsp.ir.attributes import Attribute, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type, may_be_equal
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

functions.add_syntax("ml_program.func", "ml_program.subgraph")
context_rule("ml_program.return", "ml_program.output")(functions.check_return)


@parses_directive("ml_program.SymbolVisibility")
def _parse_visibility(p: OpParser) -> Attribute:
    return StringAttr(p.optional_keyword(functions.VISIBILITIES) or p.expected("'public', 'private' or 'nested'"))


@prints_directive("ml_program.SymbolVisibility")
def _print_visibility(p: Printer, op: Operation, visibility: StringAttr | None) -> None:
    p.write(visibility.value if visibility else "public")


@parses_directive("ml_program.TypedInitialValue")
def _parse_initial_value(p: OpParser) -> tuple[Attribute, Attribute | None]:
    value = p.enclosed("()", p.attribute) if p.at("(") else None
    return TypeAttr(p.colon_type()), value


@prints_directive("ml_program.TypedInitialValue")
def _print_initial_value(p: Printer, op: Operation, type_: TypeAttr, value: Attribute | None) -> None:
    p.write(f"({p.attribute(value)}) " if value else "", ": ", p.type(type_.value))


@parses_directive("ml_program.TokenOrdering")
def _parse_ordering(p: OpParser) -> tuple[list[Use], Type]:
    p.expect_keyword("ordering")
    p.expect("(")
    consumed = p.operands("()") if p.at("(") else p.operands()
    p.expect("->")
    produced = p.type()
    p.expect(")")
    return consumed, produced


@prints_directive("ml_program.TokenOrdering")
def _print_ordering(p: Printer, op: Operation, consumed: Sequence[Value], produced: Type) -> None:
    p.write(f"ordering({p.values(consumed) or '()'} -> {p.type(produced)})")


@rule("ml_program.global", when=has_readable_types)
def _global(op: Operation) -> Findings:
    yield require(op.attributes.keys() & {"is_mutable", "value"}, "immutable global must have an initial value")


_LOADS = [f"ml_program.global_load{suffix}" for suffix in ("", "_const", "_graph")]
_STORES = [f"ml_program.global_store{suffix}" for suffix in ("", "_graph")]


@context_rule(*_LOADS, *_STORES)
def _access(op: Operation, context: Context) -> Findings:
    held = context.lookup(op.attribute("global", SymbolRefAttr)).op
    if held is None or held.name != "ml_program.global":
        # MLIR also looks in the symbol tables further out.
        if (nearest := context.enclosing("SymbolTable").op) and nearest.parent_op is None:
            yield from functions.find_symbol(op, context, "global", "ml_program.global", noun="global")
        return
    is_mutable, moved = "is_mutable" in held.attributes, (op.operands if op.name in _STORES else op.results)[0].type
    if op.name in _STORES and not is_mutable:
        yield "cannot store to an immutable global"
    if op.name.endswith("_const") and is_mutable:
        yield "cannot load as const from a mutable global"
    if not may_be_equal(moved, held_type(held)):
        yield f"moves '{moved}', but the global is '{held_type(held)}'"
