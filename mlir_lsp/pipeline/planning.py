"""Chooses the passes that take a module down to a level, from the ops that are in it at each point."""

from collections.abc import Iterator, Sequence

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.base import Pass, Stage
from mlir_lsp.pipeline.declared.lowering import run_declared
from mlir_lsp.pipeline.manager import PassManager, Step, refuse_unread
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.rewrite.casts import CAST, unconverted_by
from mlir_lsp.rewrite.errors import NotLowered, PassError

#: The levels, from the highest down.
LEVELS = ("affine", "scf", "cf", "llvm")
#: Every pass's stages. The first that some op calls for runs next, so a stage may leave ops for one above it.
STAGES = sorted(((stage, pass_) for pass_ in PASSES.values() for stage in pass_.stages), key=lambda each: each[0].order)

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
    """Lowers the module, yielding each step once it has run. Raises PassError at the first op that nothing lowers.

    `is_whole_program` says that the only call from outside is ours, whose arguments do not overlap.
    """
    root = manager.module.op
    refuse_unread(root, "the code cannot be lowered")
    yield from run_declared(manager, declared)
    try:
        yield from _run_stages(manager, level, checks, is_whole_program)
    except NotLowered as error:
        if name := _lowering_of_its_dialect(error.op, declared):
            raise PassError(f"{error.message}: give '{name}' a rule for it in mlir-lsp.toml", error.origin) from None
        raise


def _lowering_of_its_dialect(op: Operation, declared: Sequence[Pass]) -> str | None:
    if bundled_registry().knows(op.definition.dialect):
        return None
    prefix = f"{op.definition.dialect}."
    return next((each.name for each in declared if any(name.startswith(prefix) for name in each.applies_to)), None)


def _run_stages(manager: PassManager, level: str, checks: bool, is_whole_program: bool) -> Iterator[Step]:
    root = manager.module.op
    stages = [
        (stage, pass_)
        for stage, pass_ in STAGES
        if LEVELS.index(stage.level) <= LEVELS.index(level) and (checks or not stage.is_check)
    ]
    #: The ops that each stage has left as they were, by the stage's order.
    declined: dict[int, set[Operation]] = {}
    for _ in range(_MOST_STEPS):
        ops = list(root.walk())
        chosen = next((each for each in stages if _callers(*each, ops) - declined.get(each[0].order, set())), None)
        if chosen is None:
            break
        stage, pass_ = chosen
        step = Step(pass_.with_options({**stage.options, **(stage.whole_program_options if is_whole_program else {})}))
        manager.run([step])
        declined[stage.order] = _callers(stage, pass_, list(root.walk()))
        if stage.is_check:
            stages.remove(chosen)
        yield step
    _refuse_leftovers(root, level)


def is_transform_script(op: Operation) -> bool:
    is_module = op.name == "builtin.module" and bool(op.body.ops)
    return all(map(is_transform_script, op.body.ops)) if is_module else op.definition.dialect == "transform"


def _callers(stage: Stage, pass_: Pass, ops: list[Operation]) -> set[Operation]:
    return set(filter(stage.wanted_by or pass_.applies, ops))


def _refuse_leftovers(root: Operation, level: str) -> None:
    def is_left(op: Operation) -> bool:
        dialect = op.definition.dialect
        return dialect in _ABOVE[level] if level in _ABOVE else dialect != "llvm" and op.name != "builtin.module"

    def is_a_consequence(op: Operation) -> tuple[bool, bool]:
        """A sort key that puts casts last: a cast stays behind for the sake of another op, or of a later cast."""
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
        raise NotLowered(f"nothing lowers '{left.name}' to the {level} level", left)
