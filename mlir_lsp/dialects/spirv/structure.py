"""Rules for modules, functions, global variables and specialization constants."""

from typing import Any

from mlir_lsp.dialects.shared.accessors import held_type, integer, is_a, items, lacks, named, ops_in, part
from mlir_lsp.dialects.shared.enums import enum_case, enum_cases
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.shared.functions import add_call_rule, find_symbol, function_type
from mlir_lsp.dialects.spirv import types
from mlir_lsp.dialects.spirv.memory import is_physical
from mlir_lsp.ir.attributes import DictionaryAttr, FloatAttr, IntegerAttr, SymbolRefAttr, type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import UNKNOWN, OpaqueType, Type
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

_SPEC_CONSTANTS = named("spirv", "SpecConstant SpecConstantComposite EXT.SpecConstantCompositeReplicate")
_MODULE_LEVEL = [*_SPEC_CONSTANTS, *named("spirv", "func GlobalVariable EntryPoint ExecutionMode")]

add_call_rule("spirv.FunctionCall", "spirv.func")


@context_rule(*_MODULE_LEVEL, code="wrong-parent")
def _in_module(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent and lacks(parent, "SymbolTable"):
        yield f"must appear in a module-like op's block, not in '{parent.name}'"


@rule("spirv.module", when=has_readable_types)
def _module(op: Operation) -> Findings:
    entry_points = set()
    for inner in ops_in(op.regions[0]):
        if inner.is_read:
            yield require(inner.definition.dialect == "spirv", f"can only contain spirv.* ops, not '{inner.name}'")
            if inner.name == "spirv.EntryPoint":
                key = inner.attributes.get("fn"), inner.attributes.get("execution_model")
                yield require(key not in entry_points, f"has a duplicate entry point for {key[0]}")
                entry_points.add(key)


@rule("spirv.func", when=has_readable_types)
def _function(op: Operation) -> Findings:
    signature = function_type(op)
    assert signature is not None
    yield require(len(signature.results) < 2, "cannot have more than one result")
    extras = items(op, "arg_attrs") or [DictionaryAttr(())] * len(signature.inputs)
    for type_, extra in zip(signature.inputs, extras, strict=False):
        pointee = part(type_, "pointeeType")
        if is_a(pointee, "spirv.ptr"):
            needs, wanted = is_physical(pointee), ("AliasedPointer", "RestrictPointer")
        else:
            target = types.member(pointee) if is_a(pointee, "spirv.array") else type_
            needs, wanted = is_physical(target), ("Aliased", "Restrict")
        decorations = [enum_cases("spirv.decoration")[word] for word in wanted]
        message = f"with physical buffer pointer must be decorated either '{wanted[0]}' or '{wanted[1]}'"
        yield require(not needs or extra.get("spirv.decoration") in decorations, message)


@context_rule("spirv.func")
def _external_function(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent and parent.name == "spirv.module" and not op.regions[0].blocks:
        linkage = op.attributes.get("linkage_attributes")
        if linkage is None or enum_case(part(linkage, "linkage_type"), "spirv.linkage_type") not in (None, "Import"):
            yield "has no body, so in a 'spirv.module' it needs 'Import' linkage_attributes"


@context_rule("spirv.EntryPoint")
def _entry_point(op: Operation, context: Context) -> Findings:
    if (parent := context.parent()) and parent.name == "spirv.module":
        yield from find_symbol(op, context, "fn", "spirv.func", noun="function")


@rule("spirv.GlobalVariable", when=has_readable_types)
def _global(op: Operation) -> Findings:
    storage = part(held_type(op), "storage")
    yield require(storage not in ("Generic", "Function"), f"storage class cannot be '{storage}'")


@context_rule("spirv.GlobalVariable")
def _initializer(op: Operation, context: Context) -> Findings:
    yield from find_symbol(op, context, "initializer", *_SPEC_CONSTANTS, op.name, noun="initializer")


def _symbol_type(op: Operation) -> Type:
    return (type_of(op.attributes["default_value"]) or UNKNOWN) if op.name == "spirv.SpecConstant" else held_type(op)


@context_rule("spirv.mlir.addressof", "spirv.mlir.referenceof", code="signature-mismatch")
def _reference(op: Operation, context: Context) -> Findings:
    if op.name == "spirv.mlir.addressof":
        found = yield from find_symbol(op, context, "variable", "spirv.GlobalVariable", noun="spirv.GlobalVariable")
    else:
        found = yield from find_symbol(op, context, "spec_const", *_SPEC_CONSTANTS, noun="specialization constant")
    if found:
        yield equal("result", op.result.type, _symbol_type(found))


@rule("spirv.SpecConstant", when=has_readable_types)
def _spec_constant(op: Operation) -> Findings:
    yield require((integer(op, "spec_id") or 0) >= 0, "SpecId cannot be negative")
    value = op.attributes["default_value"]
    if isinstance(value, IntegerAttr | FloatAttr):
        yield require(types.is_scalar(value.type), f"default value bitwidth disallowed: '{value.type}'")
    else:
        yield require(type_of(value) is UNKNOWN, "default value can only be a bool, integer, or float scalar")


@context_rule(*_SPEC_CONSTANTS[1:])
def _spec_composite(op: Operation, context: Context) -> Findings:
    composite = held_type(op)
    if isinstance(composite, OpaqueType):
        return
    yield require(types.is_composite(composite), f"result type must be a composite type, but provided '{composite}'")
    references: Any = [op.attributes["constituent"]] if "constituent" in op.attributes else items(op, "constituents")
    if op.name == "spirv.SpecConstantComposite":
        count = types.member_count(composite)
        yield require(not is_a(composite, "spirv.coopmatrix"), f"has the unsupported composite type '{composite}'")
        yield require(count in (None, len(references)), f"needs {count} constituents, but has {len(references)}")
    for index, reference in enumerate(references if types.member_count(composite) != 0 else ()):
        if isinstance(reference, SymbolRefAttr):
            found = context.lookup(reference)
            yield require(not found.missing, f"constituent '{reference}' not found")
            if found.op and found.op.name == "spirv.SpecConstant":
                yield equal(f"constituent #{index}", _symbol_type(found.op), types.member(composite, index))
