"""The C++ syntax of spirv.module and of the ops directly in it."""

from mlir_lsp.dialects.shared import functions, structured
from mlir_lsp.dialects.shared.accessors import held_type, items
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.printing import no_other_attributes
from mlir_lsp.dialects.spirv import words
from mlir_lsp.dialects.spirv.syntax import parse_decorations, pointer_type, quoted_flags
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32, FunctionType
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_MODELS = ("addressing_model", "memory_model")


def _reference(p: OpParser) -> Attribute:
    return SymbolRefAttr((p.symbol_name(),))


def _name(p: Printer, op: Operation) -> str:
    return "" if op.symbol_name is None else f" {p.symbol(op.symbol_name)}"


@parses("spirv.module")
def _parse_module(p: OpParser, draft: Draft) -> None:
    if p.at("@"):
        p.symbol_definition()
    for kind in _MODELS:
        draft.attributes[kind] = words.read_attribute(p, kind)
    if p.accept_keyword("requires"):
        draft.attributes["vce_triple"] = p.attribute()
    p.attr_dict_with_keyword()
    draft.regions.append(structured.parse_block(p))


@prints("spirv.module")
def _print_module(p: Printer, op: Operation) -> None:
    p.write(_name(p, op), *(f" {case_of(op, kind)}" for kind in _MODELS))
    if triple := op.attributes.get("vce_triple"):
        p.write(" requires ", p.attribute(triple))
    p.attr_dict(op, op.definition.attributes, keyword=True)
    p.space()
    p.region(op.regions[0])


@parses("spirv.func", "spirv.ARM.Graph")
def _parse_function(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    signature = functions.parse_signature(p, draft)
    draft.attributes["function_type"] = TypeAttr(FunctionType(signature.inputs, signature.results))
    if draft.definition.name == "spirv.func":
        draft.attributes["function_control"] = words.read_attribute(p, "function_control", quoted=True)
    p.attr_dict_with_keyword()
    draft.regions.append(p.optional_region(signature.arguments))


@prints("spirv.func", "spirv.ARM.Graph")
def _print_function(p: Printer, op: Operation) -> None:
    functions.print_name_and_signature(p, op)
    if op.name == "spirv.func":
        p.write(" ", quoted_flags(op, "function_control"))
    p.attr_dict(op, ("sym_name", "function_type", "arg_attrs", "res_attrs", "function_control"), keyword=True)
    functions.print_body(p, op.regions[0])


@parses("spirv.GlobalVariable")
def _parse_global(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    p.attribute_clause("initializer", lambda: _reference(p))
    parse_decorations(p, draft)
    draft.attributes["type"] = TypeAttr(pointer_type(p))


@prints("spirv.GlobalVariable")
def _print_global(p: Printer, op: Operation) -> None:
    p.write(_name(p, op))
    shown = ["sym_name", "type", "initializer"]
    p.attribute_clause(op, "initializer")
    if "descriptor_set" in op.attributes and "binding" in op.attributes:
        shown += ["descriptor_set", "binding"]
        p.write(" bind(", ", ".join(p.attribute(op.attributes[n]).removesuffix(" : i32") for n in shown[-2:]), ")")
    p.attr_dict(op, shown)
    p.write(" : ", p.type(held_type(op)))


@parses("spirv.EntryPoint", "spirv.ARM.GraphEntryPoint")
def _parse_entry_point(p: OpParser, draft: Draft) -> None:
    if draft.definition.name == "spirv.EntryPoint":
        draft.attributes["execution_model"] = words.read_attribute(p, "execution_model", quoted=True)
    draft.attributes["fn"] = _reference(p)
    draft.attributes["interface"] = ArrayAttr(tuple(p.separated(lambda: _reference(p))) if p.accept(",") else ())


@prints("spirv.EntryPoint", "spirv.ARM.GraphEntryPoint")
def _print_entry_point(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(f' "{case_of(op, "execution_model")}" ' if op.name == "spirv.EntryPoint" else " ")
    p.write(", ".join(map(p.attribute, [op.attributes["fn"], *items(op, "interface")])))


@parses("spirv.ExecutionMode")
def _parse_execution_mode(p: OpParser, draft: Draft) -> None:
    draft.attributes["fn"] = p.attribute()
    draft.attributes["execution_mode"] = words.read_attribute(p, "execution_mode", quoted=True)
    draft.attributes["values"] = ArrayAttr(tuple(p.separated(lambda: p.attribute(I32))) if p.accept(",") else ())


@prints("spirv.ExecutionMode")
def _print_execution_mode(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(" ", p.attribute(op.attributes["fn"]), f' "{case_of(op, "execution_mode")}"')
    p.write(*(f", {item.value}" for item in items(op, "values")))


@parses("spirv.SpecConstant")
def _parse_spec_constant(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    p.attribute_clause("spec_id", p.attribute)
    p.expect("=")
    draft.attributes["default_value"] = p.attribute()


@prints("spirv.SpecConstant")
def _print_spec_constant(p: Printer, op: Operation) -> None:
    no_other_attributes(op, "spec_id")
    p.write(_name(p, op))
    p.attribute_clause(op, "spec_id")
    p.write(" = ", p.attribute(op.attributes["default_value"]))


@parses("spirv.SpecConstantComposite", "spirv.EXT.SpecConstantCompositeReplicate")
def _parse_spec_composite(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    p.expect("(")
    if "constituent" in draft.definition.attributes:
        draft.attributes["constituent"] = _reference(p)
    else:
        draft.attributes["constituents"] = ArrayAttr(tuple(p.separated(lambda: _reference(p))))
    p.expect(")")
    draft.attributes["type"] = TypeAttr(p.colon_type())


@prints("spirv.SpecConstantComposite", "spirv.EXT.SpecConstantCompositeReplicate")
def _print_spec_composite(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    constituents = items(op, "constituents") or [op.attributes["constituent"]]
    p.write(_name(p, op), " (", ", ".join(map(p.attribute, constituents)), ") : ", p.type(held_type(op)))
