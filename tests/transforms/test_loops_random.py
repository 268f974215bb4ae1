"""Random affine programs print the same before and after each pass, and the same as under MLIR's own tools.

MLIR_LSP_PROGRAMS=300 makes it a long search, with other programs each time.
"""

import os

from hypothesis import Phase, event, given, settings
from support import module_of, rewriter_for, tool_output
from support.affine_programs import kernels, program
from support.mlir_running import printed_under_mlir
from support.running import output_of

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.gpu import layout
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.pipeline.parsing import parse_pipeline
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.syntax.printer import print_module

PROGRAMS = int(os.environ.get("MLIR_LSP_PROGRAMS", 0))
PIPELINES = (
    "lower-affine",
    "lower-affine,convert-scf-to-cf",
    "lower-affine,raise-scf-to-affine",
    "affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=5},canonicalize,cse,lower-affine,canonicalize,cse",
    "affine-loop-tile{tile-sizes=3,2}",
    "affine-loop-unroll{unroll-factor=3 cleanup-unroll}",
    "affine-loop-unroll{unroll-factor=-1 unroll-full-threshold=5}",
    "affine-loop-tile{tile-size=4},affine-loop-unroll{unroll-factor=2}",
    "affine-parallelize{parallel-reductions},lower-affine",
    "affine-super-vectorize{virtual-vector-size=4 vectorize-reductions}",
    "affine-loop-tile{tile-size=3},affine-super-vectorize{virtual-vector-size=2}",
    "convert-affine-for-to-gpu",
    "convert-affine-for-to-gpu{gpu-block-dims=2},gpu-kernel-outlining",
)
#: Affine ops go first: MLIR 22's folding can leave a loop's `min` with no results.
TO_LLVM = (
    "--lower-affine --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf "
    "--convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts"
)


def reverse_parallel_work(module):
    """In their usual order, iterations that were wrongly called independent would still give the right result."""
    rewriter = rewriter_for("affine", "arith")
    for op in list(module.op.walk()):
        if op.name == "scf.parallel":
            ranges = zip(op.body.arguments, *map(op.operand_group, ("lowerBound", "upperBound", "step")), strict=True)
        elif op.name == "gpu.launch":
            zero, one = rewriter.at(op).index(0), rewriter.index(1)
            sizes = layout.size_operands(op, layout.BLOCKS) + layout.size_operands(op, layout.THREADS)
            ranges = [(counter, zero, size, one) for counter, size in zip(op.body.arguments, sizes, strict=False)]
        else:
            continue
        for counter, lower, upper, step in ranges:
            users, compute = set(counter.users), rewriter.at_start(op.body).binary
            last = compute("arith.subi", upper, rewriter.index(1))
            last = compute("arith.subi", last, compute("arith.remsi", compute("arith.subi", last, lower), step))
            mirrored = compute("arith.subi", compute("arith.addi", lower, last), counter)
            rewriter.replace_uses(counter, mirrored, users.__contains__)


def transformed(kernel, pipeline):
    """None if a pass declines."""
    module = module_of(kernel)
    try:
        PassManager(module, bundled_registry()).run(parse_pipeline(f"builtin.module({pipeline})"))
    except PassError as error:
        assert error.message.startswith("cannot "), error.message
        return None
    event(pipeline)
    reverse_parallel_work(module)
    text = print_module(module, bundled_registry())
    return text[text.index("  func.func") : text.rindex("}")]


def variants_of(kernel):
    texts = {"nothing": kernel} | {pipeline: transformed(kernel, pipeline) for pipeline in PIPELINES}
    return {pipeline: text for pipeline, text in texts.items() if text}


def joined(variants):
    return program({f"k{n}": text.replace("@kernel", f"@k{n}") for n, text in enumerate(variants.values())})


@settings(max_examples=PROGRAMS or 4, derandomize=not PROGRAMS, phases=[Phase.generate])
@given(kernels())
def test_passes_keep_the_meaning(kernel):
    variants = variants_of(kernel)
    ours = dict(zip(variants, output_of(joined(variants)).split(), strict=True))
    assert ours == dict.fromkeys(variants, ours["nothing"])

    tool_output("mlir-opt", (), joined(variants))
    on_host = {pipeline: text for pipeline, text in variants.items() if "gpu." not in text}
    theirs = dict(zip(on_host, printed_under_mlir(joined(on_host), TO_LLVM.split()).split(), strict=True))
    assert theirs == dict.fromkeys(on_host, ours["nothing"])
