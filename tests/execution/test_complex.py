"""Complex ops compute what Python's cmath does."""

import cmath
import struct

import pytest
from support.hiding import with_hidden_constants
from support.running import output_of

INF, NAN = float("inf"), float("nan")
UNARY = {
    **{name: getattr(cmath, name) for name in ("cos", "exp", "log", "sin", "sqrt", "tan", "tanh")},
    "abs": abs,
    "angle": cmath.phase,
    "conj": complex.conjugate,
    "expm1": lambda z: cmath.exp(z) - 1,
    "log1p": lambda z: cmath.log(1 + z),
    "neg": complex.__neg__,
    "rsqrt": lambda z: 1 / cmath.sqrt(z),
    "sign": lambda z: z / abs(z),
}
BINARY = {
    "add": complex.__add__,
    "sub": complex.__sub__,
    "mul": complex.__mul__,
    "div": complex.__truediv__,
    "pow": complex.__pow__,
    "eq": complex.__eq__,
    "neq": complex.__ne__,
    "atan2": lambda y, x: -1j * cmath.log((x + 1j * y) / cmath.sqrt(x * x + y * y)),
}
POINTS = (1.5 + 0.25j, -0.125 - 0.25j, -4 + 0j, 0.5 - 3j)


def computed(cases):
    """Each case is an op's name and its operands."""
    lines = []
    for n, (name, *operands) in enumerate(cases):
        for k, z in enumerate(operands):
            for letter, part in (("x", z.real), ("y", z.imag)):
                lines.append(f"%{letter}{n}_{k} = arith.constant 0x{struct.pack('>d', part).hex()} : f64")
            lines.append(f"%z{n}_{k} = complex.create %x{n}_{k}, %y{n}_{k} : complex<f64>")
        lines.append(f"%r{n} = complex.{name} {', '.join(f'%z{n}_{k}' for k in range(len(operands)))} : complex<f64>")
        if scalar := {"abs": "f64", "angle": "f64", "eq": "i1", "neq": "i1"}.get(name):
            lines.append(f"vector.print %r{n} : {scalar}")
        else:
            lines += [f"%{part}{n} = complex.{part} %r{n} : complex<f64>" for part in ("re", "im")]
            lines += [f"vector.print %re{n} : f64 punctuation <comma>", f"vector.print %im{n} : f64"]
    output = output_of(with_hidden_constants("func.func @main() {\n" + "\n".join(lines) + "\nreturn\n}"))
    return [complex(*map(float, line.split(","))) for line in output.splitlines()]


def test_ordinary_numbers():
    cases = [(name, z) for name in UNARY for z in POINTS]
    cases += [(name, z, POINTS[3]) for name in BINARY for z in POINTS]
    for (name, *operands), got in zip(cases, computed(cases), strict=True):
        assert got == pytest.approx(complex((UNARY | BINARY)[name](*operands)), rel=1e-5), (name, operands)


def test_zeros_infinities_and_extremes():
    cases = {
        ("abs", 3e300 + 4e300j): 5e300,
        ("abs", 0j): 0,
        ("abs", complex(INF, NAN)): INF,
        ("div", 1e300 + 1e300j, 1e300j): 1 - 1j,
        ("div", 1 - 1j, 0j): complex(INF, -INF),
        ("div", 1 + 1j, complex(INF, INF)): 0,
        ("exp", 1000 + 0j): INF,
        ("exp", complex(-INF, INF)): 0,
        ("expm1", 1e-20 + 0j): 1e-20,
        ("log1p", 1e-20 + 0j): 1e-20,
        ("pow", 0j, 0j): 1,
        ("pow", 0j, 2 + 0j): 0,
        ("sign", 0j): 0,
        ("sqrt", 0j): 0,
        ("sqrt", complex(-4, -0.0)): -2j,
        ("sqrt", complex(-INF, 1)): complex(0, INF),
        ("tanh", -1000 + 1j): -1,
    }
    assert dict(zip(cases, computed(cases), strict=True)) == cases
