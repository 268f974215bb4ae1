"""The scalar functions that the bodies of named ops are made of, and which op stands for each at which type."""

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import Attribute, IntegerAttr
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import INDEX, ComplexType, FloatType, IntegerType, Type

#: For floats alone. `reciprocal` and `square` are unary too, but are not one op on one value.
_UNARY = {
    **{name: f"math.{name}" for name in ("exp", "log", "ceil", "floor", "round", "sqrt", "rsqrt", "tanh", "erf")},
    "abs": "math.absf",
    "negf": "arith.negf",
}
UNARY = (*_UNARY, "reciprocal", "square")

_CLASSES = ("floats", "integers", "bools", "complex numbers")
#: A column for each of the classes.
BINARY = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf", None, None, None),
}


class Unbuildable(Exception):
    """No body exists for these element types."""


def _class_of(left: Type, right: Type) -> str:
    if isinstance(left, FloatType) and isinstance(right, FloatType):
        return "floats"
    if isinstance(left, IntegerType) and isinstance(right, IntegerType):
        return "bools" if left.width == right.width == 1 else "integers"
    if isinstance(left, ComplexType) and isinstance(right, ComplexType):
        return "complex numbers"
    raise Unbuildable(f"its operands must be all complex, all floats or all integers, but got '{left}' and '{right}'")


class Scalars:
    """Appends scalar ops to a block whose last argument is the output's element."""

    def __init__(self, block: Block, is_unsigned: bool = False) -> None:
        self.block, self.is_unsigned = block, is_unsigned

    def emit(self, name: str, type_: Type, *operands: Value, **attributes: Attribute) -> Value:
        definition = bundled_registry().op(name)
        assert definition is not None
        return self.block.append(Operation.create(definition, operands, [type_], attributes)).result

    def constant(self, value: float, type_: Type) -> Value:
        held = float_attr(value, type_) if isinstance(type_, FloatType) else IntegerAttr(int(value), type_)
        return self.emit("arith.constant", type_, value=held)

    def index(self, loop: int) -> Value:
        return self.emit("linalg.index", INDEX, dim=IntegerAttr(loop))

    def unary(self, function: str, value: Value) -> Value:
        type_ = value.type
        if not isinstance(type_, FloatType):
            raise Unbuildable(f"unsupported non numeric type: {function} takes a float, but got '{type_}'")
        if function == "reciprocal":
            return self.binary("div", self.constant(1.0, type_), value)
        return self.mul(value, value) if function == "square" else self.emit(_UNARY[function], type_, value)

    def binary(self, function: str, left: Value, right: Value) -> Value:
        kind = _class_of(left.type, right.type)
        name = BINARY[function][_CLASSES.index(kind)]
        if name is None:
            raise Unbuildable(f"unsupported operation: {function} with {kind} ('{left.type}')")
        return self.emit(name, left.type, left, right)

    def add(self, left: Value, right: Value) -> Value:
        return self.binary("add", left, right)

    def sub(self, left: Value, right: Value) -> Value:
        return self.binary("sub", left, right)

    def mul(self, left: Value, right: Value) -> Value:
        return self.binary("mul", left, right)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self.emit("arith.select", if_false.type, condition, if_true, if_false)

    def cast(self, value: Value, to: Type | None = None) -> Value:
        """To the output's element type by default. Where no cast exists, the value stays as it is."""
        to = to or self.block.arguments[-1].type
        if value.type is to:
            return value
        if isinstance(to, ComplexType):
            return self._to_complex(value, to)
        name = self._conversion(value.type, to)
        return self.emit(name, to, value) if name else value

    def _conversion(self, source: Type, to: Type) -> str | None:
        sign = "u" if self.is_unsigned else "s"
        match source, to:
            case FloatType(), IntegerType():
                return f"arith.fpto{sign}i"
            case IntegerType(), FloatType():
                return f"arith.{sign}itofp"
            case IntegerType(width=had), IntegerType(width=wanted) if had != wanted:
                return f"arith.ext{sign}i" if wanted > had else "arith.trunci"
            case FloatType(width=had), FloatType(width=wanted) if had != wanted:
                return "arith.extf" if wanted > had else "arith.truncf"
        return "arith.index_cast" if source is INDEX and isinstance(to, IntegerType) else None

    def _to_complex(self, value: Value, to: ComplexType) -> Value:
        source = value.type
        if not isinstance(to.element, FloatType):
            return value
        if isinstance(source, ComplexType) and isinstance(source.element, FloatType):
            parts = [self.emit(name, source.element, value) for name in ("complex.re", "complex.im")]
            return self.emit("complex.create", to, *[self.cast(part, to.element) for part in parts])
        if isinstance(source, FloatType | IntegerType):
            return self.emit("complex.create", to, self.cast(value, to.element), self.constant(0.0, to.element))
        return value
