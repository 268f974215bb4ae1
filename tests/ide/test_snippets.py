"""Each op's snippet, filled in, is that op's syntax."""

import re
from itertools import islice, product

import pytest
from support import analysed, run_tool

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ide import written_forms
from mlir_lsp.ide.forms import form_of, required
from mlir_lsp.ide.snippets import op_snippet, snippet_of
from mlir_lsp.syntax.literals.parser import parse_type

REGISTRY = bundled_registry()
EVERYDAY = "affine arith bufferization builtin cf complex func gpu index linalg llvm math memref scf tensor vector"
ALIASES = "#map = affine_map<(d0) -> (d0)>\n#set = affine_set<(d0) : (d0 >= 0)>\n"
TYPES = [
    *("i32", "f32", "index", "memref<1xf32>", "vector<1xf32>", "tensor<1xf32>", "vector<1xi1>", "vector<1xi32>"),
    *("complex<f32>", "!llvm.ptr", "!llvm.array<2 x i32>", "(i32) -> i32", '!gpu.mma_matrix<4x4xf32, "COp">'),
]
#: By storage class, for a placeholder that has only the attribute's name.
VALUES = {
    "AffineMapAttr": "#map",
    "BoolAttr": "true",
    "FloatAttr": "0.5",
    "llvm.blockaddress": "function = @f, tag = <id = 0>",
    "llvm.blocktag": "id = 0",
    "llvm.di_label": 'scope = #llvm.di_file<"a" in "b">',
    "llvm.alias_scope": 'id = "a", domain = <id = "b">',
}
#: These options need another to be there too, or not to be, or the op to have a result.
ENTANGLED = {
    *(("affine.apply", "["), ("affine.if", "["), ("gpu.launch", "async"), ("gpu.launch", "[")),
    *(("scf.forall", "="), ("vector.mask", ",")),
}


def unfolded(snippet):
    """With each placeholder's default, and the first of each choice."""
    stop = r"\\(.)|\$\{\d+\|([^,|]*).*?\|\}|\$\{\d+:((?:\\.|[^}\\])*)\}|\$\d+"
    return re.sub(stop, lambda found: found[1] or found[2] or re.sub(r"\\(.)", r"\1", found[3] or ""), snippet)


def fillings(definition, piece):
    """What a user might put in its place."""
    text = unfolded(snippet_of([piece], definition, REGISTRY))
    if piece.kind == "type" and text.strip() == "type":
        groups = [group for group in (*definition.operands, *definition.results) if group.name == piece.name]
        fitting = [t for t in TYPES if all(g.constraint.test(parse_type(t, REGISTRY)) for g in groups)]
        return [text.replace("type", type_) for type_ in fitting or TYPES]
    if text.strip() == f"#{piece.name}" and piece.name != "map":
        return [' #llvm.di_local_variable<scope = #llvm.di_file<"a" in "b">>']
    if piece.kind == "attribute" and text.strip(" <>") == piece.name:
        return [text.replace(piece.name, VALUES.get(definition.attributes[piece.name].constraint.storage, "0"))]
    return [re.sub(r"\btype\b(?! =)", "i32", text)]


def parses(text):
    ops = analysed(ALIASES + text).parts[0].root.body.ops[2:]
    return len(ops) == 1 and all(op.source.is_parsed for op in ops[0].walk())


def filled(name, definition, pieces):
    """The first filling that parses; failing that, the first."""
    texts = [name + "".join(each) for each in islice(product(*(fillings(definition, p) for p in pieces)), 200)]
    return next(filter(parses, texts), texts[0])


def plain(name):
    definition = REGISTRY.op(name)
    snippet = op_snippet(name, definition, REGISTRY)
    form = form_of(definition, is_generic=snippet.startswith('"'))
    assert form is not None, name
    head, pieces = f'"{name}"' if snippet.startswith('"') else name, list(required(form))
    assert unfolded(snippet or name) == head + unfolded(snippet_of(pieces, definition, REGISTRY))
    return filled(head, definition, pieces)


def with_each_option(name):
    definition = REGISTRY.op(name)
    form = form_of(definition)
    for index, piece in enumerate(form):
        if piece.group and (name, piece.name) not in ENTANGLED:
            yield filled(name, definition, required([*form[:index], piece._replace(group=0), *form[index + 1 :]]))


@pytest.mark.parametrize("dialect", [*EVERYDAY.split(), "tosa"])
def test_every_op_of_an_everyday_dialect_has_a_snippet_that_parses(dialect):
    names = [name for name in REGISTRY.dialect(dialect).ops if dialect != "tosa" or not REGISTRY.op(name).regions]
    assert [text for text in map(plain, names) if not parses(text)] == []


def written_out():
    return [text for name in written_forms.OPS for text in (plain(name), *with_each_option(name))]


def test_each_written_form_parses_with_each_of_its_options():
    assert [text for text in written_out() if not parses(text)] == []


def test_mlir_finds_no_fault_with_their_syntax():
    """Their operands are not defined, and MLIR says so only after it has read the op."""
    texts = written_out()
    flags = ["--split-input-file", "--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"]
    source = "\n// -----\n".join(ALIASES + text for text in texts)
    done = run_tool("mlir-opt", flags, source)
    errors = re.findall(r"error: (.*\n.*)", done.stderr)
    assert done.stdout.count("// -----") == len(texts) - 1 and errors
    assert [error for error in errors if not re.match("use of undeclared SSA|reference to an undefined", error)] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("affine.for", "affine.for %i = 0 to %n {\n\t\n}"),
        ("tensor.extract_slice", "tensor.extract_slice %source[%offsets] [%sizes] [%strides] : type to type"),
        ("affine.delinearize_index", "affine.delinearize_index %linear_index into (%dynamic_basis) : index"),
        ("cf.assert", 'cf.assert %arg, "msg"'),
        ("tosa.transpose", "tosa.transpose %input1 {perms = array<i32: 0>} : (type) -> type"),
        ("llvm.intr.ctlz", '"llvm.intr.ctlz"(%in) <{is_zero_poison = 0 : i1}> : (type) -> type'),
    ],
)
def test_how_they_look(name, text):
    assert unfolded(op_snippet(name, REGISTRY.op(name), REGISTRY)) == text
