import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysed, errors
from support.fixing import assert_valid

from mlir_lsp.analysis.lints import out_of_bounds
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.document.linting import lint
from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.project.config import Config
from mlir_lsp.source.diagnostics import Severity, apply_edits

HEAD = """func.func @f(%A: memref<8xf32>, %D: memref<?xf32>, %n: index, %x: f32, %b: i1, %v: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
"""


def function(body):
    body = re.sub(r"<(%[AD]\[.*?\])>", lambda m: f"affine.store %x, {m[1]} : memref<{'8?'['D' in m[1]]}xf32>", body)
    return HEAD + body.replace("; ", "\n").replace("{ ", "{\n").replace(" }", "\n}") + "\nreturn\n}\n"


def found(document, code):
    document = analysed(function(document)) if isinstance(document, str) else document
    assert not errors(document)
    return [d for d in lint(document) if d.code == code]


def witness(document):
    return [re.search(r"bounds(?: when (.*?))?: ", d.message)[1] or "" for d in found(document, "out-of-bounds")]


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("<%A[8]>", [""]),
        ("affine.for %i = 0 to 8 { <%A[%i + 1]> }", ["%i = 7"]),
        ("affine.for %i = 0 to 8 step 2 { <%A[%i + 1]> }", []),
        ("affine.parallel (%i) = (0) to (9) { <%A[%i]> }", ["%i = 8"]),
        ("affine.for %i = 0 to %n { <%A[%i - 1]> }", ["%n = 1, %i = 0"]),
        ("affine.for %i = 0 to %n { <%A[%i]> }", []),
        ("affine.for %i = 0 to 8 { <%D[%i + 9]> }", []),
        ("%d = memref.dim %D, %c0 : memref<?xf32>; affine.for %i = 0 to %d { <%D[%i + 1]>; <%D[%i]> }", ["%i = 0"]),
        ("affine.for %i = 0 to 8 { scf.if %b { <%A[%i + 1]> } }", []),
        ("scf.if %b { affine.for %i = 0 to 8 { <%A[%i + 1]> } }", ["%i = 7"]),
        ("affine.for %i = 0 to 8 { %u = affine.vector_load %A[%i] : memref<8xf32>, vector<2xf32> }", ["%i = 7"]),
        (
            "affine.for %i = 0 to 8 { %q, %r = affine.delinearize_index %i into (2, 4) : index, index; "
            "affine.if affine_set<(d) : (d == 0)>(%q) { <%A[%i + 1]> } }",
            [],
        ),
    ],
)
def test_out_of_bounds(body, wanted):
    assert witness(body) == wanted


SMALL = st.integers(-3, 3)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.integers(0, 7), st.integers(1, 3), st.tuples(SMALL, SMALL, SMALL), SMALL, st.integers(1, 3), st.booleans())
def test_out_of_bounds_agrees_with_running_the_nest(size, step, factors, guard, divisor, in_else):
    a, b, c = factors
    access = f"<%A[(%i * {a} + %j * {b}) floordiv {divisor} + {c + 3}]>"
    body = f"affine.if affine_set<(i, j) : (i - 2 * j + {guard} >= 0)>(%i, %j) {{ {'} else { ' * in_else}{access} }}"
    nest = f"affine.for %i = 0 to {size} {{ affine.for %j = 0 to affine_map<(d) -> (d + 1)>(%i) step {step} {{ "
    bad = [
        f"%i = {i}, %j = {j}"
        for i in range(size)
        for j in range(0, i + 1, step)
        if (i - 2 * j + guard >= 0) != in_else and not 0 <= (i * a + j * b) // divisor + c + 3 < 8
    ]
    reported = witness(f"{nest}{body} }} }}")
    assert len(reported) == bool(bad)
    assert set(reported) <= set(bad)


def test_the_subscript_is_underlined():
    text = function("%m = memref.alloc() : memref<2x2xf32>; affine.store %x, %m[ 0, 1 + 1 ] : memref<2x2xf32>")
    [finding] = found(analysed(text), "out-of-bounds")
    assert text[slice(*finding.span)] == "1 + 1"


def test_a_proof_is_kept_until_what_it_rests_on_changes(monkeypatch):
    prove, proofs = out_of_bounds._prover(), []
    monkeypatch.setattr(out_of_bounds, "_prover", lambda: lambda *both: proofs.append(1) or prove(*both))
    document = analysed(function("%k = arith.constant 9 : index; affine.for %i = 0 to %k { <%A[%i + 1]> }"))

    def after(old, new):
        document.replace_all(document.buffer.text.replace(old, new))
        return witness(document.analyse()), len(proofs)

    assert after("", "") == (["%i = 7"], 1)
    assert after("return", "%z = arith.constant 1 : i8\nreturn") == (["%i = 7"], 1)
    assert after("= 0 to", "= 8 to") == (["%i = 8"], 2)
    assert after("constant 9", "constant 8") == ([], 3)


@pytest.mark.parametrize(
    ("offset", "prelude", "warns", "loads"),
    [(0, "", False, False), (1, "", True, True), (1, "sys.modules['islpy'] = None", False, False)],
)
def test_check_loads_islpy_only_if_needed_and_does_without(tmp_path, offset, prelude, warns, loads):
    (path := tmp_path / "a.mlir").write_text(function(f"affine.for %i = 0 to 8 {{ <%A[%i + {offset}]> }}"))
    script = f"import sys\n{prelude}\nfrom mlir_lsp.cli.main import main\nmain(['check', sys.argv[1]])\n"
    script += "print(bool(sys.modules.get('islpy')))"
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert ("[out-of-bounds]" in done.stdout, done.stdout.split()[-1]) == (warns, str(loads))
    assert "unused-result" not in done.stdout


EMPTY = "%e = tensor.empty() : tensor<f32>; "
REDUCE = "%r = linalg.reduce {{{}}} ins(%v : tensor<4xf32>) outs({} : tensor<f32>) dimensions = [0]"
DOT = "%r = linalg.dot ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs({} : tensor<f32>) -> tensor<f32>"


@pytest.mark.parametrize(
    ("body", "neutral"),
    [
        (DOT.format("%e"), "0.0"),
        (REDUCE.format("arith.mulf", "%e"), "1.0"),
        (REDUCE.format("arith.maximumf", "%e"), "0xFF800000"),
        (
            f"%s = affine.for %i = 0 to 2 iter_args(%a = %e) -> tensor<f32> {{ {DOT.format('%a')}; "
            "affine.yield %r : tensor<f32> }",
            "0.0",
        ),
    ],
)
def test_an_empty_accumulator_is_filled_with_the_neutral_value(body, neutral):
    document = analysed(text := function(EMPTY + body))
    [finding] = found(document, "uninitialised-accumulator")
    [fixed] = [apply_edits(text, fix.edits) for fix in fixes_for(document, finding)]
    assert f"arith.constant {neutral} : f32" in fixed
    assert fixed.find("affine.for") == -1 or fixed.find("linalg.fill") < fixed.find("affine.for")
    assert not found(analysed(fixed), "uninitialised-accumulator")
    assert_valid(fixed)


def test_an_output_that_is_only_written_may_be_empty():
    fill = "%r = linalg.fill ins(%x : f32) outs(%e : tensor<f32>) -> tensor<f32>"
    assert not found(EMPTY + fill, "uninitialised-accumulator")


def test_hints_and_their_removal():
    kept = "%m = memref.alloc() : memref<f32>; affine.for %j = 0 to 2 { <%A[%j]> }"
    document = analysed(text := function(f"{kept}; %y = arith.negf %x : f32; scf.for %i = %c0 to %n step %n {{ }}"))
    hints = lint(document)
    assert [(d.code, text[slice(*d.span)]) for d in hints] == [("unused-result", "%y"), ("empty-loop", "scf.for")]
    assert apply_edits(text, [edit for d in hints for edit in fixes_for(document, d)[0].edits]) == function(kept)


def test_the_configured_severities_hold():
    config = Config(severities={"out-of-bounds": None, "unused-result": Severity.ERROR})
    document = Document(function("<%A[8]>; affine.for %i = 0 to 2 { }"), bundled_registry(), config=config).analyse()
    assert [(d.code, d.severity) for d in lint(document, Severity.WARNING)] == [("unused-result", Severity.ERROR)]
