"""Rules for variables, pointers and what goes through them."""

from mlir_lsp.dialects.shared.demands import Demands, demands, equal, has_readable_types, is_a, named, part
from mlir_lsp.dialects.spirv import types, words
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, IntegerType, Type, element_or_self
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Finding, context_rule

_ORDERINGS = {"Acquire", "Release", "AcquireRelease", "SequentiallyConsistent"}
_INTEGER_ATOMICS = " ".join(
    f"Atomic{name}"
    for name in ["And", "IAdd", "IDecrement", "IIncrement", "ISub", "Or", "SMax", "SMin", "UMax", "UMin", "Xor"]
)
_INITIALIZERS = named("spirv", "Constant mlir.referenceof mlir.addressof")


def is_physical(type_: Type) -> bool:
    return bool(part(type_, "storage") == "PhysicalStorageBuffer")


def pointee(type_: Type) -> Type:
    found: Type = part(type_, "pointeeType")
    return found


def alignment_fits(op: Operation, access: str, alignment: str) -> Demands:
    if "Aligned" in words.words(op, access):
        yield alignment in op.attributes, "is missing the alignment value of its 'Aligned' memory access"
    else:
        yield alignment not in op.attributes, "has an invalid alignment specification: its access is not 'Aligned'"


@demands("spirv", "Load Store CopyMemory")
def _access(op: Operation) -> Demands:
    moved = op.result.type if op.results else op.operands[1].type
    yield equal("pointee", pointee(moved) if op.name == "spirv.CopyMemory" else moved, pointee(op.operands[0].type))
    yield from alignment_fits(op, "memory_access", "alignment")
    yield from alignment_fits(op, "source_memory_access", "source_alignment")


@demands("spirv", "INTEL.SubgroupBlockRead INTEL.SubgroupBlockWrite")
def _block_access(op: Operation) -> Demands:
    moved = op.result.type if op.results else op.operands[1].type
    yield equal("pointee", element_or_self(moved), pointee(op.operands[0].type))


@demands("spirv", "Variable")
def _variable(op: Operation) -> Demands:
    storage = words.word(op, "storage_class")
    yield storage == "Function", "can only be used to model function-level variables: use spirv.GlobalVariable"
    yield storage == part(op.result.type, "storage"), "storage class must match result pointer's storage class"
    for name in ("descriptor_set", "binding", "built_in"):
        yield name not in op.attributes, f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)"
    held = pointee(op.result.type)
    if is_physical(types.member(held) if is_a(held, "spirv.array") else held):
        has_one = ("aliased_pointer" in op.attributes) != ("restrict_pointer" in op.attributes)
        yield has_one, "with physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'"


@context_rule("spirv.Variable")
def _initializer(op: Operation, context: Context) -> Finding:
    owner = context.owner(op.operands[0]) if op.operands else None
    if owner is None or (isinstance(owner, Operation) and (owner.name in _INITIALIZERS or not owner.is_read)):
        return None
    return "initializer must be the result of a constant or spirv.GlobalVariable op"


@context_rule(*named("spirv", "AccessChain PtrAccessChain InBoundsPtrAccessChain"))
def _access_chain(op: Operation, context: Context) -> Finding:
    if not has_readable_types(op):
        return None
    base = op.operands[0].type
    reached: Type | str = pointee(base)
    for index in op.operand_group("indices"):
        assert isinstance(reached, Type)
        position = 0
        if is_a(reached, "spirv.struct"):
            owner = context.owner(index)
            if owner is None or (isinstance(owner, Operation) and not context.is_sound(owner)):
                return None
            value = owner.attributes["value"] if isinstance(owner, Operation) and owner.name == "spirv.Constant" else 0
            if not isinstance(value, IntegerAttr):
                return "index must be an integer spirv.Constant to access element of spirv.struct"
            position = value.value
        reached = types.descend(reached, [position])
        if isinstance(reached, str):
            return reached
    assert isinstance(reached, Type)
    return equal("result", op.result.type, types.pointer(reached, part(base, "storage")))[1] or None


@demands("spirv", f"{_INTEGER_ATOMICS} EXT.AtomicFAdd")
def _atomic(op: Operation) -> Demands:
    held, is_float = pointee(op.operands[0].type), op.name == "spirv.EXT.AtomicFAdd"
    noun = "a float" if is_float else "an integer"
    yield isinstance(held, FloatType if is_float else IntegerType), f"must point to {noun} value, found '{held}'"


@demands("spirv", f"{_INTEGER_ATOMICS} EXT.AtomicFAdd ControlBarrier MemoryBarrier")
def _ordering(op: Operation) -> Demands:
    chosen = _ORDERINGS.intersection(words.words(op, "semantics") + words.words(op, "memory_semantics"))
    yield len(chosen) < 2, f"expected at most one of these memory constraints to be set: {', '.join(sorted(chosen))}"


@demands("spirv", "PtrCastToGeneric GenericCastToPtr GenericCastToPtrExplicit")
def _generic_cast(op: Operation) -> Demands:
    sides = [("pointer", op.operands[0].type), ("result", op.result.type)]
    (specific_noun, specific), (generic_noun, generic) = sides if op.name.endswith("Generic") else sides[::-1]
    is_specific = part(specific, "storage") in ("Workgroup", "CrossWorkgroup", "Function")
    yield is_specific, f"{specific_noun} must point to the Workgroup, CrossWorkgroup, or Function Storage Class"
    yield part(generic, "storage") == "Generic", f"{generic_noun} type must be of storage class Generic"
    yield equal("pointee", pointee(op.result.type), pointee(op.operands[0].type))


@context_rule("spirv.ConvertPtrToU", "spirv.ConvertUToPtr")
def _address_cast(op: Operation, context: Context) -> Finding:
    module = context.enclosing("spirv.module").op
    if module is None or not has_readable_types(op):
        return None
    noun, address = ("operand", op.operands[0].type) if op.name.endswith("U") else ("result", op.result.type)
    model = words.word(module, "addressing_model")
    if model == "Logical" or (model == "PhysicalStorageBuffer64" and not is_physical(address)):
        return f"{noun} must be a physical pointer"
    return None
