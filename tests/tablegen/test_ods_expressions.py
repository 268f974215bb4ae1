import pytest

from mlir_lsp.ir import types as t
from mlir_lsp.schema.terms import compile_term
from mlir_lsp.tablegen.ods.cpp_names import Names
from mlir_lsp.tablegen.ods.cpp_terms import Scope
from mlir_lsp.tablegen.ods.summaries import describe_constraint

MATRIX = t.TensorType(t.F32, (2, None))


def term(code):
    return Scope(Names([])).expression(code)


@pytest.mark.parametrize(
    ("code", "subject", "verdict"),
    [
        ("::llvm::isa<::mlir::IndexType, IntegerType>($_self)", t.I8, True),
        ("cast<ShapedType>($_self).getRank() + 1 == 2 * 2 - 1", MATRIX, True),
        ("cast<ShapedType>($_self).getDimSize(0) < 2", MATRIX, False),
        ("cast<ShapedType>($_self).getDimSize(5) < 2", MATRIX, None),
        ("all_of(cast<ShapedType>($_self).getShape(), [](auto v) { return v > 0; })", MATRIX, False),
        ("[](Type e) { auto x = e; return x.isF32(); }(getElementTypeOrSelf($_self))", MATRIX, True),
        ("$_self.isIndex() && isLucky($_self)", t.I8, False),
        ("$_self.isIndex() && isLucky($_self)", t.INDEX, None),
        ("$_self.isIndex() || (@ not C++ @)", t.INDEX, True),
        ("$_self.isIndex() || (@ not C++ @)", t.I8, None),
        ("!isLucky($_self)", t.I8, None),
        ("$_self.isIndex(1, 2, 3)", t.I8, None),
        ("isa<toy::Unheard>($_self)", t.I8, None),
        ("((($_self", t.I8, None),
    ],
)
def test_what_is_not_understood_is_unknown(code, subject, verdict):
    assert compile_term(term(code))(subject, None) is verdict


@pytest.mark.parametrize(
    ("code", "summary"),
    [
        ("$_self.isSignlessIntOrIndex()", "a signless integer or index"),
        ("isa<VectorType>($_self) && cast<VectorType>($_self).getElementType().isF32()", "a vector of f32"),
        ("isa<MemRefType>($_self) && cast<MemRefType>($_self).getRank() <= 2", "a memref (rank is at most 2)"),
        ("$_self.isIndex() || isLucky($_self)", "index or another that the op accepts"),
        ("isLucky($_self)", "a type that the op accepts"),
    ],
)
def test_summaries(code, summary):
    assert describe_constraint(term(code), "type") == summary
