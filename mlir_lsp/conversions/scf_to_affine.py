"""Raising: loops and accesses become affine where their indices allow."""

from collections.abc import Collection, Sequence

from mlir_lsp.analysis.loops import Applied, Counter
from mlir_lsp.dialects.affine.validity import Validity
from mlir_lsp.interfaces.constants import constant_integer, is_constant
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Const, Kind, combine
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops.building import Inputs, correct_roles, create_loop
from mlir_lsp.transforms.loops.refusals import name_of

_ACCESSES = {"memref.load": "affine.load", "memref.store": "affine.store"}
_OPERATORS: dict[str, Kind] = {
    "arith.addi": "+",
    "arith.subi": "+",
    "arith.muli": "*",
    "arith.floordivsi": "floordiv",
    "arith.ceildivsi": "ceildiv",
}
_EXTREMES = {"arith.maxsi": "max", "arith.minsi": "min", "affine.max": "max", "affine.min": "min"}
_MOST_TERMS = 64


def check_raising(roots: Sequence[Operation], names: Collection[str]) -> None:
    """Raises PassError if none of the named ops can be raised. They are the roots, or else the ops within these."""
    errors = []
    validity = Validity()
    within = (op for root in roots for op in root.walk() if op.name in names)
    for op in roots if roots[0].name in names else within:
        try:
            (_counter if op.name == "scf.for" else _indices)(op, validity)
            return
        except PassError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def raise_to_affine(rewriter: Rewriter, root: Operation, names: Collection[str]) -> list[Operation]:
    """Raises the ops with these names that can be, and warns of each loop that cannot."""
    if root.name in names:
        check_raising([root], names)
    made = []
    for op in [op for op in root.walk() if op.name in names]:
        operands = list(op.operands)
        try:
            made.append((_raise_loop if op.name == "scf.for" else _raise_access)(rewriter.at(op), op))
        except PassError as error:
            if op.name == "scf.for":
                rewriter.warn("loop-skipped", error.message, op)
        _erase_unused(rewriter, operands)
    return made


def _raise_loop(rewriter: Rewriter, op: Operation) -> Operation:
    counter = _counter(op, Validity())
    loop = create_loop(rewriter, counter, rewriter.take_region(op), op.operand_group("initArgs"))
    rewriter.set_attributes(loop, rewriter.carried_attributes(op, loop.name))
    rewriter.replace(op, loop.results)
    end = loop.body.ops[-1]
    rewriter.at(end).create_in_place_of(end, "affine.yield", end.operands)
    rewriter.erase(end)
    correct_roles(rewriter, loop.walk())
    return loop


def _raise_access(rewriter: Rewriter, op: Operation) -> Operation:
    map_, indices = _indices(op, Validity())
    operands = [*op.operands[: op.operand_slice("indices").start], *indices]
    made = rewriter.create_in_place_of(op, _ACCESSES[op.name], operands, op.result_types, {"map": map_})
    rewriter.replace(op, made.results)
    return made


def _erase_unused(rewriter: Rewriter, values: list[Value]) -> None:
    """Erases the arithmetic that has gone into a map."""
    while values:
        op = values.pop().defining_op
        is_arithmetic = op and (op.name in (*_OPERATORS, *_EXTREMES) or is_constant(op))
        if op and op.parent and is_arithmetic and not op.result.users:
            values += op.operands
            rewriter.erase(op)


def _counter(loop: Operation, validity: Validity) -> Counter:
    lower, upper, step = loop.operands[:3]
    reader = _Reader(loop, validity)
    if lower.type is not INDEX or "unsignedCmp" in loop.attributes:
        raise reader.error("an affine loop counts in signed index values")
    if (stride := constant_integer(step) or 0) <= 0:
        raise reader.error(f"its step, {name_of(step)}, is not a positive constant")
    bounds = (reader.inputs.applied(reader.bound(*side)) for side in ((lower, "max"), (upper, "min")))
    return Counter(loop.body.arguments[0], next(bounds), next(bounds), stride)


def _indices(access: Operation, validity: Validity) -> Applied:
    reader = _Reader(access, validity)
    for name in access.definition.attributes:
        if name in access.attributes and str(access.attributes[name]) != access.definition.attributes[name].default:
            raise reader.error(f"an affine access has no '{name}'")
    return reader.inputs.applied([reader.expression(index) for index in access.operand_group("indices")])


class _Reader:
    """Reads index arithmetic as affine expressions that are valid in the place of `user`."""

    def __init__(self, user: Operation, validity: Validity) -> None:
        self.user = user
        self.validity = validity
        self.inputs = Inputs()
        self._terms = 0

    def error(self, reason: str) -> PassError:
        return PassError(f"cannot raise this {self.user.name} to affine: {reason}", self.user.origin)

    def bound(self, value: Value, extreme: str) -> list[AffineExpr]:
        op = value.defining_op
        self._terms += 1
        if op is None or _EXTREMES.get(op.name) != extreme or self._terms > _MOST_TERMS or self._is_symbol(value):
            return [self.expression(value)]
        if op.definition.dialect == "arith":
            return [expr for operand in op.operands for expr in self.bound(operand, extreme)]
        map_ = op.attribute("map", AffineMap)
        operands = [self.expression(operand) for operand in op.operands]
        results = [result.substitute(operands[: map_.dims], operands[map_.dims :]) for result in map_.results]
        if not results or not all(result.is_pure_affine for result in results):
            raise self.error(f"{name_of(value)} is not an affine bound")
        return results

    def expression(self, value: Value) -> AffineExpr:
        op = value.defining_op
        self._terms += 1
        if (constant := constant_integer(value)) is not None:
            return Const(constant)
        if self._is_symbol(value):
            return self.inputs.symbol(value)
        if self.validity.dimension(value, self.user) is True:
            return self.inputs.dim(value)
        if op and op.name in _OPERATORS and self._terms <= _MOST_TERMS:
            kind = _OPERATORS[op.name]
            left, right = map(self.expression, op.operands)
            is_scaling = kind == "*" and (isinstance(left, Const) or isinstance(right, Const))
            if kind == "+" or is_scaling or (isinstance(right, Const) and right.value > 0):
                return combine(kind, left, -right if op.name == "arith.subi" else right)
        source = f"'{op.name}' computes it" if op else "it changes, and is not the counter of an affine loop"
        raise self.error(f"{name_of(value)} is not an affine index, as {source}")

    def _is_symbol(self, value: Value) -> bool:
        return self.validity.symbol(value, self.user) is True
