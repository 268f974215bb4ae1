"""Translates a module: its functions, its globals, and what must run before and after the entry."""

import re

import mlir_lsp.execution.translation.intrinsics  # noqa: F401 - registers its instructions
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.execution.translation.body import CONSTANTS, Body, Translation, blaming
from mlir_lsp.execution.translation.instructions import INSTRUCTIONS, NOTE_VALUE, STOP_AT_FAULT
from mlir_lsp.execution.translation.spelling import (
    Untranslatable,
    constant_text,
    packed_bytes,
    quoted,
    symbol_text,
    type_text,
)
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    DenseResourceAttr,
    DictionaryAttr,
    IntegerAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import DialectType
from mlir_lsp.passes.to_llvm.enums import case_of

SET_UP, TEAR_DOWN = "mlir_lsp.set_up", "mlir_lsp.tear_down"

_FAULT_DECLARATIONS = f"""
declare void @{NOTE_VALUE}(i64) cold nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @{STOP_AT_FAULT}(i64) cold noreturn nounwind memory(inaccessiblemem: readwrite)"""
_PACKED_ALIGNMENT = 64
_STRUCTORS = {"llvm.mlir.global_ctors": "ctors", "llvm.mlir.global_dtors": "dtors"}


def function_type(function: Operation) -> DialectType:
    type_ = function.attribute("function_type", TypeAttr).value
    assert llvm.is_function(type_)
    return type_


def is_defined(symbol: Operation) -> bool:
    if symbol.name == "llvm.mlir.global" and case_of(symbol, "linkage", "external") not in ("external", "extern_weak"):
        return True
    return bool(symbol.regions[0].blocks) or "value" in symbol.attributes


def translate(module: Module, entry: str | None, marked: bool = False) -> Translation:
    """All but `entry` is internal, so LLVM may inline it and drop it. Without an entry, no function is."""
    unit, ops = Translation(is_marked=marked), module.op.body.ops
    _inline_resources(module)
    for op in ops:
        if op.name in ("llvm.func", "llvm.mlir.global") and (name := op.symbol_name) is not None:
            unit.symbols[name] = op
    pieces, set_up, tear_down = [], list[str](), list[str]()
    for op in ops:
        with blaming(op):
            if op.name == "llvm.func":
                pieces.append(_function(unit, op, "" if entry in (None, op.symbol_name) else "internal"))
            elif op.name == "llvm.mlir.global":
                pieces.append(_global(unit, op, set_up))
            elif op.name not in (*_STRUCTORS, "llvm.comdat", "llvm.module_flags"):
                raise Untranslatable("it has no translation to LLVM IR")
    for op in ops:
        if op.name in _STRUCTORS:
            calls = _structor_calls(op)
            set_up += calls if op.name.endswith("ctors") else []
            tear_down += calls[::-1] if op.name.endswith("dtors") else []
    for name, lines in ((SET_UP, set_up), (TEAR_DOWN, tear_down)):
        if lines:
            unit.hooks.add(name)
            pieces.append("\n".join([f"define void @{name}() {{", *lines, "ret void", "}"]))
    unit.text = "\n".join(pieces) + (_FAULT_DECLARATIONS if unit.fault_sites else "")
    return unit


def _name(op: Operation, suffix: str = "") -> str:
    return symbol_text(f"{op.symbol_name}{suffix}")


def _function(unit: Translation, op: Operation, linkage: str) -> str:
    type_, region = function_type(op), op.regions[0]
    head, dots = f"{type_text(llvm.result(type_))} {_name(op)}", ["..."] * llvm.is_variadic(type_)
    inputs = [f"{type_text(taken)} {_parameter_flags(op, index)}" for index, taken in enumerate(llvm.inputs(type_))]
    if not region.blocks:
        return f"declare {head}({', '.join(inputs + dots)})"
    body = Body(unit, region)
    inputs = [f"{taken} {body.name(value)}" for taken, value in zip(inputs, op.body.arguments, strict=True)]
    inlining = "noinline" if "no_inline" in op.attributes else "alwaysinline" * ("always_inline" in op.attributes)
    return f"define {linkage} {head}({', '.join(inputs + dots)}) {inlining} {{\n{body.text(INSTRUCTIONS)}\n}}"


def _parameter_flags(function: Operation, index: int) -> str:
    listed = function.optional_attribute("arg_attrs", ArrayAttr)
    stated = listed.items[index] if listed else None
    names = [name.removeprefix("llvm.") for name, _ in stated.entries] if isinstance(stated, DictionaryAttr) else []
    if "byval" in names:
        raise Untranslatable("arguments passed 'byval' are not supported")
    return " ".join(name for name in names if name in ("noalias", "signext", "zeroext"))


def _global(unit: Translation, op: Operation, set_up: list[str]) -> str:
    type_, value = op.attribute("global_type", TypeAttr).value, op.attributes.get("value")
    name, text, kind = _name(op), type_text(type_), "constant" if "constant" in op.attributes else "global"
    stated = op.optional_attribute("alignment", IntegerAttr)
    alignment = f", align {stated.value}" if stated else ""
    if not is_defined(op):
        return f"{name} = external {kind} {text}"
    if value and (data := packed_bytes(value, type_)) is not None:
        alignment = f", align {max(stated.value if stated else 0, _PACKED_ALIGNMENT)}"
        return f"{name} = internal {kind} [{len(data)} x i8] c{quoted(data)}{alignment}"
    if value or not op.regions[0].blocks:
        initial = constant_text(value, type_) if value else "zeroinitializer"
        return f"{name} = internal {kind} {text} {initial}{alignment}"
    first = op.body.ops[0]
    if len(op.body.ops) == 2 and first.name in CONSTANTS:
        initial = "zeroinitializer" if first.name == "llvm.mlir.undef" else CONSTANTS[first.name](unit, first)
        return f"{name} = internal {kind} {text} {initial}{alignment}"
    # An initialiser of several ops is run as code, before the entry.
    initialiser, made = _name(op, ".initial"), f"%initial{len(set_up)}"
    set_up += [f"{made} = call {text} {initialiser}()", f"store {text} {made}, ptr {name}{alignment}"]
    return (
        f"{name} = internal global {text} zeroinitializer{alignment}\n"
        f"define internal {text} {initialiser}() {{\n{Body(unit, op.regions[0]).text(INSTRUCTIONS)}\n}}"
    )


def _structor_calls(op: Operation) -> list[str]:
    functions, priorities = (op.attribute(name, ArrayAttr).items for name in (_STRUCTORS[op.name], "priorities"))
    ranked = [
        (priority.value, function.path[0])
        for priority, function in zip(priorities, functions, strict=True)
        if isinstance(priority, IntegerAttr) and isinstance(function, SymbolRefAttr)
    ]
    return [f"call void {symbol_text(name)}()" for _, name in sorted(ranked, key=lambda pair: pair[0])]


def _inline_resources(module: Module) -> None:
    for op in module.op.walk():
        value = op.attributes.get("value")
        if isinstance(value, DenseResourceAttr):
            # A blob starts with its alignment, in four bytes.
            entry = re.compile(rf'[\s,{{]"?{re.escape(value.key)}"?\s*:\s*"0x[0-9A-Fa-f]{{8}}([0-9A-Fa-f]*)"')
            blob = next((f"0x{found[1]}" for text in module.metadata if (found := entry.search(text))), None)
            with blaming(op):
                if blob is None or not dense.fits_hex(value.type, blob):
                    raise Untranslatable(f"the file holds no data of the right size for the resource '{value.key}'")
                op.attributes["value"] = dense.from_hex(value.type, blob)
