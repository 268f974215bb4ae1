"""Finds functions, and tells which can be called from outside."""

from collections.abc import Iterator, Sequence

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.ir.attributes import TypeAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import ComplexType, FunctionType, MemRefType, ShapedType, Type, VectorType, bit_width

FUNCTIONS = ("func.func", "llvm.func")
#: Arguments and results are passed as scalars, each in a slot of this many bytes.
SLOT = 32
_MOST_LISTED = 8


def functions_in(module: Operation) -> Iterator[Operation]:
    """Yields the functions that have a body, including those in nested modules."""
    for op in module.body.ops if module.regions and module.regions[0].blocks else ():
        if op.name in FUNCTIONS and op.regions and op.regions[0].blocks:
            yield op
        elif op.name == "builtin.module":
            yield from functions_in(op)


def no_such_function(entry: str, functions: Sequence[Operation], option: str) -> str:
    names = list(dict.fromkeys(f"@{function.symbol_name}" for function in functions))
    listed = ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
    how = f" with {option}" if option else ""
    return f"no function @{entry} is defined" + (f"; choose one of {listed}{how}" if names else "")


def signature_of(function: Operation) -> FunctionType | None:
    held = function.optional_attribute("function_type", TypeAttr)
    type_ = held and held.value
    if llvm.is_function(type_):
        return None if llvm.is_variadic(type_) else llvm.signature(type_)
    return type_ if isinstance(type_, FunctionType) else None


def why_not_runnable(function: Operation) -> str | None:
    """Returns why the function's signature keeps it from being run, or None. Having arguments does not."""
    if function.name not in FUNCTIONS or not function.is_read:
        return f"only a {' or an '.join(FUNCTIONS)} can be run"
    name = f"@{function.symbol_name}"
    signature = signature_of(function)
    if not (function.regions and function.regions[0].blocks):
        return f"{name} is only declared, and has no body to run"
    if signature is None:
        return f"{name} has no fixed list of arguments"
    for type_ in signature.inputs:
        if not _can_cross(type_):
            return f"{name} takes '{type_}', which cannot be given as a number or a list"
    for type_ in signature.results:
        if not _can_cross(type_):
            return f"{name} returns '{type_}', which cannot be printed"
    return None


def _can_cross(type_: Type) -> bool:
    """Whether a value of this type can be passed as an argument or printed as a result."""
    if isinstance(type_, VectorType) and type_.scalable:
        return False
    if isinstance(type_, MemRefType) and strides_and_offset(type_) is None:
        return False
    element = type_.element if isinstance(type_, ShapedType) else type_
    scalar = element.element if isinstance(element, ComplexType) else element
    return 0 < (bit_width(scalar) or 0) <= 8 * SLOT
