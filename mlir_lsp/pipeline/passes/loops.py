"""The passes that reshape affine loops, or raise other loops to them."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Upstream
from mlir_lsp.pipeline.loop_passes import AffineLoopPass, LoopChoosingPass
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops import selection

_DEFAULT_TILE_SIZE = 32
#: The size for the loops that `tile-sizes` has no entry for, as in MLIR.
_UNLISTED_TILE_SIZE = 4
_FULLY = -1
_MOST_COPIES = 200_000


class Tile(AffineLoopPass):
    name = "affine-loop-tile"
    summary = "Tile perfect nests of affine loops"

    tile_size = Option(0, f"The size for every loop; {_DEFAULT_TILE_SIZE} if no size is given", (0, 2**31), "changed")
    tile_sizes = Option[tuple[int, ...]](
        (), "The size for each loop of a nest, outermost first; 4 for those beyond the list", (1, 2**31), "changed"
    )
    candidates = staticmethod(selection.top_level_loops)

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.tile import tileable_band

        return tileable_band(loop, aliases)

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.tile import tile

        if self.tile_sizes and not self.tile_size:
            return tile(rewriter, loop, chain(self.tile_sizes, repeat(_UNLISTED_TILE_SIZE)), aliases)
        return tile(rewriter, loop, repeat(self.tile_size or _DEFAULT_TILE_SIZE), aliases)

    def upstream_options(self) -> dict[str, Any]:
        # With no size, mlir-opt would choose sizes to fit a cache.
        return super().upstream_options() or {"tile-size": _DEFAULT_TILE_SIZE}


class Unroll(AffineLoopPass):
    name = "affine-loop-unroll"
    summary = "Unroll innermost affine loops"
    dependent_dialects = ("arith",)

    unroll_factor = Option(4, "How many copies of the body to make; -1 unrolls fully", (1, _MOST_COPIES))
    unroll_full_threshold = Option(
        -1, "With unroll-factor=-1, take every loop of at most so many iterations", (-1, _MOST_COPIES), "changed"
    )
    unroll_up_to_factor = Option(False, "Also unroll loops that have fewer iterations than the factor")
    cleanup_unroll = Option(False, "Unroll fully where the factor would leave a remainder")

    def validate(self) -> None:
        Pass.validate(self.with_options({**self.given, "unroll-factor": 1}) if self.unroll_factor == _FULLY else self)

    def chosen(self, roots: Sequence[Operation]) -> Sequence[Operation]:
        """Returns the loops with the inner ones first, because unrolling copies what a loop holds."""
        return super().chosen(roots)[::-1]

    def candidates(self, root: Operation) -> list[Operation]:
        """The loops that MLIR's pass unrolls. A loop that the user chooses need not be among them."""
        from mlir_lsp.transforms.loops.strips import can_split, trip_count

        def suits_factor(loop: Operation) -> bool:
            trips = trip_count(loop)
            if self.cleanup_unroll and not self.unroll_up_to_factor:
                return trips is not None
            return (
                self.unroll_up_to_factor if trips in range(self.unroll_factor) else can_split(loop, self.unroll_factor)
            )

        if self.unroll_factor != _FULLY:
            return list(filter(suits_factor, selection.innermost_loops(root)))
        if self.unroll_full_threshold < 0:
            return selection.innermost_loops(root)
        return [
            loop for loop in selection.inner_first(root) if trip_count(loop) in range(self.unroll_full_threshold + 1)
        ]

    def _factor(self, loop: Operation) -> int | None:
        """Returns the factor for this loop, or None to unroll it fully."""
        from mlir_lsp.transforms.loops.unroll import full_trip_count

        factor = self.unroll_factor
        trips = full_trip_count(loop)
        cleans_up = self.cleanup_unroll and not self.unroll_up_to_factor
        is_full = factor == _FULLY or (trips is not None and (trips <= factor or (cleans_up and trips % factor != 0)))
        return None if is_full else factor

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.unroll import check_unrolling

        return check_unrolling(loop, self._factor(loop))

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.unroll import unroll

        return unroll(rewriter, loop, self._factor(loop))


class Parallelize(AffineLoopPass):
    name = "affine-parallelize"
    summary = "Turn affine loops whose iterations are independent into affine.parallel"
    dependent_dialects = ("arith",)

    max_nested = Option(-1, "The most parallel loops within one another; -1 for no limit", upstream="changed")
    parallel_reductions = Option(False, "Also take reductions, although floats may then round otherwise")
    candidates = staticmethod(selection.all_loops)

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.parallelize import check_parallelization

        return check_parallelization(loop, self.parallel_reductions, aliases)

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.parallelize import parallelize

        if 0 <= self.max_nested <= sum(op.name == "affine.parallel" for op in loop.ancestors()):
            return self.check_loop(loop, aliases)
        return parallelize(rewriter, loop, self.parallel_reductions, aliases)


class Vectorize(AffineLoopPass):
    name = "affine-super-vectorize"
    summary = "Vectorize affine loops in one dimension"
    dependent_dialects = ("arith", "vector")
    is_exclusive = True

    virtual_vector_size = Option[tuple[int, ...]]((8,), "The number of lanes", (1, 4096), "always")
    vectorize_reductions = Option(False, "Also take reductions, although floats may then round otherwise")
    candidates = staticmethod(selection.inner_first)

    def validate(self) -> None:
        if len(self.virtual_vector_size) != 1:
            raise PassError(
                "the option 'virtual-vector-size' takes one size: loops are vectorized in one dimension only"
            )
        super().validate()

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.vectorize import check_vectorization

        return check_vectorization(loop, self.virtual_vector_size[0], self.vectorize_reductions, aliases)

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.transforms.loops.vectorize import vectorize

        return vectorize(rewriter, loop, self.virtual_vector_size[0], self.vectorize_reductions, aliases)


class RaiseFromMemref(LoopChoosingPass):
    name = "affine-raise-from-memref"
    summary = "Raise memref loads and stores to affine where their indices allow"
    applies_to: tuple[str, ...] = ("memref.load", "memref.store")
    dependent_dialects = ("affine",)
    upstream: Upstream | None = Upstream("function")
    raised = applies_to

    def check(self, root: Operation) -> None:
        from mlir_lsp.conversions.scf_to_affine import check_raising

        check_raising([root], self.applies_to)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.scf_to_affine import raise_to_affine

        return raise_to_affine(rewriter, root, self.raised)


class RaiseScfToAffine(RaiseFromMemref):
    name = "raise-scf-to-affine"
    summary = "Raise scf.for loops, and memref loads and stores, to affine where their bounds and indices allow"
    applies_to = ("scf.for",)
    upstream = None
    raised = ("scf.for", *RaiseFromMemref.raised)

    def run_on_all(self, rewriter: Rewriter, roots: Sequence[Operation]) -> None:
        from mlir_lsp.conversions.scf_to_affine import check_raising

        check_raising(roots, self.applies_to)
        super().run_on_all(rewriter, roots)


PASSES = (Tile(), Unroll(), Parallelize(), Vectorize(), RaiseScfToAffine(), RaiseFromMemref())
