"""Types. A dynamic size, stride or offset is None."""

import math
import re
from typing import Any, Literal, Self

from mlir_lsp.ir.base import Attribute, Opaque, Parametric, Unknown
from mlir_lsp.ir.base import Type as Type
from mlir_lsp.ir.interning import Interned

Shape = tuple[int | None, ...]

_WORD = re.compile(r"[A-Za-z0-9_$.]+")


class UnknownType(Type, Unknown):
    """The type of a value that an opaque or broken op defines. Nothing is reported about it."""


class IntegerType(Type):
    width: int
    signedness: Literal["", "s", "u"] = ""


class IndexType(Type):
    pass


class FloatType(Type):
    name: str

    @property
    def width(self) -> int:
        return 19 if self.name == "tf32" else int(self.name.lstrip("bf").split("E")[0])


class NoneType(Type):
    pass


class ComplexType(Type):
    element: Type


class TupleType(Type):
    members: tuple[Type, ...]


class FunctionType(Type):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]


class ShapedType(Type):
    """A vector, tensor or memref, ranked or not."""

    element: Type

    def with_element(self, element: Type) -> Self:
        _, *rest = (getattr(self, field) for field in type(self).fields)
        return type(self)(element, *rest)


class RankedType(ShapedType):
    shape: Shape

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return None not in self.shape

    @property
    def count(self) -> int | None:
        """The number of elements, or None if a size is dynamic."""
        return math.prod(size for size in self.shape if size is not None) if self.is_static else None


class VectorType(RankedType):
    shape: tuple[int, ...]
    #: The indices of the scalable dimensions, ascending.
    scalable: tuple[int, ...] = ()


class TensorType(RankedType):
    encoding: Attribute | None = None


class MemRefType(RankedType):
    #: None for the identity layout, however it was written.
    layout: Attribute | None = None
    #: None for the default space, including a written 0.
    space: Attribute | None = None


class UnrankedTensorType(ShapedType):
    pass


class UnrankedMemRefType(ShapedType):
    space: Attribute | None = None


class DialectType(Type, Parametric):
    """A type whose syntax we know, such as `!llvm.ptr<1>`. Parameters at their default are left out."""

    name: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def get(self, parameter: str, default: Any = None) -> Any:
        return next((value for name, value in self.parameters if name == parameter), default)


class OpaqueType(Type, Opaque):
    """A type whose syntax we cannot read. `body` is what follows `!dialect.`, or stands in `!dialect<...>`."""

    dialect: str
    body: str


UNKNOWN = UnknownType()
INDEX = IndexType()
I1, I8, I16, I32, I64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))


def element_or_self(type_: Type) -> Type:
    return type_.element if isinstance(type_, ShapedType) else type_


def shaped_like(model: Type, element: Type) -> Type:
    """Returns `model` with this element type if `model` is shaped, and otherwise just `element`."""
    return model.with_element(element) if isinstance(model, ShapedType) else element


def bit_width(type_: Type) -> int | None:
    """Returns the width of an integer or a float type. An index counts as the 64 bits that its constants have."""
    return type_.width if isinstance(type_, IntegerType | FloatType) else 64 if type_ is INDEX else None


def may_be_equal(a: Type | Attribute, b: Type | Attribute) -> bool:
    """Whether two types or attributes are equal, or differ only in unknown parts or in the spelling of opaque ones."""
    if a is b:
        return True
    pending: list[tuple[Any, Any]] = [(a, b)]
    # Aliases can make a small graph of what is a huge tree.
    seen = set()
    while pending:
        left, right = pending.pop()
        if left is right or isinstance(left, Unknown) or isinstance(right, Unknown):
            continue
        if isinstance(left, Opaque) or isinstance(right, Opaque):
            if not _may_be_respelled(left, right):
                return False
        elif isinstance(left, Interned) and type(left) is type(right):
            if (left, right) not in seen:
                seen.add((left, right))
                pending += ((getattr(left, field), getattr(right, field)) for field in type(left).fields)
        elif isinstance(left, tuple) and isinstance(right, tuple) and len(left) == len(right):
            pending += zip(left, right, strict=True)
        elif left != right:
            return False
    return True


def _may_be_respelled(left: object, right: object) -> bool:
    if isinstance(left, Opaque) and isinstance(right, Opaque) and _WORD.fullmatch(left.body + right.body):
        return (left.dialect, left.body) == (right.dialect, right.body)
    if isinstance(left, Attribute) and isinstance(left, Opaque) and isinstance(right, Opaque):
        # Dialects give attributes shorthands under other mnemonics.
        return left.dialect == right.dialect
    return dialect_name(left) == dialect_name(right)


def dialect_name(value: object) -> str | None:
    """Returns the "dialect.mnemonic" of a dialect's type or attribute, even an opaque one."""
    if isinstance(value, Opaque):
        mnemonic = _WORD.match(value.body.lstrip())
        return f"{value.dialect}.{mnemonic[0] if mnemonic else ''}"
    return value.name if isinstance(value, Parametric) else None
