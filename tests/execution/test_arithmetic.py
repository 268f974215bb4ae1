"""Compiled ops against their definitions, on values that are known only when the program runs."""

import json
import math
import platform
from fractions import Fraction
from itertools import product

import numpy
import pytest
from support.running import output_of

from mlir_lsp.ir.attributes import wrap_integer
from mlir_lsp.ir.floats import FORMATS, from_bits, to_bits
from mlir_lsp.ir.types import BF16, F16, I8, FloatType

SMALL_FLOATS = [FloatType(name) for name in FORMATS if FloatType(name).width <= 8]


def computed(inputs, body, results):
    """Runs `body` on each row of `inputs`, a mapping from "%name: type" to a column. Gives a column for each result."""
    names, types = zip(*(key.split(": ") for key in inputs), strict=True)
    count = len(next(iter(inputs.values())))
    outputs = [(f"%r{n}", type_) for n, type_ in enumerate(results)]
    buffers = [f"{name}s: memref<{count}x{type_}>" for name, type_ in (*zip(names, types, strict=True), *outputs)]
    loads = [f"{n} = affine.load {n}s[%i] : memref<{count}x{t}>" for n, t in zip(names, types, strict=True)]
    stores = [f"affine.store {n}, {n}s[%i] : memref<{count}x{t}>" for n, t in outputs]
    lines = [f"func.func @main({', '.join(buffers)}) {{", f"affine.for %i = 0 to {count} {{"]
    text = "\n".join([*lines, *loads, *body, *stores, "}", "return", "}"])
    printed = output_of(text, *map(json.dumps, inputs.values()), *["0"] * len(results), print_arguments=True)
    return [[float(n) for n in line.split("[")[1][:-1].split(",")] for line in printed.splitlines()[len(inputs) :]]


def same(found, wanted, tolerance=0.0):
    numpy.testing.assert_allclose(found, wanted, rtol=tolerance, equal_nan=True)


INTEGER_OPS = {
    "arith.ceildivsi": lambda a, b: -(-a // b),
    "arith.floordivsi": lambda a, b: a // b,
    "arith.ceildivui": lambda a, b: -(-(a % 256) // (b % 256)),
    "arith.divsi": lambda a, b: int(a / b),
    "arith.remsi": lambda a, b: a - int(a / b) * b,
    "arith.remui": lambda a, b: a % 256 % (b % 256),
    "arith.maxui": lambda a, b: max(a % 256, b % 256),
    "arith.minsi": min,
    "math.ipowi": lambda a, b: a**b if b >= 0 else a**-b if abs(a) == 1 else 0,
}


def test_integers():
    edges = [-128, -127, -7, -2, -1, 0, 1, 2, 7, 127]
    pairs = [(a, b) for a, b in product(edges, edges) if b and (a, b) != (-128, -1)]
    body = [f"%r{n + 4} = {name} %a, %b : i8" for n, name in enumerate(INTEGER_OPS)]
    body += ["%low, %r0 = arith.mulsi_extended %a, %b : i8", "%r1, %r2 = arith.mului_extended %a, %b : i8"]
    body += ["%sum, %r3 = arith.addui_extended %a, %b : i8, i1"]
    extended = [
        lambda a, b: a * b >> 8,
        lambda a, b: a * b,
        lambda a, b: a % 256 * (b % 256) >> 8,
        lambda a, b: a % 256 + b % 256 >> 8,
    ]
    inputs = {"%a: i8": [a for a, _ in pairs], "%b: i8": [b for _, b in pairs]}
    columns = computed(inputs, body, ["i8"] * 3 + ["i1"] + ["i8"] * len(INTEGER_OPS))
    assert columns == [[wrap_integer(f(*pair), I8) for pair in pairs] for f in (*extended, *INTEGER_OPS.values())]


def test_minimum_and_maximum_of_nan():
    a, b = zip(*product([math.nan, -1.0, 2.0, math.inf], repeat=2), strict=True)
    ops = {"maximumf": numpy.maximum, "minimumf": numpy.minimum, "maxnumf": numpy.fmax, "minnumf": numpy.fmin}
    body = [f"%r{n} = arith.{name} %a, %b : f32" for n, name in enumerate(ops)]
    same(computed({"%a: f32": a, "%b: f32": b}, body, ["f32"] * 4), [function(a, b) for function in ops.values()])


def test_math():
    values = [1e-9, 0.25, 0.5, 0.9]
    ops = {name: getattr(math, name) for name in ("asinh", "atanh", "cbrt", "erf", "erfc", "expm1", "log1p", "tan")}
    ops |= {"rsqrt": lambda x: x**-0.5, "roundeven": round, "round": lambda x: int(x + 0.5)}
    body = [f"%r{n + 2} = math.{name} %a : f64" for n, name in enumerate(ops)]
    body += ["%n = arith.constant -3 : i64", "%r0 = math.fpowi %a, %n : f64, i64", "%r1 = math.isnormal %a : f64"]
    wanted = [[function(x) for x in values] for function in (lambda x: x**-3, bool, *ops.values())]
    same(computed({"%a: f64": values}, body, ["f64", "i1"] + ["f64"] * len(ops)), wanted, 1e-5)


def test_narrowing_rounds_once():
    values = [1 + 2**-8 + 2**-40, 1 + 2**-11 + 2**-40, 1 + 2**-8, -1 - 3 * 2**-8, 1e-39, 6e-8, 1e300, math.inf]
    body = ["%b = arith.truncf %a : f64 to bf16", "%r0 = arith.bitcast %b : bf16 to i16"]
    body += ["%h = arith.truncf %a : f64 to f16", "%r1 = arith.bitcast %h : f16 to i16"]
    columns = computed({"%a: f64": values}, body, ["i16", "i16"])
    assert [[n % 2**16 for n in c] for c in columns] == [[to_bits(x, t) for x in values] for t in (BF16, F16)]


def test_rounding_modes():
    modes = {
        "downward": math.floor,
        "upward": math.ceil,
        "toward_zero": math.trunc,
        "to_nearest_even": round,
        "to_nearest_away": lambda x: math.trunc(x + math.copysign(Fraction(1, 2), x)),
    }
    # Here the f16 numbers are the integers.
    values = [sign * (1024 + quarters / 4) for sign in (1, -1) for quarters in range(8)]
    body = [f"%r{n} = arith.truncf %a {mode} : f32 to f16" for n, mode in enumerate(modes)]
    assert computed({"%a: f32": values}, body, ["f16"] * 5) == [list(map(f, values)) for f in modes.values()]


def test_small_floats_widen():
    body = []
    for n, type_ in enumerate(SMALL_FLOATS):
        narrow = f"arith.trunci %a : i16 to i{type_.width}"
        body += [f"%i{n} = {narrow}", f"%f{n} = arith.bitcast %i{n} : i{type_.width} to {type_}"]
        body += [f"%r{n} = arith.extf %f{n} : {type_} to f32"]
    columns = computed({"%a: i16": list(range(256))}, body, ["f32"] * len(SMALL_FLOATS))
    same(columns, [[from_bits(n % 2**t.width, t) for n in range(256)] for t in SMALL_FLOATS], 1e-5)


def test_small_floats_narrow_as_constants_do():
    types = [type_ for type_ in SMALL_FLOATS if FORMATS[type_.name].mantissa]
    values = [sign * n * 2.0**scale for sign in (1, -1) for n in (0, 16, 17, 19, 29, 31) for scale in range(-24, 16)]
    values += [math.inf, -math.inf, math.nan]
    body = [f"%f{n} = arith.truncf %a : f32 to {type_}" for n, type_ in enumerate(types)]
    body += [f"%r{n} = arith.bitcast %f{n} : {type_} to i{type_.width}" for n, type_ in enumerate(types)]
    columns = computed({"%a: f32": values}, body, [f"i{type_.width}" for type_ in types])
    for type_, column in zip(types, columns, strict=True):
        assert [n % 2**type_.width for n in column] == [to_bits(x, type_) for x in values], type_


@pytest.mark.parametrize(
    ("name", "source", "target", "wanted"), [("extf", "f4E2M1FN", "f32", 12), ("truncf", "f32", "f4E2M1FN", 1)]
)
def test_scaling(name, source, target, wanted):
    body = [f"%r0 = arith.scaling_{name} %a, %s : {source}, f8E8M0FNU to {target}"]
    assert computed({f"%a: {source}": [3], "%s: f8E8M0FNU": [4]}, body, [target]) == [[wanted]]


def test_the_remainder_of_the_least_integer():
    body = [
        "%r0 = arith.remsi %a, %b : i64",
        "%x = arith.index_cast %a : i64 to index\n%y = arith.index_cast %b : i64 to index",
        "%r1 = index.rems %x, %y",
        "%v = vector.broadcast %a : i64 to vector<2x2xi64>\n%w = vector.broadcast %b : i64 to vector<2x2xi64>",
        "%rows = arith.remsi %v, %w : vector<2x2xi64>\n%r2 = vector.extract %rows[1, 1] : i64 from vector<2x2xi64>",
    ]
    inputs = {"%a: i64": [-(2**63), -(2**63), 7], "%b: i64": [-1, -3, -1]}
    assert computed(inputs, body, ["i64", "index", "i64"]) == [[0, -2, 0]] * 3


@pytest.mark.parametrize("type_", ["f16", "bf16", "f32", "f64", "f80", "f128"])
def test_the_routines_that_llvm_calls_are_linked(type_):
    """Each result is small enough for any of the types to hold exactly."""
    if type_ == "f80" and platform.machine() not in ("x86_64", "AMD64"):
        pytest.skip("only x86 has f80")
    wide = "%a = arith.extsi %m : i32 to i128\n%b = arith.extsi %n : i32 to i128"
    body = [wide, f"%x = arith.sitofp %a : i128 to {type_}", f"%y = arith.uitofp %b : i128 to {type_}"]
    floats = {f"arith.{name} %x, %y": value for name, value in {"addf": 12, "mulf": 27, "divf": 3, "remf": 0}.items()}
    floats |= {"arith.maximumf %x, %y": 9, "arith.minnumf %x, %y": 3, "math.powf %y, %y": 27, "math.sqrt %x": 3}
    floats |= {"math.fma %x, %y, %y": 30, "math.roundeven %x": 9, "math.exp2 %y": 8, "math.floor %x": 9}
    lines = [f"{text} : {type_}" for text in floats]
    lines += [f"math.fpowi %y, %n : {type_}, i32", f"llvm.intr.powi(%y, %n) : ({type_}, i32) -> {type_}"]
    wanted = [*floats.values(), 27, 27]
    for other in ("f16", "bf16", "f32", "f64", *["f128"] * (type_ != "f80")):
        if FloatType(other).width < FloatType(type_).width:
            body.append(f"%as_{other} = arith.truncf %x : {type_} to {other}")
            lines.append(f"arith.extf %as_{other} : {other} to {type_}")
            wanted.append(9)
    for n, line in enumerate(lines):
        body += [f"%f{n} = {line}", f"%i{n} = arith.fpto{'su'[n % 2]}i %f{n} : {type_} to i128"]
        body.append(f"%r{n} = arith.trunci %i{n} : i128 to i32")
    assert computed({"%m: i32": [9], "%n: i32": [3]}, body, ["i32"] * len(lines)) == [[value] for value in wanted]


@pytest.mark.parametrize("type_", ["i128", "i256"])
def test_wide_division(type_):
    body = [f"%x = arith.extsi %a : i32 to {type_}", f"%y = arith.extsi %b : i32 to {type_}"]
    body += [f"%far = arith.constant 90 : {type_}", f"%high = arith.shli %x, %far : {type_}"]
    body += [f"%near = arith.constant 1000 : {type_}"]
    for n, name in enumerate(("divsi", "divui", "remsi", "remui")):
        body += [f"%w{n} = arith.{name} %high, %y : {type_}", f"%s{n} = arith.remui %w{n}, %near : {type_}"]
        body += [f"%r{n} = arith.trunci %s{n} : {type_} to i32"]
    quotient, remainder = divmod(5 << 90, 777)
    assert (
        computed({"%a: i32": [5], "%b: i32": [777]}, body, ["i32"] * 4) == [[quotient % 1000]] * 2 + [[remainder]] * 2
    )


def test_minimum_and_maximum_of_f128_order_zeros_and_keep_nan():
    a, b = [0.0, -0.0, math.nan, 1.0, 1.0], [-0.0, 0.0, 1.0, math.nan, 2.0]
    body = ["%x = arith.extf %a : f64 to f128", "%y = arith.extf %b : f64 to f128"]
    for n, name in enumerate(("maximumf", "minimumf")):
        body += [f"%w{n} = arith.{name} %x, %y : f128", f"%r{n} = arith.truncf %w{n} : f128 to f64"]
    body += ["%v = vector.from_elements %x, %y : vector<2xf128>"]
    body += ["%w2 = vector.reduction <maximumf>, %v : vector<2xf128> into f128", "%r2 = arith.truncf %w2 : f128 to f64"]
    *columns, reduced = computed({"%a: f64": a, "%b: f64": b}, body, ["f64"] * 3)
    assert str(reduced) == str(columns[0])
    assert str(columns) == "[[0.0, 0.0, nan, nan, 2.0], [-0.0, -0.0, nan, nan, 1.0]]"
