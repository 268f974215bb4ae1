"""The named ops: their loops, how they index each operand, and what they compute.

A pattern is `loops: input, input -> output`, with a letter for each loop. Capitals are reductions. `(hH)` is a sliding
window, `h * stride + H * dilation`, and `_` a scalar. An op with no pattern works element by element, at any rank.
"""

from collections.abc import Callable
from typing import NamedTuple

from mlir_lsp.dialects.linalg.scalars import BINARY, UNARY, Scalars
from mlir_lsp.ir.operation import Value
from mlir_lsp.ir.types import F64, I32, I64

#: Takes a Scalars, then an element of each operand, and gives the output's new element.
Formula = Callable[..., Value]


class Named(NamedTuple):
    inputs: int
    formula: Formula
    pattern: str | None = None
    #: Whether casts are unsigned; None where the op's `cast` attribute says.
    is_unsigned: bool | None = False


def _multiply_add(s: Scalars, a: Value, b: Value, out: Value) -> Value:
    return s.add(out, s.mul(s.cast(a), s.cast(b)))


def _multiply_add_from_zero_points(s: Scalars, a: Value, b: Value, a_zero: Value, b_zero: Value, out: Value) -> Value:
    return s.add(out, s.mul(s.sub(s.cast(a), s.cast(a_zero)), s.sub(s.cast(b), s.cast(b_zero))))


def _random(s: Scalars, low: Value, high: Value, seed: Value, _out: Value) -> Value:
    """Two steps of a linear congruential generator, one for each index, scaled into `low..high`."""

    def step(state: Value) -> Value:
        scaled = s.mul(state, s.cast(s.constant(1103515245, I64), I32))
        return s.add(scaled, s.cast(s.constant(12345, I64), I32))

    half_range = s.cast(s.constant(2**31 - 1, I64), F64)
    column, row = s.cast(s.index(1), I32), s.cast(s.index(0), I32)
    drawn = s.add(half_range, s.cast(step(s.add(column, step(s.add(row, seed)))), F64))
    return s.cast(s.add(s.mul(drawn, s.mul(s.sub(high, low), s.constant(2.3283064e-10, F64))), low))


def _unary(function: str) -> Named:
    return Named(1, lambda s, a, _out: s.unary(function, a))


def _binary(function: str) -> Named:
    return Named(2, lambda s, a, b, _out: s.binary(function, a, b))


def _pooling(function: str, pattern: str) -> Named:
    return Named(2, lambda s, a, _window, out: s.binary(function, out, s.cast(a)), pattern, "unsigned" in function)


def _quantized(plain: str) -> Named:
    return Named(4, _multiply_add_from_zero_points, _PRODUCTS[plain].replace(" ->", ", _, _ ->"))


#: By the spelling of `#linalg.elementwise_kind`.
ELEMENTWISE = {
    **{function: _unary(function) for function in UNARY},
    **{function: _binary(function) for function in BINARY},
    "select": Named(3, lambda s, condition, a, b, _out: s.select(condition, a, b)),
}

_PRODUCTS = {
    "dot": "K: K, K -> _",
    "matvec": "mK: mK, K -> m",
    "vecmat": "nK: K, Kn -> n",
    "matmul": "mnK: mK, Kn -> mn",
    "mmt4d": "mnKijL: mKiL, nKjL -> mnij",
    "batch_matvec": "bmK: bmK, bK -> bm",
    "batch_vecmat": "bnK: bK, bKn -> bn",
    "batch_matmul": "bmnK: bmK, bKn -> bmn",
    "batch_mmt4d": "bmnKijL: bmKiL, bnKjL -> bmnij",
    "batch_reduce_matmul": "BmnK: BmK, BKn -> mn",
    "conv_1d": "wW: (wW), W -> w",
    "conv_1d_nwc_wcf": "nwfWC: n(wW)C, WCf -> nwf",
    "conv_1d_ncw_fcw": "nfwCW: nC(wW), fCW -> nfw",
    "conv_2d": "hwHW: (hH)(wW), HW -> hw",
    "conv_2d_nhwc_hwcf": "nhwfHWC: n(hH)(wW)C, HWCf -> nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWC: n(hH)(wW)C, fHWC -> nhwf",
    "conv_2d_nchw_fchw": "nfhwCHW: nC(hH)(wW), fCHW -> nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwCHW: ngC(hH)(wW), fgCHW -> ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwCHW: ngC(hH)(wW), gfCHW -> ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWC: n(hH)(wW)gC, gfHWC -> nhwgf",
    "conv_3d": "dhwDHW: (dD)(hH)(wW), DHW -> dhw",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWC: n(dD)(hH)(wW)C, DHWCf -> ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwCDHW: nC(dD)(hH)(wW), fCDHW -> nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: n(wW)c, Wc -> nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: nc(wW), cW -> ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: n(wW)c, Wcm -> nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: n(hH)(wW)c, HWc -> nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nc(hH)(wW), cHW -> nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: n(hH)(wW)c, HWcm -> nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: n(dD)(hH)(wW)c, DHWc -> ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: nc(dD)(hH)(wW), cDHW -> ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: n(dD)(hH)(wW)c, DHWcm -> ndhwcm",
}
_WITH_QUANTIZED_TWIN = (
    *("conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw", "conv_2d_ngchw_gfchw", "conv_2d_nhwgc_gfhwc"),
    *("conv_3d_ndhwc_dhwcf", "depthwise_conv_2d_nhwc_hwc", "depthwise_conv_2d_nhwc_hwcm"),
)

#: A layout's pattern, and the poolings that it has.
_POOLINGS = {
    "nwc": ("nwcW: n(wW)c, W -> nwc", "sum max min max_unsigned min_unsigned"),
    "ncw": ("ncwW: nc(wW), W -> ncw", "sum max"),
    "nhwc": ("nhwcHW: n(hH)(wW)c, HW -> nhwc", "sum max min max_unsigned min_unsigned"),
    "nchw": ("nchwHW: nc(hH)(wW), HW -> nchw", "sum max"),
    "ndhwc": ("ndhwcDHW: n(dD)(hH)(wW)c, DHW -> ndhwc", "sum max min"),
}
_FUNCTIONS = {"sum": "add", "max": "max_signed", "min": "min_signed"}

_BY_SHORT_NAME = {
    **{name: ELEMENTWISE[name] for name in (*UNARY, "add", "sub", "mul", "div", "div_unsigned", "powf", "select")},
    **{name: ELEMENTWISE[_FUNCTIONS[name]] for name in ("max", "min")},
    **{name: Named(2, _multiply_add, pattern) for name, pattern in _PRODUCTS.items()},
    **{name: Named(2, _multiply_add, _PRODUCTS[name], None) for name in ("matmul", "batch_matmul")},
    **{f"quantized_{name}": _quantized(name) for name in ("matmul", "batch_matmul")},
    **{f"{name}_q": _quantized(name) for name in _WITH_QUANTIZED_TWIN},
    **{
        f"pooling_{layout}_{kind}": _pooling(_FUNCTIONS.get(kind, kind), pattern)
        for layout, (pattern, kinds) in _POOLINGS.items()
        for kind in kinds.split()
    },
    "copy": Named(1, lambda s, a, _out: s.cast(a), is_unsigned=None),
    "fill": Named(1, lambda _s, value, _out: value),
    "fill_rng_2d": Named(3, _random, "mn: _, _, _ -> mn"),
}
NAMED = {f"linalg.{name}": named for name, named in _BY_SHORT_NAME.items()}

#: Named ops whose `indexing_maps` may transpose or broadcast what their pattern says.
MATMULS = ("linalg.matmul", "linalg.batch_matmul", "linalg.batch_reduce_matmul")

#: Ops that have a formula, but get their maps in another way.
FORMULAS = {
    "linalg.contract": Named(2, _multiply_add, is_unsigned=None),
    **dict.fromkeys(("linalg.transpose", "linalg.broadcast"), NAMED["linalg.fill"]),
}
