"""The passes that make GPU kernels of loops, and that run kernels on the CPU."""

from collections.abc import Iterator

from mlir_lsp.analysis.aliases import Aliases
from mlir_lsp.analysis.loops import perfect_nest
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Option, Pass, Stage, Upstream
from mlir_lsp.pipeline.loop_passes import AffineLoopPass
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.loops import selection


class ConvertAffineForToGpu(AffineLoopPass):
    name = "convert-affine-for-to-gpu"
    summary = "Map the outer loops of affine nests to the blocks and threads of a gpu.launch"
    dependent_dialects = ("arith", "gpu")

    gpu_block_dims = Option(1, "How many loops become block dimensions", (0, 3))
    gpu_thread_dims = Option(1, "How many loops after those become thread dimensions", (0, 3))

    @property
    def _depth(self) -> int:
        return self.gpu_block_dims + self.gpu_thread_dims

    def validate(self) -> None:
        super().validate()
        if not self._depth:
            raise PassError("the options 'gpu-block-dims' and 'gpu-thread-dims' cannot both be 0")

    def candidates(self, root: Operation) -> list[Operation]:
        from mlir_lsp.conversions.affine_to_gpu import is_on_device

        return [loop for loop in selection.top_level_loops(root) if not is_on_device(loop)]

    def check_loop(self, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.conversions.affine_to_gpu import mappable_nest

        return mappable_nest(loop, self._depth, aliases)

    def transform(self, rewriter: Rewriter, loop: Operation, aliases: Aliases) -> object:
        from mlir_lsp.conversions.affine_to_gpu import map_to_gpu

        return map_to_gpu(rewriter, loop, self.gpu_block_dims, self.gpu_thread_dims, aliases)

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        yield from super().upstream_gaps(root)
        nests = (op for op in root.walk() if self.applies(op) and op.parent_op and is_function(op.parent_op))
        if any(len(perfect_nest(loop)) < self._depth for loop in nests):
            yield f"the mapping of nests of fewer than {self._depth} loops, at which '{self.name}' fails"


class GpuKernelOutlining(Pass):
    name = "gpu-kernel-outlining"
    summary = "Move the body of each gpu.launch to a kernel in a gpu.module"
    applies_to = ("gpu.launch",)
    scope = "module"
    upstream = Upstream("module")

    def check(self, root: Operation) -> None:
        from mlir_lsp.transforms.gpu.outlining import needed_symbols

        for launch in filter(self.applies, root.walk()):
            needed_symbols(launch)

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.transforms.gpu.outlining import outline

        return [outline(rewriter, launch) for launch in list(filter(self.applies, root.walk()))]


class ConvertGpuToCpu(Pass):
    name = "convert-gpu-to-cpu"
    summary = "Turn kernel launches into loops, and device memory into host memory"
    applies_to = ("gpu.launch", "gpu.launch_func", "gpu.alloc")
    dependent_dialects = ("arith", "cf", "memref", "scf", "vector")
    scope = "module"
    stages = (Stage(110, "llvm", lambda op: op.definition.dialect == "gpu" and op.name != "gpu.printf"),)
    upstream = None
    implementation = "mlir_lsp.conversions.gpu_to_cpu.to_cpu.convert_gpu_to_cpu"


PASSES = (ConvertAffineForToGpu(), GpuKernelOutlining(), ConvertGpuToCpu())
