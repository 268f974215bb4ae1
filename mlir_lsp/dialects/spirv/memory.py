"""Rules for variables, pointers and what goes through them."""

from mlir_lsp.dialects.shared.accessors import is_a, named, part
from mlir_lsp.dialects.shared.enums import case_of, flags_of
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.spirv import types
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, IntegerType, Type, element_or_self
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule, require, rule

_ORDERINGS = {"Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"}
_ATOMIC_KINDS = ("And", "IAdd", "IDecrement", "IIncrement", "ISub", "Or", "SMax", "SMin", "UMax", "UMin", "Xor")
_ATOMICS = [*(f"spirv.Atomic{kind}" for kind in _ATOMIC_KINDS), "spirv.EXT.AtomicFAdd"]
_INITIALIZERS = named("spirv", "Constant mlir.referenceof mlir.addressof")


def is_physical(type_: Type) -> bool:
    return bool(part(type_, "storage") == "PhysicalStorageBuffer")


def pointee(type_: Type) -> Type:
    found: Type = part(type_, "pointeeType")
    return found


def alignment_fits(op: Operation, access: str, alignment: str) -> Findings:
    if "Aligned" in flags_of(op, access):
        yield require(alignment in op.attributes, "is missing the alignment value of its 'Aligned' memory access")
    elif alignment in op.attributes:
        yield "has an invalid alignment specification: its access is not 'Aligned'"


@rule("spirv.Load", "spirv.Store", "spirv.CopyMemory", when=has_readable_types)
def _access(op: Operation) -> Findings:
    moved = op.result.type if op.results else op.operands[1].type
    yield equal("pointee", pointee(moved) if op.name == "spirv.CopyMemory" else moved, pointee(op.operands[0].type))
    yield from alignment_fits(op, "memory_access", "alignment")
    yield from alignment_fits(op, "source_memory_access", "source_alignment")


@rule("spirv.INTEL.SubgroupBlockRead", "spirv.INTEL.SubgroupBlockWrite", when=has_readable_types)
def _block_access(op: Operation) -> Findings:
    moved = op.result.type if op.results else op.operands[1].type
    yield equal("pointee", element_or_self(moved), pointee(op.operands[0].type))


@rule("spirv.Variable", when=has_readable_types)
def _variable(op: Operation) -> Findings:
    storage = case_of(op, "storage_class")
    yield require(storage == "Function", "can only be used to model function-level variables: use spirv.GlobalVariable")
    yield require(storage == part(op.result.type, "storage"), "storage class must match result pointer's storage class")
    for name in ("descriptor_set", "binding", "built_in"):
        if name in op.attributes:
            yield f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)"
    held = pointee(op.result.type)
    if is_physical(types.member(held) if is_a(held, "spirv.array") else held):
        message = "with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'"
        yield require(("aliased_pointer" in op.attributes) != ("restrict_pointer" in op.attributes), message)


@context_rule("spirv.Variable")
def _initializer(op: Operation, context: Context) -> Findings:
    owner = context.owner(op.operands[0]) if op.operands else None
    if owner is not None and not (isinstance(owner, Operation) and (owner.name in _INITIALIZERS or not owner.is_read)):
        yield "initializer must be the result of a constant or spirv.GlobalVariable op"


@context_rule(*named("spirv", "AccessChain PtrAccessChain InBoundsPtrAccessChain"), when=has_readable_types)
def _access_chain(op: Operation, context: Context) -> Findings:
    base = op.operands[0].type
    reached = pointee(base)
    for index in op.operand_group("indices"):
        position = 0
        if is_a(reached, "spirv.struct"):
            owner = context.owner(index)
            if owner is None or (isinstance(owner, Operation) and not context.is_sound(owner)):
                return
            value = owner.attributes["value"] if isinstance(owner, Operation) and owner.name == "spirv.Constant" else 0
            if not isinstance(value, IntegerAttr):
                yield "index must be an integer spirv.Constant to access element of spirv.struct"
                return
            position = value.value
        member = types.descend(reached, [position])
        if isinstance(member, str):
            yield member
            return
        reached = member
    yield equal("result", op.result.type, types.pointer(reached, part(base, "storage")))


@rule(*_ATOMICS, when=has_readable_types)
def _atomic(op: Operation) -> Findings:
    held, is_float = pointee(op.operands[0].type), op.name == "spirv.EXT.AtomicFAdd"
    noun = "a float" if is_float else "an integer"
    if not isinstance(held, FloatType if is_float else IntegerType):
        yield f"must point to {noun} value, found '{held}'"


@rule(*_ATOMICS, "spirv.ControlBarrier", "spirv.MemoryBarrier", when=has_readable_types)
def _ordering(op: Operation) -> Findings:
    chosen = _ORDERINGS.intersection(flags_of(op, "semantics") + flags_of(op, "memory_semantics"))
    if len(chosen) >= 2:
        yield f"expected at most one of these memory constraints to be set: {', '.join(sorted(chosen))}"


@rule("spirv.PtrCastToGeneric", "spirv.GenericCastToPtr", "spirv.GenericCastToPtrExplicit", when=has_readable_types)
def _generic_cast(op: Operation) -> Findings:
    sides = [("pointer", op.operands[0].type), ("result", op.result.type)]
    (specific_noun, specific), (generic_noun, generic) = sides if op.name.endswith("Generic") else sides[::-1]
    if part(specific, "storage") not in ("Workgroup", "CrossWorkgroup", "Function"):
        yield f"{specific_noun} must point to the Workgroup, CrossWorkgroup, or Function Storage Class"
    yield require(part(generic, "storage") == "Generic", f"{generic_noun} type must be of storage class Generic")
    yield equal("pointee", pointee(op.result.type), pointee(op.operands[0].type))


@context_rule("spirv.ConvertPtrToU", "spirv.ConvertUToPtr", when=has_readable_types)
def _address_cast(op: Operation, context: Context) -> Findings:
    if module := context.enclosing("spirv.module").op:
        noun, address = ("operand", op.operands[0].type) if op.name.endswith("U") else ("result", op.result.type)
        model = case_of(module, "addressing_model")
        if model == "Logical" or (model == "PhysicalStorageBuffer64" and not is_physical(address)):
            yield f"{noun} must be a physical pointer"
