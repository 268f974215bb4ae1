"""Each fold gives what the compiled op gives."""

import re
from itertools import product

import pytest
from support import module_of, steps_named
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

TOTAL = ("addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui")
DIVISIONS = ("divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi", "ceildivui")


def integer_cases():
    for a, b in product((-128, -7, 0, 127), (-2, 3, 7)):
        names = (*TOTAL, *DIVISIONS, *(("shli", "shrsi", "shrui") if b > 0 else ()))
        yield "i8", a, b, [(f"arith.{name} %a, %b : i8", "i8") for name in names]
        yield "i8", a, b, [(f"arith.cmpi {name}, %a, %b : i8", "i1") for name in ("ne", "slt", "uge")]
    casts = {"extsi": "i32", "extui": "i32", "trunci": "i1", "index_cast": "index", "sitofp": "f32", "uitofp": "f32"}
    yield "i8", -3, 0, [(f"arith.{name} %a : i8 to {to}", to) for name, to in casts.items()]
    yield "i1", 1, 0, [("arith.maxsi %a, %b : i1", "i1"), ("arith.extsi %a : i1 to i8", "i8")]


def float_cases():
    for type_, (a, b) in product(("f16", "bf16", "f32", "f64"), ((0.1, 3.0), (-0.0, 7.0), (6.0e4, 6.0e4))):
        yield type_, a, b, [(f"arith.{name}f %a, %b : {type_}", type_) for name in ("add", "sub", "mul", "div")]
        yield type_, a, b, [(f"arith.cmpf {name}, %a, %b : {type_}", "i1") for name in ("oeq", "ult", "one")]


def program(cases):
    lines = []
    for n, (type_, a, b, ops) in enumerate(cases):
        lines += [f"%a{n} = arith.constant {a} : {type_}", f"%b{n} = arith.constant {b} : {type_}"]
        for k, (op, result) in enumerate(ops):
            lines += [f"%r{n}_{k} = " + re.sub("%[ab]", rf"\g<0>{n}", op), f"vector.print %r{n}_{k} : {result}"]
    return "\n".join(["func.func @main() {", *lines, "return", "}"])


@pytest.mark.parametrize("cases", [integer_cases, float_cases])
def test_folding_changes_nothing_that_is_printed(cases):
    module = module_of(text := program(cases()))
    PassManager(module, bundled_registry()).run(steps_named("canonicalize", "cse"))
    assert {op.name for op in module.op.walk() if op.results} == {"arith.constant"}
    assert output_of(print_module(module, bundled_registry())) == output_of(text)
