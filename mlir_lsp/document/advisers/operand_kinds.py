"""Advice on an op used on the wrong kind of type, where another op does what was meant."""

from mlir_lsp.document.advice import Advice, Suggestion, advises
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Problem
from mlir_lsp.ir.types import (
    I1,
    INDEX,
    FloatType,
    IntegerType,
    MemRefType,
    TensorType,
    Type,
    VectorType,
    bit_width,
    element_or_self,
)
from mlir_lsp.source.similarity import either
from mlir_lsp.verify.store import Holder

_UNSIGNED = {
    "arith.extsi": "arith.extui",
    "arith.sitofp": "arith.uitofp",
    "arith.fptosi": "arith.fptoui",
    "arith.index_cast": "arith.index_castui",
}
CASTS = frozenset({*_UNSIGNED, *_UNSIGNED.values(), "arith.trunci", "arith.extf", "arith.truncf"})
#: The steps that give an `i1`, each a test against zero, with their predicates.
TESTS = {"arith.cmpi": "ne", "arith.cmpf": "une"}
#: Whether an op treats integers as unsigned. Ops that do not care are not listed.
_IS_UNSIGNED = {
    f"{dialect}.{name}": is_unsigned
    for dialect, is_unsigned, names in [
        ("arith", True, "divui ceildivui remui shrui maxui minui addui_extended mului_extended"),
        ("arith", True, "extui uitofp fptoui index_castui"),
        ("arith", False, "divsi ceildivsi floordivsi remsi shrsi maxsi minsi mulsi_extended"),
        ("arith", False, "extsi sitofp fptosi index_cast"),
        ("index", True, "divu ceildivu remu shru maxu minu castu"),
        ("index", False, "divs ceildivs floordivs rems shrs maxs mins casts"),
        ("llvm", True, "udiv urem lshr zext uitofp fptoui intr.umax intr.umin"),
        ("llvm", False, "sdiv srem ashr sext sitofp fptosi intr.smax intr.smin"),
    ]
    for name in names.split()
}
_COMPARISONS = {"arith.cmpi": "predicate", "llvm.icmp": "predicate", "index.cmp": "pred"}
#: Ops for floats, with their twins for integers.
_FOR_INTEGERS = {
    "arith.addf": ["arith.addi"],
    "arith.subf": ["arith.subi"],
    "arith.mulf": ["arith.muli"],
    "arith.divf": ["arith.divsi", "arith.divui"],
    "arith.remf": ["arith.remsi", "arith.remui"],
    "arith.maximumf": ["arith.maxsi", "arith.maxui"],
    "arith.minimumf": ["arith.minsi", "arith.minui"],
    "arith.cmpf": ["arith.cmpi"],
    "math.absf": ["math.absi"],
}
_FOR_TENSORS = {
    "memref.load": ["tensor.extract"],
    "memref.dim": ["tensor.dim"],
    "memref.rank": ["tensor.rank"],
    "memref.cast": ["tensor.cast"],
    "memref.subview": ["tensor.extract_slice"],
}


def _inverse(table: dict[str, list[str]]) -> dict[str, list[str]]:
    return {twin: [name] for name, twins in table.items() for twin in twins}


def _signedness(op: Operation | None) -> bool | None:
    """Whether the op reads its operands as unsigned. None if it does not care."""
    if op is None or not op.is_read:
        return None
    if op.name in _COMPARISONS and _COMPARISONS[op.name] in op.attributes:
        from mlir_lsp.dialects.shared.enums import case_of  # It loads the llvm dialect, which few files need.

        return {"u": True, "s": False}.get(case_of(op, _COMPARISONS[op.name])[0])
    return True if "unsignedCmp" in op.attributes else _IS_UNSIGNED.get(op.name)


def is_unsigned(value: Value, user: Operation) -> bool:
    """Whether to convert the value as unsigned. The user decides or, if it does not care, the defining op."""
    by_user = _signedness(user)
    return bool(_signedness(value.defining_op)) if by_user is None else by_user


def cast_steps(source: Type, target: Type, unsigned: bool = False) -> list[tuple[str, Type]]:
    """Returns the ops that convert a number, or a vector or tensor of them, each with its result type."""
    before = element_or_self(source)
    after = element_or_self(target)
    shaped = source if isinstance(source, VectorType | TensorType) else None
    is_same_shape = target is (shaped.with_element(after) if shaped else after)
    if before is after or not is_same_shape or not (_is_number(before) and _is_number(after)):
        return []
    from_float = isinstance(before, FloatType)
    to_float = isinstance(after, FloatType)
    if after is I1:
        # Truncation would keep only the lowest bit, and make 2 false.
        return [("arith.cmpf" if from_float else "arith.cmpi", target)]
    if INDEX in (before, after) and (from_float or to_float):
        middle = shaped.with_element(IntegerType(64)) if shaped else IntegerType(64)
        return cast_steps(source, middle, unsigned) + cast_steps(middle, target, unsigned)
    growth = (bit_width(after) or 0) - (bit_width(before) or 0)
    if INDEX in (before, after):
        name = "arith.index_cast"
    elif from_float != to_float:
        name = "arith.fptosi" if from_float else "arith.sitofp"
    elif not growth:
        wide = shaped.with_element(FloatType("f32")) if shaped else FloatType("f32")
        return [("arith.extf", wide), ("arith.truncf", target)]
    elif from_float:
        name = "arith.extf" if growth > 0 else "arith.truncf"
    else:
        name = "arith.extsi" if growth > 0 else "arith.trunci"
    # As a signed number, true is -1.
    return [(_UNSIGNED.get(name, name) if unsigned or bit_width(before) == 1 else name, target)]


def _is_number(type_: Type) -> bool:
    return type_ is INDEX or isinstance(type_, FloatType) or (isinstance(type_, IntegerType) and not type_.signedness)


def steps_meant_by(op: Operation) -> list[tuple[str, Type]]:
    if op.name not in CASTS or len(op.operands) != 1 or len(op.results) != 1:
        return []
    return cast_steps(op.operands[0].type, op.result.type, op.name in _UNSIGNED.values())


def described(steps: list[tuple[str, Type]]) -> str:
    return ", then ".join(
        f"'{name} {TESTS[name]}' against zero" if name in TESTS else f"'{name}' to '{type_}'" for name, type_ in steps
    )


def signless(type_: Type) -> Type | None:
    """Returns the same type without `si` or `ui`, if it has one of them."""
    element = element_or_self(type_)
    if not isinstance(element, IntegerType) or not element.signedness:
        return None
    plain = IntegerType(element.width)
    return type_.with_element(plain) if isinstance(type_, VectorType | TensorType) else plain


@advises("operand-type", "result-type", "type-relation")
def _wrong_op(problem: Problem, node: Holder, part: Part) -> Advice | None:
    if not isinstance(node, Operation) or not node.is_read or not node.operands:
        return None
    if steps := steps_meant_by(node):
        return Advice(f"convert '{node.operands[0].type}' with {described(steps)}")
    type_ = node.operands[0].type
    if node.name == "vector.print" and isinstance(type_, TensorType | MemRefType):
        kind = "tensor" if isinstance(type_, TensorType) else "memref"
        return Advice(f"print a {kind} by casting it to {kind}<*xf32> and calling @printMemrefF32, or the like")
    if node.name in CASTS and node.result_types == (type_,):
        return Advice("the value has this type already, so it needs no cast")
    if problem.code == "result-type" and problem.at.part == "type" and (plain := signless(problem.at.key)):
        text = f"write '{plain}': in arith the op, not the type, says whether an integer is signed"
        return Advice(text, (), (Suggestion(str(plain)),)) if node.name.startswith("arith.") else None
    tables = [_inverse(_FOR_INTEGERS) if isinstance(element_or_self(type_), FloatType) else {}]
    tables += [_FOR_INTEGERS] if isinstance(element_or_self(type_), IntegerType | type(INDEX)) else []
    tables += [_FOR_TENSORS] if isinstance(type_, TensorType) else []
    tables += [_inverse(_FOR_TENSORS)] if isinstance(type_, MemRefType) else []
    twins = [twin for table in tables for twin in table.get(node.name, ())]
    if problem.code != "operand-type" or not twins:
        return None
    return Advice(f"the op for '{type_}' is {either(twins)}", (), tuple(Suggestion(twin, At()) for twin in twins))
