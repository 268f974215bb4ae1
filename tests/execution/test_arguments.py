import numpy
import pytest
from support import analysed, module_of
from support.running import output_of

from mlir_lsp.execution.arguments import read_arguments
from mlir_lsp.execution.protocol import RunError
from mlir_lsp.execution.signatures import signature_of, why_not_runnable


def test_values_come_back_as_they_went_in(tmp_path):
    numpy.save(tmp_path / "exact.npy", numpy.arange(6, dtype="float32").reshape(2, 3).T)
    numpy.save(tmp_path / "wider.npy", numpy.array([1, -2]))
    cases = [
        ("i1", "true", "1"),
        ("i7", "-3", "-3"),
        ("ui8", "0xff", "255"),
        ("i128", str(2**100), str(2**100)),
        ("f32", "2.5", "2.500000e+00"),
        ("bf16", "-inf", "-inf"),
        ("complex<f32>", "1+2j", "(1.000000e+00,2.000000e+00)"),
        ("vector<2x3xi1>", "[[1, 0, 1], [0, 0, 1]]", "( ( 1, 0, 1 ), ( 0, 0, 1 ) )"),
        ("memref<f64>", "4", "4"),
        ("memref<2x2xindex>", "7", "[[7, 7], [7, 7]]"),
        ("memref<?x2xf16>", "[]", "[]"),
        ("memref<?x?xi8, strided<[1, ?], offset: 3>>", "[[1, 2, 3], [4, 5, 6]]", "[[1, 2, 3], [4, 5, 6]]"),
        ("memref<*xi32>", "[[1], [2]]", "[[1], [2]]"),
        ("memref<3x?xf32>", str(tmp_path / "exact.npy"), "[[0, 3], [1, 4], [2, 5]]"),
        ("memref<2xi16>", str(tmp_path / "wider.npy"), "[1, -2]"),
    ]
    types, given, printed = zip(*cases, strict=True)
    names, listed = [f"%a{n}" for n in range(len(cases))], ", ".join(types)
    taken = ", ".join(f"{name}: {type_}" for name, type_ in zip(names, types, strict=True))
    text = f"func.func @main({taken}) -> ({listed}) {{ return {', '.join(names)} : {listed} }}"
    assert output_of(text, *given).splitlines() == list(printed)


@pytest.mark.parametrize(
    ("type_", "given", "reason"),
    [
        ("i32", [], r"takes 1 argument \(i32\), but was given 0"),
        ("i32", ["1.5"], "1.5 is not an integer"),
        ("i8", ["256"], "256 does not fit in i8"),
        ("ui8", ["-1"], "-1 does not fit in ui8"),
        ("f32", ["seven"], "'seven' is not a number"),
        ("f32", ["[1]"], "it has shape 1"),
        ("memref<2xf32>", ['[1, "a"]'], "'a' is not a real number"),
        ("memref<2xf32>", ["[1, 2, 3]"], "must be 'memref<2xf32>', but it has shape 3"),
        ("memref<?xf32>", ["1"], "it is a single number"),
        ("memref<?x?xf32>", ["[[1], [2, 3]]"], "rows differ in length"),
        ("memref<?xf32>", ["missing.npy"], "missing.npy cannot be read"),
    ],
)
def test_bad_arguments(type_, given, reason):
    function = module_of(f"func.func private @f({type_})").op.body.ops[0]
    with pytest.raises(RunError, match=reason):
        read_arguments("f", given, signature_of(function).inputs)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("func.func @f(%a: tensor<?xf32>, %b: index) { return }", None),
        ("llvm.func @f(%a: i32) { llvm.return }", None),
        ("func.func private @f()", "@f is only declared, and has no body to run"),
        ("func.func @f(%a: !llvm.ptr) { return }", "@f takes '!llvm.ptr', which cannot be given as a number or a list"),
    ],
)
def test_why_not_runnable(text, reason):
    assert why_not_runnable(analysed(text).parts[0].root.body.ops[0]) == reason
