"""Rules for modules, functions, global variables and specialization constants."""

from typing import Any

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.demands import (
    Demands,
    demands,
    equal,
    first_unmet,
    held_type,
    integer,
    is_a,
    items,
    lacks,
    named,
    part,
)
from mlir_lsp.dialects.spirv import types, words
from mlir_lsp.dialects.spirv.memory import is_physical
from mlir_lsp.ir.attributes import DictionaryAttr, FloatAttr, IntegerAttr, SymbolRefAttr, type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import UNKNOWN, OpaqueType, Type
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

_SPEC_CONSTANTS = named("spirv", "SpecConstant SpecConstantComposite EXT.SpecConstantCompositeReplicate")
_MODULE_LEVEL = [*_SPEC_CONSTANTS, *named("spirv", "func GlobalVariable EntryPoint ExecutionMode")]


@context_rule(*_MODULE_LEVEL, code="wrong-parent")
def _in_module(op: Operation, context: Context) -> Finding:
    parent = context.parent()
    if parent and lacks(parent, "SymbolTable"):
        return f"must appear in a module-like op's block, not in '{parent.name}'"
    return None


@demands("spirv", "module")
def _module(op: Operation) -> Demands:
    entry_points = set()
    for inner in op.body.ops if op.regions[0].blocks else ():
        if inner.is_read:
            yield inner.definition.dialect == "spirv", f"can only contain spirv.* ops, not '{inner.name}'"
            if inner.name == "spirv.EntryPoint":
                key = inner.attributes.get("fn"), inner.attributes.get("execution_model")
                yield key not in entry_points, f"has a duplicate entry point for {key[0]}"
                entry_points.add(key)


@demands("spirv", "func")
def _function(op: Operation) -> Demands:
    signature = functions.function_type(op)
    assert signature is not None
    yield len(signature.results) < 2, "cannot have more than one result"
    extras = items(op, "arg_attrs") or [DictionaryAttr(())] * len(signature.inputs)
    for type_, extra in zip(signature.inputs, extras, strict=False):
        pointee = part(type_, "pointeeType")
        if is_a(pointee, "spirv.ptr"):
            needs, wanted = is_physical(pointee), ("AliasedPointer", "RestrictPointer")
        else:
            target = types.member(pointee) if is_a(pointee, "spirv.array") else type_
            needs, wanted = is_physical(target), ("Aliased", "Restrict")
        decorations = [words.attribute("decoration", word) for word in wanted]
        message = f"with physical buffer pointer must be decorated either '{wanted[0]}' or '{wanted[1]}'"
        yield not needs or extra.get("spirv.decoration") in decorations, message


@context_rule("spirv.func")
def _external_function(op: Operation, context: Context) -> Finding:
    parent = context.parent()
    if parent and parent.name == "spirv.module" and not op.regions[0].blocks:
        linkage = op.attributes.get("linkage_attributes")
        if linkage is None or words.spelled(part(linkage, "linkage_type")) not in ([], ["Import"]):
            return "has no body, so in a 'spirv.module' it needs 'Import' linkage_attributes"
    return None


@context_rule("spirv.EntryPoint")
def _entry_point(op: Operation, context: Context) -> Finding:
    parent = context.parent()
    if parent is None or parent.name != "spirv.module":
        return None
    found = functions.find_symbol(op, context, "fn", "spirv.func", noun="function")
    return None if isinstance(found, Operation) else found


@context_rule("spirv.FunctionCall")
def _call(op: Operation, context: Context) -> Finding:
    return functions.check_call(op, context, "spirv.func")


@demands("spirv", "GlobalVariable")
def _global(op: Operation) -> Demands:
    storage = part(held_type(op), "storage")
    yield storage not in ("Generic", "Function"), f"storage class cannot be '{storage}'"


@context_rule("spirv.GlobalVariable")
def _initializer(op: Operation, context: Context) -> Finding:
    if "initializer" not in op.attributes:
        return None
    found = functions.find_symbol(op, context, "initializer", *_SPEC_CONSTANTS, op.name, noun="initializer")
    return None if isinstance(found, Operation) else found


def _symbol_type(op: Operation) -> Type:
    return (type_of(op.attributes["default_value"]) or UNKNOWN) if op.name == "spirv.SpecConstant" else held_type(op)


@context_rule("spirv.mlir.addressof", "spirv.mlir.referenceof", code="signature-mismatch")
def _reference(op: Operation, context: Context) -> Finding:
    if op.name == "spirv.mlir.addressof":
        found = functions.find_symbol(op, context, "variable", "spirv.GlobalVariable", noun="spirv.GlobalVariable")
    else:
        found = functions.find_symbol(op, context, "spec_const", *_SPEC_CONSTANTS, noun="specialization constant")
    return equal("result", op.result.type, _symbol_type(found))[1] or None if isinstance(found, Operation) else found


@demands("spirv", "SpecConstant")
def _spec_constant(op: Operation) -> Demands:
    yield (integer(op, "spec_id") or 0) >= 0, "SpecId cannot be negative"
    value = op.attributes["default_value"]
    if isinstance(value, IntegerAttr | FloatAttr):
        yield types.is_scalar(value.type), f"default value bitwidth disallowed: '{value.type}'"
    else:
        yield type_of(value) is UNKNOWN, "default value can only be a bool, integer, or float scalar"


@context_rule(*_SPEC_CONSTANTS[1:])
def _spec_composite(op: Operation, context: Context) -> Finding:
    composite = held_type(op)
    return None if composite is UNKNOWN or isinstance(composite, OpaqueType) else first_unmet(_members(op, context))


def _members(op: Operation, context: Context) -> Demands:
    composite = held_type(op)
    yield types.is_composite(composite), f"result type must be a composite type, but provided '{composite}'"
    references: Any = [op.attributes["constituent"]] if "constituent" in op.attributes else items(op, "constituents")
    if op.name == "spirv.SpecConstantComposite":
        count = types.member_count(composite)
        yield not is_a(composite, "spirv.coopmatrix"), f"has the unsupported composite type '{composite}'"
        yield count in (None, len(references)), f"needs {count} constituents, but has {len(references)}"
    for index, reference in enumerate(references if types.member_count(composite) != 0 else ()):
        if isinstance(reference, SymbolRefAttr):
            found = context.lookup(reference)
            yield not found.missing, f"constituent '{reference}' not found"
            if found.op and found.op.name == "spirv.SpecConstant":
                yield equal(f"constituent #{index}", _symbol_type(found.op), types.member(composite, index))
