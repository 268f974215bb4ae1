"""Translates a module: its functions, its globals, and what must run before and after the entry."""

import mlir_lsp.execution.translation.intrinsics  # registers its instructions
import mlir_lsp.execution.translation.stack  # noqa: F401 - registers its instructions
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.execution.translation.body import NOTE_VALUE, STOP_AT_FAULT, Body, Translation
from mlir_lsp.execution.translation.debug_lines import DebugLines
from mlir_lsp.execution.translation.globals import global_text
from mlir_lsp.execution.translation.instructions import INSTRUCTIONS
from mlir_lsp.execution.translation.pointers import is_helper
from mlir_lsp.execution.translation.resources import inline_resources
from mlir_lsp.execution.translation.spelling import Untranslatable, symbol_text, type_text
from mlir_lsp.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import DialectType

#: An empty function at the start of a run's code. The addresses in its line table count from there.
CODE_START = "mlir_lsp.code_start"
SET_UP = "mlir_lsp.set_up"
TEAR_DOWN = "mlir_lsp.tear_down"

_FAULT_DECLARATIONS = f"""
declare void @{NOTE_VALUE}(i64) cold nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @{STOP_AT_FAULT}(i64) cold noreturn nounwind memory(inaccessiblemem: readwrite)"""
#: In a run: a crash can be unwound, a large frame cannot jump the stack's end, and using a null pointer does crash.
_RUN_ATTRIBUTES = 'uwtable "probe-stack"="inline-asm" null_pointer_is_valid'
#: In a run LLVM is told that these allocate, but not that the memory is undefined, as it would know by their names.
_ALLOCATORS = ("malloc", "aligned_alloc", "realloc")
_ALLOCATES = 'allockind("alloc") "alloc-family"="malloc" nounwind willreturn memory(inaccessiblemem: readwrite)'
_STRUCTORS = {"llvm.mlir.global_ctors": "ctors", "llvm.mlir.global_dtors": "dtors"}


def function_type(function: Operation) -> DialectType:
    type_ = function.attribute("function_type", TypeAttr).value
    assert llvm.is_function(type_)
    return type_


def translate(module: Module, entry: str | None, debug_lines: DebugLines | None = None) -> Translation:
    """Translates a module. With an entry the code is to be run, and other symbols are internal for LLVM to inline."""
    unit = Translation(is_run=entry is not None)
    ops = module.op.body.ops
    inline_resources(module, unit)
    for op in ops:
        if op.name in ("llvm.func", "llvm.mlir.global") and (name := op.symbol_name) is not None:
            unit.symbols[name] = op
    if unit.is_run:
        _find_constant_writes(unit)
    # Functions without debug lines go last, as the first of them ends the line table's first sequence.
    located = list[str]()
    pieces = list[str]()
    set_up = list[str]()
    tear_down = list[str]()
    if debug_lines and unit.is_run:
        located.append(f"define void @{CODE_START}() {debug_lines.start_function(None)} {{")
        located.append(f"ret void{debug_lines.location(None)}\n}}")
    for op in ops:
        with unit.blaming(op):
            if op.name == "llvm.func":
                # A helper serves many ops, so a crash in it is put down to its caller.
                is_shared = unit.is_run and is_helper(op)
                linkage = "" if entry in (None, op.symbol_name) else "internal"
                text = _function(unit, op, linkage, None if is_shared else debug_lines)
                (pieces if is_shared else located).append(text)
            elif op.name == "llvm.mlir.global":
                pieces.append(global_text(unit, op, set_up))
            elif op.name not in (*_STRUCTORS, "llvm.comdat", "llvm.module_flags"):
                raise Untranslatable("it has no translation to LLVM IR")
    for op in ops:
        if op.name == "llvm.mlir.global_ctors":
            set_up += _structor_calls(op)
        elif op.name == "llvm.mlir.global_dtors":
            tear_down += reversed(_structor_calls(op))
    for name, lines, kind in ((SET_UP, set_up, "ctors"), (TEAR_DOWN, tear_down, "dtors")):
        if lines:
            unit.hooks.add(name)
            pieces.append("\n".join([f"define void @{name}() {{", *lines, "ret void", "}"]))
        if lines and not unit.is_run:
            row = "{i32, ptr, ptr}"
            hook = f"{{i32 0, ptr @{name}, ptr null}}"
            pieces.append(f"@llvm.global_{kind} = appending global [1 x {row}] [{row} {hook}]")
    pieces += [_FAULT_DECLARATIONS] if unit.fault_sites else []
    pieces += [debug_lines.metadata()] if debug_lines else []
    unit.text = "\n".join([*located, *pieces])
    return unit


def _find_constant_writes(unit: Translation) -> None:
    for name, op in unit.symbols.items():
        if op.name == "llvm.mlir.global" and "constant" in op.attributes:
            for writer, address in unit.flow.writes_to(name):
                unit.constant_writes.setdefault(writer, []).append((address, op))


def _function(unit: Translation, op: Operation, linkage: str, debug_lines: DebugLines | None) -> str:
    type_ = function_type(op)
    region = op.regions[0]
    name = op.symbol_name or ""
    head = f"{type_text(llvm.result(type_))} {symbol_text(name)}"
    dots = ["..."] * llvm.is_variadic(type_)
    inputs = [f"{type_text(taken)} {_parameter_flags(op, index)}" for index, taken in enumerate(llvm.inputs(type_))]
    if not region.blocks:
        declared = f"{head}({', '.join(inputs + dots)})"
        if unit.is_run and name in _ALLOCATORS and llvm.is_pointer(llvm.result(type_)):
            return f"declare noalias {declared} nobuiltin {'' if name == 'realloc' else _ALLOCATES}"
        return f"declare {declared}"
    body = Body(unit, region, debug_lines)
    inputs = [f"{taken} {body.name(value)}" for taken, value in zip(inputs, op.body.arguments, strict=True)]
    attributes = [
        "noinline" if "no_inline" in op.attributes else "alwaysinline" * ("always_inline" in op.attributes),
        _RUN_ATTRIBUTES if unit.is_run else "",
        debug_lines.start_function(op) if debug_lines else "",
    ]
    signature = f"{head}({', '.join(inputs + dots)}) {' '.join(attributes)}"
    return f"define {linkage} {signature} {{\n{body.text(INSTRUCTIONS)}\n}}"


def _parameter_flags(function: Operation, index: int) -> str:
    listed = function.optional_attribute("arg_attrs", ArrayAttr)
    stated = listed.items[index] if listed else None
    names = [name.removeprefix("llvm.") for name, _ in stated.entries] if isinstance(stated, DictionaryAttr) else []
    if "byval" in names:
        raise Untranslatable("arguments passed 'byval' are not supported")
    return " ".join(name for name in names if name in ("noalias", "signext", "zeroext"))


def _structor_calls(op: Operation) -> list[str]:
    functions, priorities = (op.attribute(name, ArrayAttr).items for name in (_STRUCTORS[op.name], "priorities"))
    ranked = [
        (priority.value, function.path[0])
        for priority, function in zip(priorities, functions, strict=True)
        if isinstance(priority, IntegerAttr) and isinstance(function, SymbolRefAttr)
    ]
    return [f"call void {symbol_text(name)}()" for _, name in sorted(ranked, key=lambda pair: pair[0])]
