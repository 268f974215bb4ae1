"""Every named op's loops, maps and body, compared with MLIR's."""

import pytest
from support import analysed, errors, mlir_reads, module_of, reprinted, tool_output

from mlir_lsp.dialects import bundled_registry, catalogue
from mlir_lsp.dialects.linalg import indexing
from mlir_lsp.dialects.linalg.named import ELEMENTWISE, NAMED

STEPS = {"strides": (2, 3, 4), "dilations": (5, 6, 7)}
INTEGER_ONLY = ("unsigned", "quantized", "_q")


def function(head, types, inputs):
    def group(numbers):
        return f"({', '.join(f'%a{n}' for n in numbers)} : {', '.join(types[n] for n in numbers)})"

    arguments = ", ".join(f"%a{n}: {type_}" for n, type_ in enumerate(types))
    op = f"{head} ins{group(range(inputs))} outs{group(range(inputs, len(types)))}"
    return f"func.func @f({arguments}) {{\n  {op}\n  return\n}}\n"


def sample(name, elements=None):
    named = NAMED[name]
    if elements is None:
        special = {"linalg.select": ["i1", "f32", "f32", "f32"], "linalg.fill_rng_2d": ["f64", "f64", "i32", "f32"]}
        element = "i32" if any(word in name for word in INTEGER_ONLY) else "f32"
        elements = special.get(name) or [element] * (named.inputs + 1)
    if named.pattern:
        ranks = [len(map_.results) for map_ in indexing.pattern_nest(named.pattern).maps]
    else:
        ranks = [0 if name == "linalg.fill" else 2] * named.inputs + [2]
    types = [f"memref<{'?x' * rank}{element}>" for rank, element in zip(ranks, elements, strict=True)]
    types[:-1] = [type_ if rank else element for type_, rank, element in zip(types[:-1], ranks, elements, strict=False)]
    if "strides" in bundled_registry().op(name).attributes:
        count = named.pattern.count("(")
        steps = (f"{key} = dense<{list(values[:count])}> : tensor<{count}xi64>" for key, values in STEPS.items())
        name += f" {{{', '.join(steps)}}}"
    return function(name, types, named.inputs)


def structured_ops(text):
    return [op for op in module_of(text).op.walk() if op.name in indexing.STRUCTURED]


def assert_same_as_mlir(texts):
    theirs = mlir_reads(texts)
    accepted = [text for text in texts if not errors(analysed(text))]
    assert accepted == [text for text, read in zip(texts, theirs, strict=True) if read]
    assert mlir_reads([reprinted(text, generic=True) for text in accepted]) == list(filter(None, theirs))


def test_every_structured_op_is_covered():
    definitions = catalogue.loaders()["linalg"]().ops
    assert {name for name, op in definitions.items() if "LinalgOp" in op.traits} == indexing.STRUCTURED


def test_loops_and_maps_are_those_of_the_generalized_op():
    texts = [sample(name) for name in NAMED]
    texts.append(function("linalg.transpose", ["memref<2x3x4xf32>", "memref<3x4x2xf32>"], 1))
    texts[-1] = texts[-1].replace(")\n", ") permutation = [1, 2, 0]\n")
    for head, shapes in (("linalg.broadcast", ("3", "2x3")), ("linalg.reduce { arith.addf }", ("2x3", "3"))):
        text = function(head, [f"memref<{shape}xf32>" for shape in shapes], 1)
        texts.append(text.replace(")\n", ") dimensions = [0]\n"))
    text = "".join(text.replace("@f", f"@f{n}") for n, text in enumerate(texts))
    generalized = tool_output("mlir-opt", ["--linalg-generalize-named-ops"], text)
    for ours, theirs in zip(structured_ops(text), structured_ops(generalized), strict=True):
        assert theirs.name == "linalg.generic"
        assert indexing.indexing_maps(ours) == indexing.indexing_maps(theirs), ours.name
        assert indexing.iterator_types(ours) == indexing.iterator_types(theirs), ours.name


def test_bodies_are_those_of_mlir():
    assert_same_as_mlir([sample(name) for name in NAMED])


@pytest.mark.parametrize("attribute", ["", " {cast = #linalg.type_fn<cast_unsigned>}"])
@pytest.mark.parametrize("name", ["linalg.copy", "linalg.matmul"])
def test_casts_are_those_of_mlir(name, attribute):
    types = ["i1", "i8", "i32", "si32", "index", "f16", "bf16", "f32", "complex<f32>", "complex<f64>"]
    texts = [sample(name, [source] * NAMED[name].inputs + [to]) for source in types for to in types]
    assert_same_as_mlir([text.replace(name, name + attribute) for text in texts])


def test_elementwise_kinds_are_those_of_mlir():
    texts = []
    for kind, named in ELEMENTWISE.items():
        types = ["memref<4xi32>" if "unsigned" in kind else "memref<4xf32>"] * (named.inputs + 1)
        types[0] = "memref<4xi1>" if kind == "select" else types[0]
        texts.append(function(f"linalg.elementwise kind=#linalg.elementwise_kind<{kind}>", types, named.inputs))
    assert_same_as_mlir(texts)


def test_loop_bounds_come_from_the_first_dimension_that_a_loop_indexes_alone():
    (op,) = structured_ops(function("linalg.conv_1d", ["memref<?xf32>", "memref<3xf32>", "memref<?xf32>"], 2))
    assert indexing.loop_bound_sources(op) == [(2, 0), (1, 0)]
    assert (indexing.inputs(op), indexing.inits(op)) == (op.operands[:2], op.operands[2:])
