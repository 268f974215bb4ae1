"""Advice on a terminator that is missing, belongs to another op, or passes values that no block takes."""

from mlir_lsp.document.advice import Advice, advises, culprit_of
from mlir_lsp.document.part import Part
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import ExpectedTypes, NoTerminator, Problem
from mlir_lsp.schema.registry import Registry
from mlir_lsp.verify.store import Holder

RETURNS = ("return", "func.return")


def terminator_for(holder: Operation, registry: Registry) -> str | None:
    """Returns the name of the op that usually ends the holder's blocks."""
    if implicit := holder.definition.traits.get("SingleBlockImplicitTerminator"):
        return str(implicit[0])
    dialect = holder.name.partition(".")[0]
    endings = ("return",) if is_function(holder) else ("yield", "terminator")
    names = (f"{stem}.{ending}" for stem in (holder.name, dialect) for ending in endings)
    return next((name for name in names if registry.op(name)), None)


@advises("terminator", "wrong-parent", "unknown-op")
def _return_in_region(problem: Problem, node: Holder, part: Part) -> Advice | None:
    op = culprit_of(problem, node)
    holder = op.parent_op if isinstance(op, Operation) and op.name in RETURNS else None
    if holder is None or holder.name == "func.func":
        return None
    if holder.name == "builtin.module":
        return Advice("this one is outside any function, so look for a '}' too many above it")
    wanted = terminator_for(holder, part.registry)
    if is_function(holder):
        return Advice(f"'{holder.name}' returns with '{wanted}'") if wanted else None
    hand_over = f", which hands its values on with '{wanted}'" if wanted else ""
    return Advice(
        f"a function cannot return from inside '{holder.name}'{hand_over}. "
        "To leave early, put the code that follows in an 'else', or branch with 'cf.cond_br'"
    )


@advises("terminator")
def _missing(problem: Problem, node: Holder, part: Part) -> Advice | None:
    holder = problem.reason.block.parent_op if isinstance(problem.reason, NoTerminator) else None
    wanted = terminator_for(holder, part.registry) if holder else None
    return Advice(f"a block must say where control goes next, so end it with '{wanted}'") if wanted else None


@advises("signature-mismatch")
def _unnamed_arguments(problem: Problem, node: Holder, part: Part) -> Advice | None:
    """Advises on an `scf.while` whose `do` region has no arguments for the values of its `scf.condition`."""
    passer = culprit_of(problem, node)
    if not isinstance(node, Operation) or node.name != "scf.while" or not node.results:
        return None
    if not isinstance(passer, Operation) or passer.name != "scf.condition" or problem.reason != ExpectedTypes(()):
        return None
    arguments = ", ".join(f"%arg{n}: {type_}" for n, type_ in enumerate(node.result_types))
    return Advice(f"the 'do' region receives them in a label, so start it with '^bb0({arguments}):'")
