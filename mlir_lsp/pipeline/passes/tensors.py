"""The passes that take ops on tensors to ops on memrefs."""

from collections.abc import Iterator

from mlir_lsp.conversions.bufferize.options import DYNAMIC, IDENTITY, INFERRED, LAYOUTS, BufferizationOptions
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Stage, Upstream
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms import tensor_ops


class ConvertElementwiseToLinalg(Pass):
    name = "convert-elementwise-to-linalg"
    summary = "Turn arithmetic on whole tensors into linalg.generic"
    dependent_dialects = ("arith", "linalg", "tensor")
    stages = (Stage(10, "affine"),)
    applies = staticmethod(tensor_ops.maps_over_tensors)
    implementation = "mlir_lsp.conversions.elementwise_to_linalg.convert_elementwise_to_linalg"


class ConvertTensorToLinalg(Pass):
    name = "convert-tensor-to-linalg"
    summary = "Turn tensor.pad into a fill and an insertion"
    applies_to = ("tensor.pad",)
    dependent_dialects = ("arith", "linalg")
    upstream = Upstream("module")
    implementation = "mlir_lsp.conversions.tensor_to_linalg.convert_pads_to_linalg"


class GeneralizeNamedOps(Pass):
    name = "linalg-generalize-named-ops"
    summary = "Spell out named linalg ops as linalg.generic"
    applies = staticmethod(tensor_ops.is_named_structured)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.transforms.linalg.building import generalize, payload

        return [generalize(rewriter, op) for op in filter(self.applies, payload(root))]


class OneShotBufferize(Pass):
    name = "one-shot-bufferize"
    summary = "Turn tensors into memrefs, in place where that is safe"
    dependent_dialects = ("arith", "bufferization", "linalg", "memref", "scf", "tensor")
    scope = "module"
    stages = (Stage(30, "affine", options={"bufferize-function-boundaries": True, "free-buffers": True}),)
    upstream = Upstream(
        "module",
        before=("convert-tensor-to-linalg",),
        leaves=(
            *("linalg.pack", "linalg.unpack", "tensor.bitcast", "tensor.gather", "tensor.scatter"),
            *(f"linalg.winograd_{operand}_transform" for operand in ("filter", "input", "output")),
        ),
    )

    bufferize_function_boundaries = Option(False, "Change the signatures of functions too")
    function_boundary_type_conversion = Option(INFERRED, "The layout of memrefs in signatures")
    unknown_type_conversion = Option(DYNAMIC, "The layout assumed of other ops' tensors")
    allow_unknown_ops = Option(False, "Leave ops that cannot be bufferized on tensors")
    allow_return_allocs_from_loops = Option(
        True, "Let a loop yield another buffer than it was given", upstream="always"
    )
    copy_before_write = Option(False, "Never write in place")
    buffer_alignment = Option(64, "The alignment of new buffers, in bytes")
    free_buffers = Option(False, "Free each new buffer after its last use", upstream="never")
    applies = staticmethod(tensor_ops.touches_tensors)

    def validate(self) -> None:
        choices = {"function-boundary-type-conversion": LAYOUTS, "unknown-type-conversion": (IDENTITY, DYNAMIC)}
        for name, layouts in choices.items():
            if name in self.given and self.given[name] not in layouts:
                raise PassError(f"'{name}' must be one of {', '.join(layouts)}, not '{self.given[name]}'")
        if self.buffer_alignment & (self.buffer_alignment - 1):
            raise PassError(f"'buffer-alignment' must be a power of two, not {self.buffer_alignment}")

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.bufferize.driver import bufferize

        options = BufferizationOptions(*(getattr(self, name) for name in BufferizationOptions._fields))
        return bufferize(rewriter, root, options)

    def upstream_passes(self, level: str | None, met: set[str]) -> list[str]:
        # mlir-opt adds up the dynamic sizes of a concatenation with affine.apply.
        leaves_affine = "tensor.concat" in met and level not in (None, "affine")
        return super().upstream_passes(level, met) + ["lower-affine"] * leaves_affine

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        yield from super().upstream_gaps(root)
        if self.free_buffers:
            yield "the freeing of buffers"


class ConvertBufferizationToMemref(Pass):
    name = "convert-bufferization-to-memref"
    summary = "Lower clones and conditional deallocations to memref ops"
    applies_to = ("bufferization.clone", "bufferization.dealloc")
    dependent_dialects = ("arith", "memref", "scf")
    stages = (Stage(40, "affine"),)
    implementation = "mlir_lsp.conversions.bufferize.to_memref.convert_bufferization_to_memref"


PASSES = (
    ConvertElementwiseToLinalg(),
    ConvertTensorToLinalg(),
    GeneralizeNamedOps(),
    OneShotBufferize(),
    ConvertBufferizationToMemref(),
)
