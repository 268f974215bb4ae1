import random
import re
from pathlib import Path

import pytest
from support import analysed, mlir_reads
from support.marked import edited, unmark

from mlir_lsp.ide.formatting import format_edits

TIDY = """// RUN: mlir-opt %s  --cse
#map = affine_map<(d0, d1) -> (d0 + d1)>
func.func @f(%m: memref<4xf32, 1>, %c: i1) -> (f32, i1) {
// CHECK:   stays   in the first column
  %0:2 = "my.op"(%m) ({
  ^bb0(%a: f32):
    // expected-error @+2 {{a  ,b}}

    "my.end"() {s = "a  ,b", t = !my.t<a  ,b>} : () -> ()   // lined up
  }) : (memref<4xf32, 1>) -> (f32, i1) loc("f":1:2)
  scf.if %c {
    %k = arith.constant dense<[[ 1,  2],
                               [30, 40]]> : tensor<2x2xi8>
  } else {
  }
  return %0#0, %0#1 : f32, i1
}
"""
MESSY = """// RUN: mlir-opt %s  --cse
  #map=affine_map<( d0,d1 )->(d0 + d1)>
func.func  @f(%m : memref<4xf32 ,1>,%c:i1)->( f32,i1 ){\x20\x20
// CHECK:   stays   in the first column
\t%0:2="my.op"(%m) ({
      ^bb0(%a :f32) :
 // expected-error @+2 {{a  ,b}}
\x20\x20
"my.end"(){ s="a  ,b",t=!my.t<a  ,b> }:()->()   // lined up
}):(memref<4xf32, 1>) -> (f32, i1) loc("f":1:2)
scf.if %c{
%k = arith.constant dense<[[ 1,  2],
                           [30, 40]]>: tensor<2x2xi8>
}else{
     }
return %0#0 ,%0#1:f32, i1
 }


"""


def formatted(text):
    return edited(text, format_edits(analysed(text)))


def test_only_white_space_changes():
    assert formatted(MESSY) == TIDY
    assert format_edits(analysed(TIDY)) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        "// blanks at the end of a comment can matter  \n",
        '"my.op"() {a = [1]} : () -> ()\n%0 = transform.structured.match ops{["a"]} in %a : (i1) -> i1\n',
        "\ufeffmodule {}\n",
        "func.func @f( ) {\n      %0 = arith.addi %a ,\n return\n}\n",
        "func.func @f( ) {\n      scf.execute_region {\n return\n}\n",
        "my.func  @f( a ,b ) {\n       %0 = arith.constant  1:i32\n}\n",
        "#a = #my.attr<x  ,\n\t y>\n",
        '{-#\n      external_resources :{ a:{ b :"c" } }\n #-}\n',
    ],
)
def test_left_alone(text):
    assert formatted(text) == text


def test_a_syntax_error_holds_back_only_its_own_function():
    broken = "func.func @f( ) {\n     %0 = arith.addi\n return\n}\n"
    assert formatted(f"{broken}func.func @g( ) {{\nreturn\n}}") == f"{broken}func.func @g() {{\n  return\n}}\n"


def test_an_opaque_op_of_one_line_is_indented():
    assert formatted("module {\nmy.op  a ,b\n}\n") == "module {\n  my.op  a ,b\n}\n"


def test_each_part_is_formatted():
    assert formatted("module  {}  \n\n// -----\n\n  module  {}") == "module {}\n\n// -----\n\nmodule {}\n"


@pytest.mark.parametrize("line", range(MESSY.count("\n") - 3))
def test_a_range_changes_its_own_lines_as_the_whole_would(line):
    lines = MESSY.split("\n")
    text, _, [span] = unmark("\n".join([*lines[:line], f"«{lines[line]}\n»" + lines[line + 1], *lines[line + 2 :]]))
    lines[line] = TIDY.split("\n")[line]
    assert edited(text, format_edits(analysed(text), span)) == "\n".join(lines)


def test_mlir_reads_the_same_and_twice_is_once():
    chance = random.Random(0)
    paths = sorted((Path(__file__).parents[2] / "examples").glob("*.mlir"))
    texts = [MESSY, *(path.read_text(encoding="utf-8") for path in paths)]
    texts += [re.sub(r"(?m)^ *", lambda _: " " * chance.randrange(6), text) for text in texts]
    results = [formatted(text) for text in texts]
    assert results == [formatted(text) for text in results]
    read = mlir_reads(texts)
    assert all(read) and read == mlir_reads(results)


@pytest.mark.parametrize(
    "text",
    [
        "linalg.map { math.exp } ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)\n\n",
        "linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : memref<f32>) outs(%b : memref<f32>)\n",
        "%a = arith.addf %b, %b fastmath<nnan,ninf> : f32\n",
        "%t = bufferization.alloc_tensor() size_hint=%n : tensor<4xf32>\n",
        "gpu.func @f(%a: f32) workgroup(%b : memref<4xf32, 3>) {\n  gpu.return\n}\n",
        "linalg.reduce ins(%a : memref<4xf32>) outs(%b : memref<f32>) dimensions = [0]\n"
        "  (%in: f32, %init: f32) {\n    linalg.yield %in : f32\n  }\n",
    ],
)
def test_what_mlir_spaces_in_its_own_way_stays(text):
    assert format_edits(analysed(text)) == []
