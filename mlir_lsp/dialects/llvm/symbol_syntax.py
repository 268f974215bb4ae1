"""The syntax of functions, globals and aliases."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_compatible
from mlir_lsp.dialects.llvm.keywords import linkage_of, parse_keywords, print_keywords
from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir.attributes import Attribute, DialectAttr, IntegerAttr, StringAttr, TypeAttr, wrap_integer
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.types import I8, I32, DialectType, Type
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_FUNCTION_KEYWORDS = ("linkage", "visibility_", "unnamed_addr", "CConv")
_IN_EVERY_HEADER = ("sym_name", "linkage", "visibility_", "unnamed_addr")
_IN_FUNCTION_HEADER = (*_IN_EVERY_HEADER, "CConv", "function_type", "arg_attrs", "res_attrs", "comdat", "vscale_range")
_IN_ALIAS_HEADER = (*_IN_EVERY_HEADER, "thread_local_", "alias_type")
_IN_GLOBAL_HEADER = (*_IN_EVERY_HEADER, "thread_local_", "constant", "value", "comdat", "global_type")


def function_type(op: Operation) -> DialectType | None:
    """Returns the type of an llvm.func or an ifunc, or None if it could not be read."""
    held = op.attributes.get("function_type") or op.attributes.get("i_func_type")
    return held.value if isinstance(held, TypeAttr) and types.is_function(held.value) else None


def string_type(text: StringAttr) -> Type:
    return types.array(len(text.value.encode(errors="surrogateescape")), I8)


@parses("llvm.func")
def _parse_function(p: OpParser, draft: Draft) -> None:
    parse_keywords(p, *_FUNCTION_KEYWORDS)
    start = p.pos
    p.symbol_definition()
    name_end = p.end
    signature = functions.parse_signature(p, draft, allow_variadic=True)
    if problem := _signature_problem(signature):
        p.fail(f"failed to construct function type: {problem}", start, name_end, "invalid-type")
    result = signature.results[0] if signature.results else types.VOID
    draft.attributes["function_type"] = TypeAttr(types.function(result, signature.inputs, signature.is_variadic))
    if p.accept_keyword("vscale_range"):
        start = p.pos
        bounds = p.delimited("()", lambda: IntegerAttr(wrap_integer(p.integer(), I32), I32))
        if len(bounds) != 2:
            p.fail("expected a minimum and a maximum", start)
        named = tuple(zip(("minRange", "maxRange"), bounds, strict=True))
        draft.attributes["vscale_range"] = DialectAttr("llvm.vscale_range", named)
    p.attribute_clause("comdat", p.attribute)
    p.attr_dict_with_keyword()
    draft.regions.append(p.optional_region(signature.arguments))


def _signature_problem(signature: functions.Signature) -> str | None:
    if len(signature.results) > 1:
        return "expected zero or one function result; put several in an !llvm.struct"
    for role, stated in (("arguments", signature.inputs), ("results", signature.results)):
        for type_ in stated:
            if not is_compatible(type_):
                return f"expected LLVM type for function {role}, but got '{type_}'"
    return None


@prints("llvm.func")
def _print_function(p: Printer, op: Operation) -> None:
    type_ = function_type(op)
    assert type_ is not None
    print_keywords(p, op, *_FUNCTION_KEYWORDS)
    p.write(" ", p.symbol(op.symbol_name or ""))
    functions.print_signature(p, op, types.inputs(type_), types.signature(type_).results, types.is_variadic(type_))
    if scale := op.optional_attribute("vscale_range", DialectAttr):
        p.write(f" vscale_range({scale.get('minRange').value}, {scale.get('maxRange').value})")
    p.attribute_clause(op, "comdat")
    p.attr_dict(op, _IN_FUNCTION_HEADER, keyword=True)
    functions.print_body(p, op.regions[0])


def _parse_global_keywords(p: OpParser) -> None:
    parse_keywords(p, "linkage", "visibility_")
    p.unit_keyword("thread_local", "thread_local_")
    parse_keywords(p, "unnamed_addr")


def _print_global_keywords(p: Printer, op: Operation) -> None:
    p.write(" ", linkage_of(op))
    print_keywords(p, op, "visibility_")
    p.write(" thread_local" * ("thread_local_" in op.attributes))
    print_keywords(p, op, "unnamed_addr")


@parses("llvm.mlir.global")
def _parse_global(p: OpParser, draft: Draft) -> None:
    _parse_global_keywords(p)
    p.unit_keyword("constant")
    p.symbol_definition()
    p.expect("(")
    value = None
    if not p.at(")"):
        value = draft.attributes["value"] = p.attribute()
    p.expect(")")
    p.attribute_clause("comdat", p.attribute)
    p.attr_dict()
    if p.accept(":"):
        draft.attributes["global_type"] = TypeAttr(p.type())
        draft.regions.append(p.optional_region())
    elif isinstance(value, StringAttr):
        draft.attributes["global_type"] = TypeAttr(string_type(value))
        draft.regions.append(Region())
    else:
        p.fail_op("needs ': type': type can only be omitted for string globals")


@prints("llvm.mlir.global")
def _print_global(p: Printer, op: Operation) -> None:
    _print_global_keywords(p, op)
    value = op.attributes.get("value")
    p.write(" constant" * ("constant" in op.attributes), " ", p.symbol(op.symbol_name or ""))
    p.write("(", p.attribute(value) if value else "", ")")
    p.attribute_clause(op, "comdat")
    p.attr_dict(op, _IN_GLOBAL_HEADER)
    if not isinstance(value, StringAttr):
        p.write(" : ", p.attribute(op.attributes["global_type"]))
        functions.print_body(p, op.regions[0])


@parses("llvm.mlir.alias")
def _parse_alias(p: OpParser, draft: Draft) -> None:
    _parse_global_keywords(p)
    p.symbol_definition()
    p.attr_dict()
    draft.attributes["alias_type"] = TypeAttr(p.colon_type())
    draft.regions.append(p.region())


@prints("llvm.mlir.alias")
def _print_alias(p: Printer, op: Operation) -> None:
    _print_global_keywords(p, op)
    p.write(" ", p.symbol(op.symbol_name or ""))
    p.attr_dict(op, _IN_ALIAS_HEADER)
    p.write(" : ", p.attribute(op.attributes["alias_type"]))
    functions.print_body(p, op.regions[0])


@parses_directive("llvm.LLVMLinkage")
def _parse_linkage(p: OpParser) -> Attribute:
    cases = enum_cases("llvm.linkage")
    return cases[p.optional_keyword(cases) or "external"]


@prints_directive("llvm.LLVMLinkage")
def _print_linkage(p: Printer, op: Operation, linkage: Attribute) -> None:
    p.write(linkage_of(op))
