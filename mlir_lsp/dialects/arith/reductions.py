"""What each of arith's kinds of reduction starts from, and combines with."""

import math

from mlir_lsp.ir.attributes import Attribute, IntegerAttr, wrap_integer
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.types import FloatType, Type, bit_width

_FLOAT_IDENTITIES = {
    # Adding 0.0 would turn -0.0 into 0.0.
    "addf": -0.0,
    "mulf": 1.0,
    "maximumf": -math.inf,
    "minimumf": math.inf,
    "maxnumf": math.nan,
    "minnumf": math.nan,
}
_INTEGER_IDENTITIES = {"addi": 0, "muli": 1, "andi": -1, "ori": 0, "xori": 0, "maxu": 0, "minu": -1}


def combiner(kind: str) -> str:
    return f"arith.{kind}i" if kind in ("maxs", "mins", "maxu", "minu") else f"arith.{kind}"


def broken_promises(kind: str) -> dict[str, None]:
    """The flags to remove from an op once it combines lanes that start from the identity."""
    is_finite = math.isfinite(_FLOAT_IDENTITIES.get(kind, 0))
    return dict.fromkeys(["overflowFlags"] if is_finite else ["overflowFlags", "fastmath"])


def identity(kind: str, type_: Type) -> Attribute | None:
    """The value that a reduction starts from. None for a kind that has none in this type."""
    if isinstance(type_, FloatType):
        return float_attr(_FLOAT_IDENTITIES[kind], type_) if kind in _FLOAT_IDENTITIES else None
    if not (width := bit_width(type_)):
        return None
    least = -(1 << (width - 1))
    value = {**_INTEGER_IDENTITIES, "maxs": least, "mins": -least - 1}.get(kind)
    return None if value is None else IntegerAttr(wrap_integer(value, type_), type_)
