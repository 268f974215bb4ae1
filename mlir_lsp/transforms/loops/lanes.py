"""How each value in a loop differs between neighbouring iterations, which are to be the lanes of a vector."""

from typing import NoReturn

from mlir_lsp.analysis.accesses import accesses_of
from mlir_lsp.analysis.loops import Applied, counter_of
from mlir_lsp.interfaces.effects import effects_of
from mlir_lsp.ir.affine import AffineMap, Kind
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import INDEX, FloatType, IntegerType, Type, bit_width
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.diagnostics import Note
from mlir_lsp.transforms.loops.refusals import cannot, name_of

ACTION = "vectorize {}"
#: The element widths that can be loaded as a vector. LLVM packs other widths, so they lie differently in memory.
_WHOLE_WIDTHS = (8, 16, 32, 64)

#: A pair: how much an expression grows from lane to lane (None if that varies), and its value if it is constant.
_Growth = tuple[int | None, int | None]


class Lanes:
    """Classifies the values of a loop's body. Raises PassError if the body has no vector form."""

    def __init__(self, loop: Operation) -> None:
        self.loop = loop
        counter = counter_of(loop)
        #: The indices that grow evenly from lane to lane, and by how much. They stay scalars, for the first lane.
        self.strides: dict[Value, int] = {counter.value: counter.step}
        #: The values that become vectors.
        self.vectors: set[Value] = set(loop.body.arguments[1:])
        #: For each access that moves from lane to lane, the dimension that it moves along.
        self.axes: dict[Operation, int] = {}
        for op in list(loop.walk())[1:]:
            self._classify(op)

    def varies(self, value: Value) -> bool:
        return value in self.vectors or value in self.strides

    def _classify(self, op: Operation) -> None:
        if op.name in ("affine.load", "affine.store"):
            self._access(op)
        elif op.name == "affine.apply":
            (stride,) = self._growth(op, Applied(op.attribute("map", AffineMap), op.operands))
            if stride:
                self.strides[op.result] = stride
        elif op.name in ("affine.for", "affine.if"):
            if any(map(self.varies, op.operands[: len(op.operands) - len(op.body.arguments[1:])])):
                self._fail(op, f"the {op.name} within it would go different ways in different lanes")
            self._widen(op, *op.results, *op.body.arguments[1:])
        elif op.name != "affine.yield":
            self._computation(op)

    def _computation(self, op: Operation) -> None:
        is_varying = any(map(self.varies, op.operands))
        writes = any(access.is_write for access in accesses_of(op))
        # The lanes would share what each iteration allocates for itself.
        is_plain = not (op.regions or writes or any(effect.kind == "alloc" for effect in effects_of(op)))
        is_elementwise = op.has_trait("Vectorizable") and all(map(_is_scalar, op.operand_types))
        if not is_plain or (is_varying and not is_elementwise):
            self._fail(op, f"'{op.name}' has no vector form")
        if is_varying:
            self._widen(op, *op.results)

    def _widen(self, op: Operation, *values: Value) -> None:
        for value in values:
            if not _is_scalar(value.type):
                self._fail(op, f"arith has no vectors of '{value.type}'")
        self.vectors.update(values)

    def _access(self, op: Operation) -> None:
        (access,) = accesses_of(op)
        assert access.memref is not None and access.indices is not None
        strides = self._growth(op, access.indices)
        moved = (op.results or op.operands)[0]
        if not any(strides) and not access.is_write:
            return
        if [stride for stride in strides if stride] != [1]:
            self._fail(op, f"its iterations do not touch neighbouring elements of {name_of(access.memref)}")
        if moved.type is not INDEX and not (_is_scalar(moved.type) and bit_width(moved.type) in _WHOLE_WIDTHS):
            self._fail(op, f"elements of '{moved.type}' cannot be moved as a vector")
        self.axes[op] = strides.index(1)
        self.vectors.update(op.results)

    def _growth(self, op: Operation, applied: Applied) -> list[int]:
        def of_operand(value: Value) -> _Growth:
            return None if value in self.vectors else self.strides.get(value, 0), None

        found = [stride for stride, _ in applied.fold(lambda number: (0, number), of_operand, _joined)]
        if None in found:
            self._fail(op, f"an index of the {op.name} within it does not grow evenly")
        return [stride or 0 for stride in found]

    def _fail(self, op: Operation, reason: str) -> NoReturn:
        notes = [Note(op.origin, f"this {op.name}")] if op.origin else []
        raise PassError(f"{cannot(ACTION, self.loop)}: {reason}", self.loop.origin, notes)


def _joined(kind: Kind, left: _Growth, right: _Growth) -> _Growth:
    first, _ = left
    second, factor = right
    if first is None or second is None:
        return None, None
    if kind == "+" or first == second == 0:
        return first + second, None
    return first * factor if kind == "*" and factor is not None else None, None


def _is_scalar(type_: Type) -> bool:
    return type_ is INDEX or isinstance(type_, FloatType) or (isinstance(type_, IntegerType) and not type_.signedness)
