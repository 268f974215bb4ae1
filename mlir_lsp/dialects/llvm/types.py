"""Builds and takes apart the llvm dialect's types. Each type is one object, however it was spelt."""

from collections.abc import Iterable
from typing import Any, TypeGuard

from mlir_lsp.ir.types import DialectType, FunctionType, Type


def make(mnemonic: str, /, **parameters: Any) -> DialectType:
    """Parameters that are None or False are at their default."""
    kept = tuple((name, value) for name, value in parameters.items() if value is not None and value is not False)
    return DialectType(f"llvm.{mnemonic}", kept)


def pointer(space: int = 0) -> DialectType:
    return make("ptr", addressSpace=space or None)


def struct(members: Iterable[Type], packed: bool = False, name: str | None = None) -> DialectType:
    return make("struct", name=name, body=tuple(members), packed=packed)


def opaque_struct(name: str) -> DialectType:
    return make("struct", name=name, opaque=True)


def array(count: int, element: Type) -> DialectType:
    return make("array", count=count, element=element)


def function(result: Type, inputs: Iterable[Type], variadic: bool = False) -> DialectType:
    return make("func", result=result, inputs=tuple(inputs), variadic=variadic)


PTR = pointer()
VOID, TOKEN, LABEL, METADATA, PPC_FP128, X86_AMX = map(
    make, ("void", "token", "label", "metadata", "ppc_fp128", "x86_amx")
)


def is_kind(type_: object, mnemonic: str) -> TypeGuard[DialectType]:
    return isinstance(type_, DialectType) and type_.name == f"llvm.{mnemonic}"


def is_pointer(type_: object) -> TypeGuard[DialectType]:
    return is_kind(type_, "ptr")


def is_struct(type_: object) -> TypeGuard[DialectType]:
    return is_kind(type_, "struct")


def is_array(type_: object) -> TypeGuard[DialectType]:
    return is_kind(type_, "array")


def is_function(type_: object) -> TypeGuard[DialectType]:
    return is_kind(type_, "func")


def address_space(pointer_type: DialectType) -> int:
    return int(pointer_type.get("addressSpace", 0))


def members(struct_type: DialectType) -> tuple[Type, ...]:
    """Empty for an opaque struct. Where a member names a struct around it, it is an OpaqueType."""
    return tuple(struct_type.get("body", ()))


def is_packed(struct_type: DialectType) -> bool:
    return bool(struct_type.get("packed"))


def count(array_type: DialectType) -> int:
    return int(array_type.get("count"))


def element(array_type: DialectType) -> Type:
    found: Type = array_type.get("element")
    return found


def result(function_type: DialectType) -> Type:
    """VOID if the function returns nothing."""
    found: Type = function_type.get("result")
    return found


def inputs(function_type: DialectType) -> tuple[Type, ...]:
    return tuple(function_type.get("inputs"))


def is_variadic(function_type: DialectType) -> bool:
    return bool(function_type.get("variadic"))


def signature(function_type: DialectType) -> FunctionType:
    """As a builtin function type, which has no result in place of void."""
    returned = result(function_type)
    return FunctionType(inputs(function_type), () if returned is VOID else (returned,))


def member_at(aggregate: Type, position: Iterable[int]) -> Type | None:
    """The type that `position` reaches through structs and arrays; None if it leads nowhere."""
    for index in position:
        if is_array(aggregate) and 0 <= index < count(aggregate):
            aggregate = element(aggregate)
        elif is_struct(aggregate) and 0 <= index < len(members(aggregate)):
            aggregate = members(aggregate)[index]
        else:
            return None
    return aggregate
