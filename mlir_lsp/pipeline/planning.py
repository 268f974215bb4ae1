"""Chooses the passes that take a module down to a level, from the ops that are in it at each point."""

from collections.abc import Callable, Iterator, Sequence
from types import MappingProxyType
from typing import NamedTuple

from mlir_lsp.analysis.shape_claims import claims_tensor_sizes
from mlir_lsp.conversions.vector_to_scf.to_scf import is_ready_for_loops
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.declared.lowering import run_declared
from mlir_lsp.pipeline.manager import PassManager, Step, refuse_unread
from mlir_lsp.pipeline.registry import PASSES, Options, Pass
from mlir_lsp.rewrite.casts import CAST
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.unconverted import unconverted_by
from mlir_lsp.transforms.alloca_scopes import holds_control_flow
from mlir_lsp.transforms.tensor_ops import has_dynamic_loops
from mlir_lsp.transforms.vector.masks import can_unmask
from mlir_lsp.transforms.vector.vscale import depends_on_vscale

#: From the highest down.
LEVELS = ("affine", "scf", "cf", "llvm")
#: Planned only on request, and once.
CHECKS = ("insert-size-checks", "insert-runtime-checks")


class Stage(NamedTuple):
    pass_name: str
    #: The highest level that needs it.
    level: str
    #: The ops that call for it. By default, those that the pass applies to.
    wanted_by: Callable[[Operation], bool] | None = None
    options: Options = MappingProxyType({})
    #: Added where every call is known.
    whole_program_options: Options = MappingProxyType({})


#: The first stage that some op calls for runs next, so a stage may leave ops for one above it.
STAGES = (
    Stage("convert-elementwise-to-linalg", "affine"),
    Stage("insert-size-checks", "llvm", claims_tensor_sizes),
    Stage("one-shot-bufferize", "affine", options={"bufferize-function-boundaries": True, "free-buffers": True}),
    Stage("convert-bufferization-to-memref", "affine"),
    Stage("insert-size-checks", "llvm", has_dynamic_loops),
    Stage(
        "convert-linalg-to-loops",
        "scf",
        options={"rows-innermost": True},
        whole_program_options={"distinct-arguments": True},
    ),
    Stage("convert-linalg-to-affine-loops", "affine"),
    Stage("fix-vscale", "llvm", depends_on_vscale),
    Stage("lower-vector-mask", "scf", can_unmask),
    Stage("lower-affine", "scf"),
    Stage("convert-gpu-to-cpu", "llvm", lambda op: op.definition.dialect == "gpu" and op.name != "gpu.printf"),
    Stage("convert-vector-to-scf", "scf", is_ready_for_loops),
    Stage("insert-runtime-checks", "llvm", lambda op: True),
    Stage("expand-strided-metadata", "llvm"),
    Stage("inline-alloca-scopes", "cf", holds_control_flow),
    Stage("convert-scf-to-cf", "cf"),
    Stage("convert-to-llvm", "llvm", options={"strict": True}),
    Stage("reconcile-unrealized-casts", "llvm"),
)

#: The dialects that must be gone at each level. At the llvm level, all others must be.
_ABOVE = {
    "affine": ("linalg", "tensor"),
    "scf": ("linalg", "tensor", "affine"),
    "cf": ("linalg", "tensor", "affine", "scf"),
}
_MOST_STEPS = 100


def lower(
    manager: PassManager,
    level: str = "llvm",
    checks: bool = False,
    declared: Sequence[Pass] = (),
    is_whole_program: bool = False,
) -> Iterator[Step]:
    """Yields each step once it has run. Raises PassError at the first op that nothing lowers.

    `is_whole_program` says that the only call from outside is ours, whose arguments do not overlap.
    """
    root = manager.module.op
    refuse_unread(root, "the code cannot be lowered")
    yield from run_declared(manager, declared)
    try:
        yield from _run_stages(manager, level, checks, is_whole_program)
    except PassError as error:
        blamed = (op for op in root.walk() if op.origin == error.origin and f"'{op.name}'" in error.message)
        if (op := next(blamed, None)) and (name := _lowering_of_its_dialect(op, declared)):
            raise PassError(f"{error.message}: give '{name}' a rule for it in mlir-lsp.toml", op.origin) from None
        raise


def _lowering_of_its_dialect(op: Operation, declared: Sequence[Pass]) -> str | None:
    if bundled_registry().knows(op.definition.dialect):
        return None
    prefix = f"{op.definition.dialect}."
    return next((each.name for each in declared if any(name.startswith(prefix) for name in each.applies_to)), None)


def _run_stages(manager: PassManager, level: str, checks: bool, is_whole_program: bool) -> Iterator[Step]:
    root = manager.module.op
    stages = [stage for stage in STAGES if LEVELS.index(stage.level) <= LEVELS.index(level)]
    stages = [stage for stage in stages if checks or stage.pass_name not in CHECKS]
    #: For each stage that has run, the ops that it left.
    declined: dict[int, set[Operation]] = {}
    for _ in range(_MOST_STEPS):
        ops = list(root.walk())
        chosen = next((stage for stage in stages if _callers(stage, ops) - declined.get(id(stage), set())), None)
        if chosen is None:
            break
        options = {**chosen.options, **chosen.whole_program_options} if is_whole_program else chosen.options
        step = Step(PASSES[chosen.pass_name], options)
        manager.run([step])
        declined[id(chosen)] = _callers(chosen, list(root.walk()))
        if chosen.pass_name in CHECKS:
            stages.remove(chosen)
        yield step
    _refuse_leftovers(root, level)


def is_transform_script(op: Operation) -> bool:
    return op.definition.dialect == "transform" or (
        op.name == "builtin.module" and bool(op.body.ops) and all(map(is_transform_script, op.body.ops))
    )


def _callers(stage: Stage, ops: list[Operation]) -> set[Operation]:
    return set(filter(stage.wanted_by or PASSES[stage.pass_name].applies, ops))


def _refuse_leftovers(root: Operation, level: str) -> None:
    def is_left(op: Operation) -> bool:
        dialect = op.definition.dialect
        return dialect in _ABOVE[level] if level in _ABOVE else dialect != "llvm" and op.name != "builtin.module"

    def is_a_consequence(op: Operation) -> tuple[bool, bool]:
        """A cast stays behind for the sake of another op, or of a later cast."""
        return op.name == CAST, op.name == CAST and any(u.name == CAST for value in op.results for u in value.users)

    left = min(filter(is_left, root.walk()), key=is_a_consequence, default=None)
    if left and left.name == CAST:
        if error := unconverted_by(left):
            raise error
        types = (
            ", ".join(f"'{type_}'" for type_ in side) or "nothing" for side in (left.operand_types, left.result_types)
        )
        raise PassError("nothing lowers the cast from {} to {}".format(*types), left.origin)
    if left:
        raise PassError(f"nothing lowers '{left.name}' to the {level} level", left.origin)
