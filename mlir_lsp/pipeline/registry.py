"""Every pass. To add one, write its module and give it a line in the table below.

The module defines `run(root, rewriter, options)`, which rewrites `root` and all within it: a module, a function or, if
the pass's scope is "op", any one op. With `has_check`, it also defines `check(root, options)`, which changes nothing
and raises the PassError or Refusal that `run` would. The editor calls it on a document's own IR, which has no origins.

A nested pipeline runs a pass on many ops. A pass that shares an analysis or a verdict between them has
`runs_together`, and defines `run_together(roots, rewriter, options)` in place of `run`.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.source.packages import explaining_missing
from mlir_lsp.transforms import tensor_ops

if TYPE_CHECKING:
    from mlir_lsp.ir.operation import Operation
    from mlir_lsp.rewrite.rewriter import Rewriter

Options = Mapping[str, Any]


class Option(NamedTuple):
    name: str
    #: Its type is the option's. A tuple is a list of integers.
    default: bool | int | str | tuple[int, ...]
    summary: str


@dataclass(frozen=True)
class Pass:
    #: As in MLIR.
    name: str
    #: In this package. It is imported when the pass first runs.
    module: str
    summary: str
    #: The ops that it rewrites, by name or as a whole dialect.
    applies_to: tuple[str, ...]
    #: Those whose ops it may build although the input has none.
    dependent_dialects: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    #: The least that it can run on. A pass of scope "function" is run on each function of what it is given.
    scope: Literal["op", "function", "module"] = "op"
    has_check: bool = False
    runs_together: bool = False
    #: It copies what a loop holds, so of the loops that the option `loop` chooses, the inner ones must go first.
    copies_bodies: bool = False
    #: For the ops that their names do not pick out.
    also_applies: Callable[["Operation"], bool] = lambda op: False

    def applies(self, op: "Operation") -> bool:
        return op.name in self.applies_to or op.definition.dialect in self.applies_to or self.also_applies(op)

    def with_defaults(self, options: Options) -> Options:
        return {**{option.name: option.default for option in self.options}, **options}

    def run(self, root: "Operation", rewriter: "Rewriter", options: Options) -> None:
        with self._explaining_missing(root):
            import_module(f"mlir_lsp.{self.module}").run(root, rewriter, self.with_defaults(options))

    def run_on_all(self, roots: Sequence["Operation"], rewriter: "Rewriter", options: Options) -> None:
        if self.runs_together:
            with self._explaining_missing(roots[0]):
                import_module(f"mlir_lsp.{self.module}").run_together(roots, rewriter, self.with_defaults(options))
        else:
            for root in rewriter.each_root(roots):
                self.run(root, rewriter, options)

    def _explaining_missing(self, root: "Operation") -> AbstractContextManager[None]:
        return explaining_missing(lambda message: PassError(f"'{self.name}' cannot run: {message}", root.origin))

    def check(self, root: "Operation", options: Options) -> None:
        if self.has_check:
            with explaining_missing(PassError):
                import_module(f"mlir_lsp.{self.module}").check(root, self.with_defaults(options))


def _defines_a_function(op: "Operation") -> bool:
    return op.has_trait("FunctionOpInterface") and any(region.blocks for region in op.regions)


_STRICT = Option("strict", False, "Fail, with the reason, at an op that is known but cannot be converted")

_LOOP_DIALECTS = ("arith", "math", "memref", "scf", "vector")

DEFAULT_TILE_SIZE = 32

LOOP = Option("loop", "", "Take only the loops that have this attribute: NAME, or NAME=VALUE")

#: The parts of convert-to-llvm that MLIR also has as passes, each with the dialect that it converts.
DIALECT_CONVERSIONS = {
    **{f"convert-{name}-to-llvm": name for name in ("arith", "cf", "complex", "func", "index", "math", "ub")},
    "finalize-memref-to-llvm": "memref",
}

_TABLE = (
    Pass(
        "convert-elementwise-to-linalg",
        "conversions.elementwise_to_linalg",
        "Turn arithmetic on whole tensors into linalg.generic",
        applies_to=(),
        also_applies=tensor_ops.maps_over_tensors,
        dependent_dialects=("arith", "linalg", "tensor"),
    ),
    Pass(
        "convert-tensor-to-linalg",
        "conversions.tensor_to_linalg",
        "Turn tensor.pad into a fill and an insertion",
        applies_to=("tensor.pad",),
        dependent_dialects=("arith", "linalg"),
    ),
    Pass(
        "linalg-generalize-named-ops",
        "transforms.linalg.generalize",
        "Spell out named linalg ops as linalg.generic",
        applies_to=(),
        also_applies=tensor_ops.is_named_structured,
    ),
    Pass(
        "one-shot-bufferize",
        "conversions.bufferize.driver",
        "Turn tensors into memrefs, in place where that is safe",
        applies_to=(),
        also_applies=tensor_ops.touches_tensors,
        dependent_dialects=("arith", "bufferization", "linalg", "memref", "scf", "tensor"),
        options=(
            Option("bufferize-function-boundaries", False, "Change the signatures of functions too"),
            Option("function-boundary-type-conversion", "infer-layout-map", "The layout of memrefs in signatures"),
            Option("unknown-type-conversion", "fully-dynamic-layout-map", "The layout assumed of other ops' tensors"),
            Option("allow-unknown-ops", False, "Leave ops that cannot be bufferized on tensors"),
            Option("allow-return-allocs-from-loops", True, "Let a loop yield another buffer than it was given"),
            Option("copy-before-write", False, "Never write in place"),
            Option("buffer-alignment", 64, "Of new buffers, in bytes"),
            Option("free-buffers", False, "Free each new buffer after its last use"),
        ),
        scope="module",
    ),
    Pass(
        "convert-bufferization-to-memref",
        "conversions.bufferize.to_memref",
        "Lower clones and conditional deallocations to memref ops",
        applies_to=("bufferization.clone", "bufferization.dealloc"),
        dependent_dialects=("arith", "memref", "scf"),
    ),
    Pass(
        "convert-linalg-to-loops",
        "conversions.linalg_to_loops.loops",
        "Lower linalg ops on memrefs to scf.for",
        options=(
            Option("rows-innermost", False, "Walk the output's rows innermost, where the result is the same"),
            Option("distinct-arguments", False, "Assume that no caller outside the file passes memrefs that overlap"),
        ),
        applies_to=(),
        also_applies=tensor_ops.stands_for_loops,
        dependent_dialects=_LOOP_DIALECTS,
        runs_together=True,
    ),
    Pass(
        "convert-linalg-to-affine-loops",
        "conversions.linalg_to_loops.affine_loops",
        "Lower linalg ops on memrefs to affine.for",
        applies_to=(),
        also_applies=tensor_ops.stands_for_loops,
        dependent_dialects=("affine", *_LOOP_DIALECTS),
    ),
    Pass(
        "convert-linalg-to-parallel-loops",
        "conversions.linalg_to_loops.parallel_loops",
        "Lower linalg ops on memrefs to scf.parallel and scf.for",
        applies_to=(),
        also_applies=tensor_ops.stands_for_loops,
        dependent_dialects=_LOOP_DIALECTS,
    ),
    Pass(
        "lower-affine",
        "conversions.lower_affine",
        "Lower affine ops to scf, memref and arith",
        applies_to=("affine",),
        dependent_dialects=("arith", "memref", "scf", "vector"),
        options=(LOOP,),
        has_check=True,
    ),
    Pass(
        "convert-scf-to-cf",
        "conversions.scf_to_cf",
        "Lower structured control flow to blocks and branches",
        applies_to=("scf",),
        dependent_dialects=("arith", "cf"),
        options=(LOOP,),
        has_check=True,
    ),
    Pass(
        "affine-loop-tile",
        "transforms.loops.tile",
        "Tile perfect nests of affine loops",
        applies_to=("affine.for",),
        options=(
            Option("tile-size", 0, f"The size for every loop; {DEFAULT_TILE_SIZE} if no size is given"),
            Option("tile-sizes", (), "The size for each loop of a nest, outermost first; 4 for those beyond the list"),
            LOOP,
        ),
        has_check=True,
        runs_together=True,
    ),
    Pass(
        "affine-loop-unroll",
        "transforms.loops.unroll",
        "Unroll innermost affine loops",
        applies_to=("affine.for",),
        dependent_dialects=("arith",),
        options=(
            Option("unroll-factor", 4, "How many copies of the body to make; -1 unrolls fully"),
            Option("unroll-full-threshold", -1, "With unroll-factor=-1, take every loop of at most so many iterations"),
            Option("unroll-up-to-factor", False, "Also unroll loops that have fewer iterations than the factor"),
            Option("cleanup-unroll", False, "Unroll fully where the factor would leave a remainder"),
            LOOP,
        ),
        has_check=True,
        copies_bodies=True,
        runs_together=True,
    ),
    Pass(
        "affine-parallelize",
        "transforms.loops.parallelize",
        "Turn affine loops whose iterations are independent into affine.parallel",
        applies_to=("affine.for",),
        dependent_dialects=("arith",),
        options=(
            Option("max-nested", -1, "The most parallel loops within one another; -1 for no limit"),
            Option("parallel-reductions", False, "Also take reductions, although floats may then round otherwise"),
            LOOP,
        ),
        has_check=True,
        runs_together=True,
    ),
    Pass(
        "affine-super-vectorize",
        "transforms.loops.vectorize",
        "Vectorize affine loops in one dimension",
        applies_to=("affine.for",),
        dependent_dialects=("arith", "vector"),
        options=(
            Option("virtual-vector-size", (8,), "The number of lanes"),
            Option("vectorize-reductions", False, "Also take reductions, although floats may then round otherwise"),
            LOOP,
        ),
        has_check=True,
        runs_together=True,
    ),
    Pass(
        "raise-scf-to-affine",
        "conversions.scf_to_affine",
        "Raise scf.for loops, and memref loads and stores, to affine where their bounds and indices allow",
        applies_to=("scf.for",),
        dependent_dialects=("affine",),
        options=(LOOP,),
        has_check=True,
    ),
    Pass(
        "affine-raise-from-memref",
        "conversions.raising_accesses",
        "Raise memref loads and stores to affine where their indices allow",
        applies_to=("memref.load", "memref.store"),
        dependent_dialects=("affine",),
        options=(LOOP,),
        has_check=True,
    ),
    Pass(
        "convert-affine-for-to-gpu",
        "conversions.affine_to_gpu",
        "Map the outer loops of affine nests to the blocks and threads of a gpu.launch",
        applies_to=("affine.for",),
        dependent_dialects=("arith", "gpu"),
        options=(
            Option("gpu-block-dims", 1, "How many loops become block dimensions"),
            Option("gpu-thread-dims", 1, "How many loops after those become thread dimensions"),
            LOOP,
        ),
        has_check=True,
        runs_together=True,
    ),
    Pass(
        "gpu-kernel-outlining",
        "transforms.gpu.outlining",
        "Move the body of each gpu.launch to a kernel in a gpu.module",
        applies_to=("gpu.launch",),
        scope="module",
        has_check=True,
    ),
    Pass(
        "convert-gpu-to-cpu",
        "conversions.gpu_to_cpu.to_cpu",
        "Turn kernel launches into loops, and device memory into host memory",
        applies_to=("gpu.launch", "gpu.launch_func", "gpu.alloc"),
        dependent_dialects=("arith", "cf", "memref", "scf", "vector"),
        scope="module",
    ),
    Pass(
        "expand-strided-metadata",
        "transforms.strided_metadata",
        "Spell out the offsets, sizes and strides of memref views",
        applies_to=("memref.subview", "memref.expand_shape", "memref.collapse_shape"),
        dependent_dialects=("arith", "memref"),
    ),
    Pass(
        "inline-alloca-scopes",
        "transforms.alloca_scopes",
        "Replace each memref.alloca_scope with its body, between saving and restoring the stack",
        applies_to=("memref.alloca_scope",),
        dependent_dialects=("llvm",),
    ),
    Pass(
        "fix-vscale",
        "transforms.vector.vscale",
        "Give scalable vectors their least size, as on a machine whose vscale is 1",
        applies_to=(),
        dependent_dialects=("arith",),
        scope="module",
    ),
    Pass(
        "lower-vector-mask",
        "transforms.vector.masks",
        "Replace vector.mask with mask operands and selections",
        applies_to=("vector.mask",),
        dependent_dialects=("arith",),
    ),
    Pass(
        "lower-vector-multi-reduction",
        "transforms.vector.multi_reduction",
        "Lower vector.multi_reduction to 1-D reductions or elementwise ops",
        applies_to=("vector.multi_reduction",),
        dependent_dialects=("arith",),
    ),
    Pass(
        "convert-vector-to-scf",
        "conversions.vector_to_scf.to_scf",
        "Lower n-D and strided vector transfers, and the printing of vectors, to loops",
        applies_to=("vector.transfer_read", "vector.transfer_write", "vector.print"),
        dependent_dialects=("arith", "memref", "scf", "tensor", "ub"),
        options=(
            Option("full-unroll", False, "Write out each row, in place of a loop over a buffer"),
            Option("lower-tensors", True, "Lower transfers on tensors too"),
        ),
    ),
    Pass(
        "convert-complex-to-standard",
        "conversions.complex_to_standard",
        "Lower complex arithmetic to arith and math ops on the two parts",
        applies_to=("complex",),
        dependent_dialects=("arith", "math"),
    ),
    *(
        Pass(
            name,
            "conversions.to_llvm.one_dialect",
            f"Lower {dialect} ops to the llvm dialect",
            # An editor offers convert-to-llvm in their place.
            applies_to=(),
            dependent_dialects=("arith", "llvm", "math", "memref"),
            options=(_STRICT,),
            scope="module",
        )
        for name, dialect in DIALECT_CONVERSIONS.items()
    ),
    Pass(
        "convert-vector-to-llvm",
        "conversions.to_llvm.vector.driver",
        "Lower vector ops to the llvm dialect",
        applies_to=("vector",),
        dependent_dialects=("arith", "llvm", "memref"),
        options=(_STRICT, Option("reassociate-fp-reductions", False, "Let floats be reduced in any order")),
        scope="module",
    ),
    Pass(
        "insert-size-checks",
        "transforms.instrument.size_checks",
        "Stop at tensor reshapes and linalg ops on memrefs whose sizes disagree, when run by mlir-lsp",
        applies_to=(),
        dependent_dialects=("arith", "func", "memref", "scf", "tensor"),
        scope="module",
    ),
    Pass(
        "insert-runtime-checks",
        "transforms.instrument.runtime_checks",
        "Stop at out-of-bounds accesses, divisions by zero and failed assertions, when run by mlir-lsp",
        applies_to=(),
        dependent_dialects=("arith", "func", "llvm", "memref", "scf"),
        scope="module",
    ),
    Pass(
        "convert-to-llvm",
        "conversions.to_llvm.driver",
        "Lower functions, arithmetic, branches, memrefs and vectors to the llvm dialect",
        applies_to=("arith", "cf", "func", "index", "math", "memref", "ub", "vector", "complex", "gpu.printf"),
        dependent_dialects=("arith", "llvm", "math", "memref"),
        options=(_STRICT,),
        scope="module",
    ),
    Pass(
        "canonicalize",
        "transforms.canonicalize",
        "Fold constants and known branches, and remove dead code",
        applies_to=(),
        also_applies=_defines_a_function,
        dependent_dialects=("arith",),
    ),
    Pass(
        "cse",
        "transforms.cse",
        "Compute equal expressions once, and remove dead code",
        applies_to=(),
        also_applies=_defines_a_function,
    ),
    Pass(
        "reconcile-unrealized-casts",
        "rewrite.casts",
        "Remove the casts that undo one another",
        applies_to=("builtin.unrealized_conversion_cast",),
        scope="module",
    ),
)

PASSES = {pass_.name: pass_ for pass_ in _TABLE}
