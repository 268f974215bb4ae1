"""Constants and integer arithmetic, of the arith and index dialects, and the float ops that LLVM has as they are."""

from collections.abc import Sequence

from mlir_lsp.conversions.to_llvm.lowering import Lowering, lowers, lowers_rows
from mlir_lsp.conversions.to_llvm.types import lowered_type
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.interfaces.constants import folded_index
from mlir_lsp.ir.attributes import Attribute, DenseElementsAttr, FloatAttr, IntegerAttr, wrap_integer
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, I64, INDEX, IntegerType, Type, bit_width, element_or_self
from mlir_lsp.rewrite.patterns import NoMatch

#: What LLVM's atomics and reductions call each minimum and maximum of floats.
FLOAT_EXTREMES = {"minnumf": "fmin", "maxnumf": "fmax", "minimumf": "fminimum", "maximumf": "fmaximum"}
#: Ops with a counterpart that takes the same operands.
DIRECT = {
    **{f"arith.{name}i": name for name in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{f"index.{name}": name for name in ("add", "sub", "mul", "and", "or", "xor", "shl")},
    **{f"arith.{name}f": f"f{name}" for name in ("add", "sub", "mul", "div", "rem", "neg")},
    **{f"arith.{name}f": f"intr.{name}" for name in ("maximum", "minimum", "maxnum", "minnum")},
    **{f"arith.{name}": name for name in ("fptosi", "fptoui", "sitofp", "uitofp")},
    "arith.extsi": "sext",
    "arith.extui": "zext",
    "arith.trunci": "trunc",
    **{
        spelling.format(name): mnemonic
        for spelling in ("arith.{}i", "index.{}")
        for name, mnemonic in {
            "divs": "sdiv",
            "divu": "udiv",
            "rems": "srem",
            "remu": "urem",
            "shrs": "ashr",
            "shru": "lshr",
            "maxs": "intr.smax",
            "maxu": "intr.umax",
            "mins": "intr.smin",
            "minu": "intr.umin",
        }.items()
    },
}


@lowers_rows(*DIRECT)
def _direct(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    if DIRECT[op.name] == "srem":
        if element_or_self(types[0]) is I1:
            return b.number(0, types[0])
        operands = [operands[0], _without_minus_one(b, operands[1])]
    return b.llvm(DIRECT[op.name], operands, types[0], **b.flags(op, DIRECT[op.name]))


def _without_minus_one(b: Lowering, divisor: Value) -> Value:
    """Replaces a divisor of -1 with 1, which leaves the same remainder. srem traps on the least integer and -1."""
    number = folded_index(divisor)
    if isinstance(number, int) and number != -1:
        return divisor
    return b.choose(b.test("eq", divisor, -1), 1, divisor)


def lowered_constant(value: Attribute) -> Attribute:
    if isinstance(value, IntegerAttr):
        type_ = lowered_type(value.type)
        return IntegerAttr(wrap_integer(value.value, type_), type_)
    if isinstance(value, FloatAttr) and isinstance(type_ := lowered_type(value.type), IntegerType):
        return IntegerAttr(wrap_integer(value.bits, type_), type_)
    if isinstance(value, DenseElementsAttr) and value.type.element is INDEX:
        return DenseElementsAttr(value.type.with_element(I64), value.data)
    return value


@lowers("arith.constant", "index.constant", "index.bool.constant")
def _constant(b: Lowering, op: Operation) -> Value:
    type_ = lowered_type(op.result.type)
    carried = b.flags(op, "mlir.constant")
    return b.llvm("mlir.constant", (), type_, **carried, value=lowered_constant(op.attributes["value"]))


@lowers("index.sizeof")
def _index_width(b: Lowering, op: Operation) -> Value:
    return b.number(I64.width)


@lowers_rows("arith.cmpi", "arith.cmpf", "index.cmp")
def _compare(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    mnemonic = "fcmp" if op.name == "arith.cmpf" else "icmp"
    predicate = case_of(op, "pred" if op.name == "index.cmp" else "predicate")
    return b.llvm(mnemonic, operands, types[0], **b.flags(op, mnemonic), predicate=predicate)


@lowers_rows("arith.select", small_floats=True)
def _select(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return b.llvm("select", operands, types[0], **b.flags(op, "select"))


@lowers_rows("arith.bitcast", small_floats=True)
def _bitcast(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    return b.cast("bitcast", operands[0], element_or_self(types[0]))


@lowers_rows("arith.index_cast", "arith.index_castui", "index.casts", "index.castu")
def _index_cast(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    if llvm.is_struct(types[0]) and {bit_width(element_or_self(v.type)) for v in (*op.operands, op.result)} != {64}:
        raise NoMatch("the elements of a memref cannot change their width")
    return b.resize(operands[0], element_or_self(types[0]), signed=op.name in ("arith.index_cast", "index.casts"))


@lowers_rows("arith.ceildivui", "index.ceildivu")
def _unsigned_ceiling(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    is_inexact = b.test("ne", b.compute("urem", *operands), 0)
    return b.compute("add", b.compute("udiv", *operands), b.cast("zext", is_inexact, element_or_self(types[0])))


@lowers_rows("arith.ceildivsi", "index.ceildivs", "arith.floordivsi", "index.floordivs")
def _signed_rounding(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> Value:
    """Lowers signed ceildiv and floordiv. sdiv rounds to zero, so an inexact quotient may be one short."""
    is_ceiling = "ceil" in op.name
    quotient = b.compute("sdiv", *operands)
    is_inexact = b.test("ne", b.compute("srem", *operands), 0)
    is_short = b.compute("and", is_inexact, b.test("sge" if is_ceiling else "slt", b.compute("xor", *operands), 0))
    return b.compute("add" if is_ceiling else "sub", quotient, b.cast("zext", is_short, element_or_self(types[0])))


@lowers_rows("arith.addui_extended")
def _add_with_carry(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    total = b.compute("add", *operands)
    return [total, b.test("ult", total, operands[0])]


@lowers_rows("arith.mulsi_extended", "arith.mului_extended")
def _wide_product(b: Lowering, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    element = element_or_self(types[0])
    width = bit_width(element) or 0
    signed = op.name == "arith.mulsi_extended"
    product = b.compute("mul", *(b.resize(value, IntegerType(2 * width), signed) for value in operands))
    return [b.resize(product, element), b.resize(b.compute("lshr", product, width), element)]
