"""Rules for globals, aliases and other module-level ops, and for references to them."""

from collections.abc import Iterator

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import UNSIZED, is_outer_compatible, is_spirv_extension, is_unread
from mlir_lsp.dialects.llvm.constants import may_be_zero
from mlir_lsp.dialects.llvm.keywords import linkage_of
from mlir_lsp.dialects.llvm.symbol_syntax import function_type, string_type
from mlir_lsp.dialects.shared.accessors import held_type, integer, items
from mlir_lsp.dialects.shared.functions import Resolution, find_symbol
from mlir_lsp.interfaces.effects import has_effect
from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, StringAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import DialectType, IntegerType, OpaqueType, Type, dialect_name, may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule

_IFUNC_LINKAGES = ("private", "internal", "linkonce", "weak", "linkonce_odr", "weak_odr", "external")
_LINKAGES = {"llvm.mlir.ifunc": _IFUNC_LINKAGES, "llvm.mlir.alias": (*_IFUNC_LINKAGES, "available_externally")}
_LISTS = {"llvm.mlir.global_ctors": "ctors", "llvm.mlir.global_dtors": "dtors"}


def _stated_type(op: Operation) -> Type:
    return held_type(op, "global_type" if op.name == "llvm.mlir.global" else "alias_type")


@rule("llvm.mlir.global", "llvm.mlir.alias")
def _type_can_be_global(op: Operation) -> Findings:
    type_ = _stated_type(op)
    # Another dialect's type may declare that it can be pointed to.
    if type_ in UNSIZED or not (is_outer_compatible(type_) or isinstance(type_, DialectType | OpaqueType)):
        yield problem(op, f"expects a valid element type for an LLVM global, not '{type_}'", At("type", type_))


@rule("llvm.mlir.global")
def _value_fits(op: Operation) -> Findings:
    type_, value, linkage = _stated_type(op), op.attributes.get("value"), linkage_of(op)
    if isinstance(value, StringAttr) and not _holds_string(type_, value):
        yield f"requires an i8 array type of the length equal to that of the string: '{string_type(value)}'"
    if types.is_kind(type_, "target"):
        yield require(is_spirv_extension(type_), "this target extension type cannot be used in a global")
        if value:
            yield "global with target extension type can only be initialized with zero-initializer"
    if linkage == "common" and value and not may_be_zero(value):
        yield "expected zero value for 'common' linkage"
    if linkage == "appending" and not types.is_array(type_) and not is_unread(type_):
        yield "expected array type for 'appending' linkage"
    if "alignment" in op.attributes and ((integer(op, "alignment") or 0) % 2**64).bit_count() != 1:
        yield problem(op, "alignment attribute is not a power of 2", At("attribute", "alignment"))


def _holds_string(type_: Type, text: StringAttr) -> bool:
    if types.is_array(type_) and isinstance(element := types.element(type_), IntegerType):
        type_ = types.array(types.count(type_), IntegerType(element.width))
    return may_be_equal(type_, string_type(text))


@rule("llvm.mlir.global", "llvm.mlir.alias")
def _initializer(op: Operation) -> Findings:
    if not op.regions[0].blocks or not op.body.ops:
        return
    last = op.body.ops[-1]
    returned = last.operands[0].type if last.operands else None
    if op.name == "llvm.mlir.alias":
        if not types.is_pointer(returned) and not is_unread(returned):
            yield "initializer region must always return a pointer"
    elif returned is None:
        yield "initializer region cannot return void"
    elif not may_be_equal(returned, _stated_type(op)):
        yield f"initializer region type '{returned}' does not match global type '{_stated_type(op)}'"
    elif "value" in op.attributes:
        yield "cannot have both initializer value and region"
    message = "has side effects: ops with side effects are not allowed in global initializers"
    yield [problem(inner, message, at_op(inner)) for inner in op.body.ops if _has_effects(inner)]


def _has_effects(op: Operation) -> bool:
    return op.is_read and (op.name in ("llvm.load", "llvm.store") or bool(has_effect(op)))


@rule(*_LINKAGES)
def _linkage_is_supported(op: Operation) -> Findings:
    linkage, allowed = linkage_of(op), _LINKAGES[op.name]
    if linkage not in allowed:
        message = f"'{linkage}' linkage not supported here; available options: {', '.join(allowed)}"
        yield problem(op, message, At("text", linkage))


@context_rule("llvm.mlir.global", "llvm.linker_options", "llvm.module_flags", code="wrong-parent")
def _at_module_level(op: Operation, context: Context) -> Findings:
    parent = context.parent()
    if parent is not None and parent.definition.known and not _is_module(parent):
        yield f"must appear at the module level, not in '{parent.name}'"


def _is_module(op: Operation) -> bool:
    return op.has_trait("SymbolTable") and op.has_trait("IsIsolatedFromAbove")


@context_rule("llvm.mlir.global", "llvm.func")
def _comdat_exists(op: Operation, context: Context) -> Findings:
    yield from find_symbol(op, context, "comdat", "llvm.comdat_selector", noun="comdat symbol")


@rule("llvm.comdat")
def _holds_only_selectors(op: Operation) -> Findings:
    message = "is out of place: only comdat selector symbols can appear in a comdat region"
    inside = (inner for block in op.regions[0].blocks for inner in block.ops if inner.is_read)
    yield [problem(inner, message, at_op(inner)) for inner in inside if inner.name != "llvm.comdat_selector"]


@rule("llvm.module_flags")
def _holds_only_flags(op: Operation) -> Findings:
    for flag in op.attribute("flags", ArrayAttr).items:
        if dialect_name(flag) != "llvm.mlir.module_flag":
            yield f"expected a module flag attribute, but got '{flag}'"


def _find(op: Operation, context: Context, reference: SymbolRefAttr, *kinds: str) -> Resolution:
    """Checks that a reference names an op of one of these kinds in the enclosing module."""
    table = context.enclosing("SymbolTable").op
    if table is None or not _is_module(table):
        return None
    found, missing = context.lookup(reference)
    if missing or (found and found.name not in kinds):
        notes = [(at_op(found), f"it names this '{found.name}'")] if found else []
        message = f"must reference a global defined by {' or '.join(map(repr, kinds))}, but '{reference}' is none"
        yield problem(op, message, At("text", str(reference)), "undefined-symbol", notes)
        return None
    return found


@context_rule("llvm.mlir.addressof")
def _address_of(op: Operation, context: Context) -> Findings:
    kinds = ("llvm.mlir.global", "llvm.mlir.alias", "llvm.func", "llvm.mlir.ifunc")
    target = yield from _find(op, context, op.attribute("global_name", SymbolRefAttr), *kinds)
    if target and target.name == "llvm.mlir.global":
        wanted = types.pointer(integer(target, "addr_space") or 0)
        if not may_be_equal(wanted, op.result.type):
            message = f"pointer address space must match address space of the referenced global: expected '{wanted}'"
            notes = [(at_op(target), "declared here")]
            yield problem(op, message, At("type", op.result.type), "result-type", notes, (wanted,))


@context_rule("llvm.dso_local_equivalent")
def _local_equivalent(op: Operation, context: Context) -> Findings:
    target = yield from _find(op, context, op.attribute("function_name", SymbolRefAttr), "llvm.func", "llvm.mlir.alias")
    if target and linkage_of(target) == "extern_weak":
        yield "target function with 'extern_weak' linkage not allowed"


@context_rule("llvm.blockaddress")
def _block_address(op: Operation, context: Context) -> Findings:
    if address := op.optional_attribute("block_addr", DialectAttr):
        yield from _find(op, context, address.get("function"), "llvm.func")


@context_rule("llvm.mlir.ifunc")
def _resolver(op: Operation, context: Context) -> Findings:
    resolver = yield from _find(op, context, op.attribute("resolver", SymbolRefAttr), "llvm.func", "llvm.mlir.alias")
    if resolver is None:
        return
    if type_ := function_type(resolver):
        if not resolver.regions[0].blocks or linkage_of(resolver) == "available_externally":
            yield "resolver must be a definition"
        if not types.is_pointer(types.result(type_)):
            yield f"resolver must return a pointer, not '{types.result(type_)}'"
    wanted = types.pointer(integer(op, "address_space") or 0)
    if not may_be_equal(held_type(op, "resolver_type"), wanted):
        yield f"resolver has incorrect type: expected '{wanted}'"


@rule(*_LISTS)
def _lists_agree(op: Operation) -> Findings:
    functions, priorities, data = (op.attribute(x, ArrayAttr).items for x in (_LISTS[op.name], "priorities", "data"))
    for item in data:
        if not (isinstance(item, SymbolRefAttr) and len(item.path) == 1) and dialect_name(item) != "llvm.zero":
            yield f"data element must be symbol or #llvm.zero, not '{item}'"
    if not len(functions) == len(priorities) == len(data):
        yield f"{_LISTS[op.name]}, priorities, and data must have the same number of elements"


@context_rule(*_LISTS)
def _listed_functions_are_defined(op: Operation, context: Context) -> Findings:
    def check(reference: SymbolRefAttr) -> Iterator[Problem]:
        found = yield from _find(op, context, reference, "llvm.func")
        if found and not found.regions[0].blocks:
            yield problem(op, f"'{reference}' does not have a definition", At("text", str(reference)))

    yield [found for item in items(op, _LISTS[op.name]) if isinstance(item, SymbolRefAttr) for found in check(item)]
