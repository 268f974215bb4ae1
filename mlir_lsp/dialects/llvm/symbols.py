"""Rules for globals, aliases and other module-level ops, and for references to them."""

from collections.abc import Iterator

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import UNSIZED, is_outer_compatible, is_spirv_extension, is_unread
from mlir_lsp.dialects.llvm.constants import may_be_zero
from mlir_lsp.dialects.llvm.keywords import LINKAGE
from mlir_lsp.dialects.llvm.symbol_syntax import function_type, string_type
from mlir_lsp.dialects.shared.demands import integer
from mlir_lsp.dialects.shared.effects import declared_effects, is_silent
from mlir_lsp.dialects.shared.functions import find_symbol
from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import DialectType, IntegerType, OpaqueType, Type, dialect_name, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule, problem, rule

_IFUNC_LINKAGES = ("private", "internal", "linkonce", "weak", "linkonce_odr", "weak_odr", "external")
_LINKAGES = {"llvm.mlir.ifunc": _IFUNC_LINKAGES, "llvm.mlir.alias": (*_IFUNC_LINKAGES, "available_externally")}
_LISTS = {"llvm.mlir.global_ctors": "ctors", "llvm.mlir.global_dtors": "dtors"}


def _stated_type(op: Operation) -> Type:
    return op.attribute("global_type" if op.name == "llvm.mlir.global" else "alias_type", TypeAttr).value


@rule("llvm.mlir.global", "llvm.mlir.alias")
def _type_can_be_global(op: Operation) -> Finding:
    type_ = _stated_type(op)
    # Another dialect's type may declare that it can be pointed to.
    if type_ not in UNSIZED and (is_outer_compatible(type_) or isinstance(type_, DialectType | OpaqueType)):
        return None
    return problem(op, f"expects a valid element type for an LLVM global, not '{type_}'", At("type", type_))


@rule("llvm.mlir.global")
def _value_fits(op: Operation) -> Finding:
    type_, value, linkage = _stated_type(op), op.attributes.get("value"), LINKAGE.spelling(op)
    if isinstance(value, StringAttr) and not _holds_string(type_, value):
        return f"requires an i8 array type of the length equal to that of the string: '{string_type(value)}'"
    if types.is_kind(type_, "target"):
        if not is_spirv_extension(type_):
            return "this target extension type cannot be used in a global"
        if value:
            return "global with target extension type can only be initialized with zero-initializer"
    if linkage == "common" and value and not may_be_zero(value):
        return "expected zero value for 'common' linkage"
    if linkage == "appending" and not types.is_array(type_) and not is_unread(type_):
        return "expected array type for 'appending' linkage"
    if "alignment" in op.attributes and ((integer(op, "alignment") or 0) % 2**64).bit_count() != 1:
        return problem(op, "alignment attribute is not a power of 2", At("attribute", "alignment"))
    return None


def _holds_string(type_: Type, text: StringAttr) -> bool:
    if types.is_array(type_) and isinstance(element := types.element(type_), IntegerType):
        type_ = types.array(types.count(type_), IntegerType(element.width))
    return may_be_equal(type_, string_type(text))


@rule("llvm.mlir.global", "llvm.mlir.alias")
def _initializer(op: Operation) -> Finding:
    if not op.regions[0].blocks or not op.body.ops:
        return None
    last = op.body.ops[-1]
    returned = last.operands[0].type if last.operands else None
    if op.name == "llvm.mlir.alias":
        if not types.is_pointer(returned) and not is_unread(returned):
            return "initializer region must always return a pointer"
    elif returned is None:
        return "initializer region cannot return void"
    elif not may_be_equal(returned, _stated_type(op)):
        return f"initializer region type '{returned}' does not match global type '{_stated_type(op)}'"
    elif "value" in op.attributes:
        return "cannot have both initializer value and region"
    message = "has side effects: ops with side effects are not allowed in global initializers"
    return [problem(inner, message, at_op(inner)) for inner in op.body.ops if _has_effects(inner)]


def _has_effects(op: Operation) -> bool:
    if not op.is_read or not op.definition.known:
        return False
    return op.name in ("llvm.load", "llvm.store") or is_silent(op.definition) or bool(declared_effects(op.definition))


@rule(*_LINKAGES)
def _linkage_is_supported(op: Operation) -> Finding:
    linkage, allowed = LINKAGE.spelling(op), _LINKAGES[op.name]
    message = f"'{linkage}' linkage not supported here; available options: {', '.join(allowed)}"
    return None if linkage in allowed else problem(op, message, At("text", linkage))


@context_rule("llvm.mlir.global", "llvm.linker_options", "llvm.module_flags", code="wrong-parent")
def _at_module_level(op: Operation, context: Context) -> Finding:
    parent = context.parent()
    if parent is None or not parent.definition.known or _is_module(parent):
        return None
    return f"must appear at the module level, not in '{parent.name}'"


def _is_module(op: Operation) -> bool:
    return op.has_trait("SymbolTable") and op.has_trait("IsIsolatedFromAbove")


@context_rule("llvm.mlir.global", "llvm.func")
def _comdat_exists(op: Operation, context: Context) -> Finding:
    if "comdat" not in op.attributes:
        return None
    found = find_symbol(op, context, "comdat", "llvm.comdat_selector", noun="comdat symbol")
    return found if isinstance(found, Problem) else None


@rule("llvm.comdat")
def _holds_only_selectors(op: Operation) -> Finding:
    return [
        problem(inner, "is out of place: only comdat selector symbols can appear in a comdat region", at_op(inner))
        for block in op.regions[0].blocks
        for inner in block.ops
        if inner.is_read and inner.name != "llvm.comdat_selector"
    ]


@rule("llvm.module_flags")
def _holds_only_flags(op: Operation) -> Finding:
    for flag in op.attribute("flags", ArrayAttr).items:
        if dialect_name(flag) != "llvm.mlir.module_flag":
            return f"expected a module flag attribute, but got '{flag}'"
    return None


def _find(op: Operation, context: Context, reference: SymbolRefAttr, *kinds: str) -> Operation | Problem | None:
    """The op that a reference names in the enclosing module; None when we cannot tell."""
    table = context.enclosing("SymbolTable").op
    if table is None or not _is_module(table):
        return None
    found = context.lookup(reference)
    if not found.missing and (found.op is None or found.op.name in kinds):
        return found.op
    notes = [(at_op(found.op), f"it names this '{found.op.name}'")] if found.op else []
    message = f"must reference a global defined by {' or '.join(map(repr, kinds))}, but '{reference}' is none"
    return problem(op, message, At("text", str(reference)), "undefined-symbol", notes, reference)


@context_rule("llvm.mlir.addressof")
def _address_of(op: Operation, context: Context) -> Finding:
    kinds = ("llvm.mlir.global", "llvm.mlir.alias", "llvm.func", "llvm.mlir.ifunc")
    target = _find(op, context, op.attribute("global_name", SymbolRefAttr), *kinds)
    if not isinstance(target, Operation):
        return target
    wanted = types.pointer(integer(target, "addr_space") or 0)
    if target.name != "llvm.mlir.global" or may_be_equal(wanted, op.result.type):
        return None
    message = f"pointer address space must match address space of the referenced global: expected '{wanted}'"
    notes = [(at_op(target), "declared here")]
    return problem(op, message, At("type", op.result.type), "result-type", notes, (wanted,))


@context_rule("llvm.dso_local_equivalent")
def _local_equivalent(op: Operation, context: Context) -> Finding:
    target = _find(op, context, op.attribute("function_name", SymbolRefAttr), "llvm.func", "llvm.mlir.alias")
    if not isinstance(target, Operation):
        return target
    is_weak = LINKAGE.spelling(target) == "extern_weak"
    return "target function with 'extern_weak' linkage not allowed" if is_weak else None


@context_rule("llvm.blockaddress")
def _block_address(op: Operation, context: Context) -> Finding:
    address = op.optional_attribute("block_addr", DialectAttr)
    found = _find(op, context, address.get("function"), "llvm.func") if address else None
    return found if isinstance(found, Problem) else None


@context_rule("llvm.mlir.ifunc")
def _resolver(op: Operation, context: Context) -> Finding:
    resolver = _find(op, context, op.attribute("resolver", SymbolRefAttr), "llvm.func", "llvm.mlir.alias")
    if not isinstance(resolver, Operation):
        return resolver
    if type_ := function_type(resolver):
        if not resolver.regions[0].blocks or LINKAGE.spelling(resolver) == "available_externally":
            return "resolver must be a definition"
        if not types.is_pointer(types.result(type_)):
            return f"resolver must return a pointer, not '{types.result(type_)}'"
    wanted = types.pointer(integer(op, "address_space") or 0)
    fits = may_be_equal(op.attribute("resolver_type", TypeAttr).value, wanted)
    return None if fits else f"resolver has incorrect type: expected '{wanted}'"


@rule(*_LISTS)
def _lists_agree(op: Operation) -> Finding:
    functions, priorities, data = (op.attribute(x, ArrayAttr).items for x in (_LISTS[op.name], "priorities", "data"))
    for item in data:
        if not (isinstance(item, SymbolRefAttr) and len(item.path) == 1) and dialect_name(item) != "llvm.zero":
            return f"data element must be symbol or #llvm.zero, not '{item}'"
    if not len(functions) == len(priorities) == len(data):
        return f"{_LISTS[op.name]}, priorities, and data must have the same number of elements"
    return None


@context_rule(*_LISTS)
def _listed_functions_are_defined(op: Operation, context: Context) -> Iterator[Problem]:
    for reference in op.attribute(_LISTS[op.name], ArrayAttr).items:
        found = _find(op, context, reference, "llvm.func") if isinstance(reference, SymbolRefAttr) else None
        if isinstance(found, Problem):
            yield found
        elif found and not found.regions[0].blocks:
            yield problem(op, f"'{reference}' does not have a definition", At("text", str(reference)))
