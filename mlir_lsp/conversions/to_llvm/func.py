"""Functions and calls. A memref is passed as the scalars of its descriptor, and several results as one struct."""

from collections.abc import Sequence
from itertools import islice

from mlir_lsp.conversions.to_llvm.descriptors import descriptor_words, pack, pack_unranked, unpack
from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers
from mlir_lsp.conversions.to_llvm.types import (
    field_positions,
    field_types,
    lowered_signature,
    lowered_type,
    packed_results,
)
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.destinations import MEMREFS
from mlir_lsp.dialects.shared.enums import enum_cases
from mlir_lsp.ir.attributes import TRUE, ArrayAttr, Attribute, DialectAttr, DictionaryAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I64, FunctionType, MemRefType, Type, UnrankedMemRefType
from mlir_lsp.rewrite.patterns import NoMatch

C_INTERFACE = "_mlir_ciface_"

_FIELD_NAMES = ("allocated", "aligned", "offset", "size", "stride")


@lowers("func.func")
def _function(b: Lowering, op: Operation) -> None:
    signature = op.attribute("function_type", TypeAttr).value
    name = op.symbol_name or ""
    assert isinstance(signature, FunctionType)
    type_ = lowered_signature(signature, op.attributes.get("func.varargs") is TRUE)
    has_interface = "llvm.emit_c_interface" in op.attributes
    if has_interface and b.find_symbol(C_INTERFACE + name) and op.regions[0].blocks:
        raise NoMatch(f"the name of its C interface, @{C_INTERFACE}{name}, is taken")
    if has_interface and llvm.is_variadic(type_):
        raise NoMatch("a variadic function cannot have a C interface")
    shared = _function_attributes(b, op)
    attributes = {**shared, **_parameter_attributes(op, signature), "function_type": TypeAttr(type_)}
    function = b.define("func", name, b.take_region(op), **attributes)
    if function.regions[0].blocks:
        _convert_arguments(b, function.body)
        if has_interface:
            _export(b.at(op), name, signature, shared)
    elif has_interface:
        _import(b, function, signature, shared)


def _function_attributes(b: Lowering, op: Operation) -> dict[str, Attribute]:
    attributes = b.carried_attributes(op, "llvm.func")
    attributes |= {name: op.attributes[name] for name in ("sym_visibility", "no_inline") if name in op.attributes}
    attributes.pop("func.varargs", None)
    if isinstance(attributes.get("llvm.linkage"), DialectAttr):
        attributes["linkage"] = attributes.pop("llvm.linkage")
    return attributes


def _parameter_attributes(op: Operation, signature: FunctionType) -> dict[str, Attribute]:
    found: dict[str, Attribute] = {}
    if stated := op.optional_attribute("arg_attrs", ArrayAttr):
        # The attributes of a memref do not hold for each of its fields.
        items = [
            DictionaryAttr(()) if isinstance(type_, MEMREFS) else item
            for type_, item in zip(signature.inputs, stated.items, strict=True)
            for _ in field_positions(type_)
        ]
        found["arg_attrs"] = ArrayAttr(tuple(items))
    if "res_attrs" in op.attributes and len(signature.results) == 1 and not isinstance(signature.results[0], MEMREFS):
        found["res_attrs"] = op.attributes["res_attrs"]
    return found


def _convert_arguments(b: Lowering, entry: Block) -> None:
    def packed(argument: Value, fields: Sequence[Value]) -> Value:
        if isinstance(argument.type, MemRefType) and argument.name and not argument.name[1].isdigit():
            for field, (part, *axis) in zip(fields, field_positions(argument.type), strict=True):
                field.name = f"{argument.name}_{_FIELD_NAMES[part]}{axis[0] if axis else ''}"
        return pack(b, argument.type, fields)

    b.convert_signature(entry, [field_types(type_) for type_ in entry.argument_types], packed)


def _interface_type(signature: FunctionType) -> tuple[Type, list[Type], bool]:
    """The result and inputs of the C interface, and whether the first input is where the results go."""
    result = packed_results(signature.results)
    inputs = [llvm.PTR if isinstance(type_, MEMREFS) else lowered_type(type_) for type_ in signature.inputs]
    return (llvm.VOID, [llvm.PTR, *inputs], True) if llvm.is_struct(result) else (result, inputs, False)


def _export(b: Lowering, name: str, signature: FunctionType, attributes: dict[str, Attribute]) -> None:
    """Builds a wrapper that C can call, with a pointer to each descriptor."""
    result, inputs, is_indirect = _interface_type(signature)
    entry = Block(inputs)
    type_ = TypeAttr(llvm.function(result, inputs))
    b.define("func", C_INTERFACE + name, Region([entry]), **attributes, function_type=type_)
    b.at_end(entry)
    arguments: list[Value] = []
    for taken, value in zip(signature.inputs, entry.arguments[is_indirect:], strict=True):
        arguments += unpack(b, taken, b.load(value, lowered_type(taken))) if isinstance(taken, MEMREFS) else [value]
    results = b.call(name, arguments, packed_results(signature.results))
    if is_indirect:
        b.store(results[0], entry.arguments[0])
    b.emit("return", () if is_indirect else results)


def _import(b: Lowering, function: Operation, signature: FunctionType, attributes: dict[str, Attribute]) -> None:
    """Gives a declaration a body that calls its C interface."""
    result, inputs, is_indirect = _interface_type(signature)
    name = f"{C_INTERFACE}{function.symbol_name}"
    returned = packed_results(signature.results)
    if b.find_symbol(name) is None:
        declared = {key: value for key, value in attributes.items() if key != "linkage"}
        b.define("func", name, Region(), **declared, function_type=TypeAttr(llvm.function(result, inputs)))
    b.set_attributes(function, {"linkage": enum_cases("llvm.linkage")["private"]})
    entry = b.new_entry_block(function.regions[0], llvm.inputs(lowered_signature(signature)))
    b.at_end(entry)
    arguments = [b.stack_slot(returned)] if is_indirect else []
    remaining = iter(entry.arguments)
    for taken in signature.inputs:
        value = pack(b, taken, list(islice(remaining, len(field_positions(taken)))))
        arguments.append(b.spill(value) if isinstance(taken, MEMREFS) else value)
    results = b.call(name, arguments, result)
    b.emit("return", [b.load(arguments[0], returned)] if is_indirect else results)


def _moved_descriptor(b: Lowering, unranked: Value, to_heap: bool) -> Value:
    """Copies an unranked descriptor. It lives on the stack, so it is returned on the heap, and the caller frees it."""
    rank = b.extract(unranked, 0)
    source = b.extract(unranked, 1)
    words = descriptor_words(b, rank)
    size = b.operand(b.size_of(I64, words))
    target = b.call_external("malloc", [size], llvm.PTR)[0] if to_heap else b.stack_slot(I64, words)
    b.copy_bytes(target, source, size)
    if not to_heap:
        b.call_external("free", [source])
    return pack_unranked(b, rank, target)


def _moved_results(b: Lowering, values: Sequence[Value], types: Sequence[Type], to_heap: bool) -> list[Value]:
    pairs = zip(values, types, strict=True)
    return [_moved_descriptor(b, v, to_heap) if isinstance(type_, UnrankedMemRefType) else v for v, type_ in pairs]


@lowers("func.return")
def _return(b: Lowering, op: Operation) -> None:
    if not op.parent_op or op.parent_op.name != "llvm.func":
        raise NoMatch("its function could not be converted")
    values = _moved_results(b, b.operands(op), op.operand_types, to_heap=True)
    if len(values) > 1:
        values = [b.aggregate(packed_results(op.operand_types), {(n,): value for n, value in enumerate(values)})]
    b.emit("return", values)


@lowers("func.call", "func.call_indirect")
def _call(b: Lowering, op: Operation) -> Sequence[Value]:
    result = packed_results(op.result_types)
    is_direct = op.name == "func.call"
    lowered = b.operands(op)
    attributes = b.carried_attributes(op, "llvm.call")
    callee = op.attribute("callee", SymbolRefAttr).path[0] if is_direct else lowered.pop(0)
    function = b.find_symbol(callee) if isinstance(callee, str) else None
    if function and function.name != "llvm.func":
        raise NoMatch(f"@{callee} could not be converted")
    stated = function and function.attribute("function_type", TypeAttr)
    if stated and llvm.is_function(stated.value) and llvm.is_variadic(stated.value):
        attributes["var_callee_type"] = stated
    types = op.operand_types[not is_direct :]
    arguments = [field for type_, value in zip(types, lowered, strict=True) for field in unpack(b, type_, value)]
    values = b.call(callee, arguments, result, attributes)
    if len(op.results) > 1:
        values = [b.extract(values[0], n) for n in range(len(op.results))]
    return _moved_results(b, values, op.result_types, to_heap=False)


@lowers("func.constant")
def _function_address(b: Lowering, op: Operation) -> Value:
    name = op.attribute("value", SymbolRefAttr).path[0]
    function = b.find_symbol(name)
    if function and function.name != "llvm.func":
        raise NoMatch(f"@{name} could not be converted")
    return b.address_of(name)
