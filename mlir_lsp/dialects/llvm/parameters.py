"""The `llvm.` attributes on ops of any dialect, and on a function's arguments and results."""

from collections.abc import Callable

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_compatible, is_unread
from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.ir.attributes import Attribute, DictionaryAttr, IntegerAttr, StringAttr, TypeAttr, UnitAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import UNKNOWN, FunctionType, IntegerType, Type
from mlir_lsp.verify.dialect_attributes import attribute_rule
from mlir_lsp.verify.rules import problem

_KINDS: dict[type[Attribute], str] = {UnitAttr: "a unit", TypeAttr: "a type", IntegerAttr: "an integer"}
_CARRIERS: dict[str, Callable[[Type], bool]] = {
    "pointer": types.is_pointer,
    "integer": lambda type_: isinstance(type_, IntegerType),
}
#: The kind of each attribute's value, and the kind of type that may carry it.
_RULES: dict[str, tuple[type[Attribute], str | None]] = {
    f"llvm.{name}": (kind, carrier)
    for kind, carrier, names in (
        (UnitAttr, "pointer", "noalias readonly readnone writeonly nest nocapture nofree nonnull"),
        (UnitAttr, "integer", "signext zeroext"),
        (UnitAttr, None, "noundef inreg returned"),
        (TypeAttr, "pointer", "sret byval byref elementtype inalloca preallocated"),
        (IntegerAttr, "pointer", "align dereferenceable dereferenceable_or_null"),
        (IntegerAttr, None, "alignstack"),
    )
    for name in names.split()
}
_LAYOUT_SPECIFIERS = "aAeEfFGimnpPsSv"
_ONLY_FOR_ARGUMENTS = frozenset(
    f"llvm.{name}"
    for name in (
        *("alignstack", "allocalign", "allocptr", "byref", "byval", "inalloca", "nest", "nocapture", "nofree"),
        *("preallocated", "readnone", "readonly", "returned", "sret", "writeonly"),
    )
)


def check_parameter_attributes(op: Operation, signature: FunctionType) -> list[Problem]:
    found = []
    for holder, carriers in (("arg_attrs", signature.inputs), ("res_attrs", signature.results)):
        for item, type_ in zip(items(op, holder), carriers, strict=False):
            for name, value in item.entries if isinstance(item, DictionaryAttr) else ():
                if message := _misuse(name, value, type_, holder == "res_attrs"):
                    found.append(problem(op, message, At("text", name), "attribute-constraint"))
    return found


def _misuse(name: str, value: Attribute, type_: Type, is_result: bool) -> str | None:
    if is_result and name in _ONLY_FOR_ARGUMENTS:
        return f"'{name}' is not a valid result attribute"
    if name not in _RULES:
        return None
    kind, carrier = _RULES[name]
    if not isinstance(value, kind):
        return f"'{name}' should be {_KINDS[kind]} attribute"
    # Another type, such as a memref, may yet be lowered to one that fits.
    if carrier and is_compatible(type_) and not is_unread(type_) and not _CARRIERS[carrier](type_):
        return f"'{name}' attribute attached to non-{carrier} LLVM type '{type_}'"
    return None


attribute_rule("llvm", "argument")(lambda op, name, value: _misuse(name, value, UNKNOWN, is_result=False))
attribute_rule("llvm", "result")(lambda op, name, value: _misuse(name, value, UNKNOWN, is_result=True))


@attribute_rule("llvm")
def _data_layout(op: Operation, name: str, value: Attribute) -> str | None:
    if name != "llvm.data_layout":
        return None
    if not isinstance(value, StringAttr):
        return f"expected '{name}' to be a string attribute"
    for entry in value.value.split("-") if value.value else ():
        if not entry or entry[0] not in _LAYOUT_SPECIFIERS:
            return f"invalid data layout descriptor: unknown specifier '{entry[:1]}'"
    return None
