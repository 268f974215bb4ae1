"""A declared lowering as a pass. It plans a round in full, changing nothing, and then carries the plan out."""

from collections.abc import Iterable, Iterator, Sequence

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.declared.expand import Expansion, plan_expansion
from mlir_lsp.pipeline.declared.library import Importer, Library
from mlir_lsp.pipeline.declared.rename import Rename, add_terminators, plan_rename
from mlir_lsp.pipeline.declared.rules import Declaration
from mlir_lsp.pipeline.manager import PassManager, Step
from mlir_lsp.rewrite.builder import Builder
from mlir_lsp.rewrite.casts import unconverted
from mlir_lsp.rewrite.context import RewriteContext
from mlir_lsp.rewrite.errors import NotLoaded, PassError
from mlir_lsp.rewrite.patterns import Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.schema.registry import Registry

#: The most rounds of rewriting: the ops that one rule builds may match another, but not without end.
_MOST_ROUNDS = 8


class DeclaredPass(Pass):
    upstream = None

    def __init__(self, declaration: Declaration, library: Library, registry: Registry) -> None:
        self.declaration = declaration
        self.library = library
        self.registry = registry
        self.name = declaration.name
        self.applies_to = (*declaration.renames, *declaration.expansions)
        self.summary = declaration.summary or f"Lower {', '.join(self.applies_to)}"
        self.dependent_dialects = declaration.dependent_dialects
        functions = [name for names in declaration.expansions.values() for name in names if not library.objection(name)]
        self.scope = "module" if any(library.needed_by(library.symbols[name]) for name in functions) else "op"

    def check(self, root: Operation) -> None:
        if (outer := root.parent_op) and self.applies(outer):
            target = self.registry.op(self.declaration.renames.get(root.name, ""))
            if target and "IsTerminator" in target.traits:
                raise PassError(f"'{root.name}' can only be lowered with the '{outer.name}' around it", root.origin)
        plans = self._plan([op for op in root.walk() if self.applies(op)])
        loaded = {"builtin", *self.dependent_dialects}
        if _not_among(loaded, plans):
            module = [root, *root.ancestors()][-1]
            self._require_loaded({*loaded, *(op.definition.dialect for op in module.walk())}, plans)

    def run(self, rewriter: Rewriter, root: Operation) -> None:
        if self.scope == "module" and not root.has_trait("SymbolTable"):
            # Each function would get a copy of its own, and they would no longer share the library's globals.
            raise PassError(f"'{self.name}' adds symbols to the module, so it cannot be nested in '{root.name}'")
        importer = Importer(rewriter)
        plans: dict[Operation, Rename | Expansion] = {}
        renamed: list[Operation] = []

        def carry_out(rewriter: Rewriter, op: Operation) -> Replacement:
            plan = plans[op]
            if isinstance(plan, Expansion):
                return plan.apply(rewriter, importer)
            renamed.append(plan.apply(rewriter))
            return renamed[-1].results

        patterns = Patterns(dict.fromkeys(self.applies_to, carry_out))
        waiting = [op for op in root.walk() if self.applies(op)]
        for _ in range(_MOST_ROUNDS):
            plans = {plan.op: plan for plan in self._plan(waiting)}
            self._require_loaded(rewriter.context.loaded, list(plans.values()))
            built = dict.fromkeys(inner for op in patterns.apply_once(rewriter, waiting) for inner in op.walk())
            if not (waiting := [op for op in built if self.applies(op)]):
                break
        else:
            raise _endless(self.name, waiting[0])
        for op in renamed:
            if op.parent is not None:
                add_terminators(op, rewriter)

    def _plan(self, ops: Sequence[Operation]) -> list[Rename | Expansion]:
        plans: list[Rename | Expansion] = []
        retyped: dict[Value, Type] = {}
        expanded: dict[Operation, int] = {}
        # This builder only finds definitions. Whether their dialects are loaded is checked for the whole plan.
        builder = Builder(RewriteContext(self.registry, self.registry.loaders, self.name))
        for op in ops:
            if op.parent is None:
                raise PassError(f"'{self.name}' cannot replace the outermost '{op.name}'", op.origin)
            if target := self.declaration.renames.get(op.name):
                plans.append(plan_rename(op, builder.standing_for(op).definition(target)))
                continue
            plans.append(plan := plan_expansion(op, self.declaration.expansions[op.name], self.library, retyped))
            retyped |= {v: type_ for v, type_ in zip(op.results, plan.result_types, strict=True) if type_ is not v.type}
            expanded[op] = len(expanded)
        for value, type_ in retyped.items():
            assert value.defining_op is not None
            for user in value.users:
                if expanded.get(user, -1) <= expanded[value.defining_op]:
                    detail = f"with the latter type, and is not expanded along with '{value.defining_op.name}'"
                    raise unconverted(value, type_, value.type, user, detail)
        return plans

    def _require_loaded(self, loaded: Iterable[str], plans: Sequence[Rename | Expansion]) -> None:
        if missing := _not_among(set(loaded), plans):
            op_name, op = next(iter(missing.values()))
            raise NotLoaded(self.name, op_name, list(missing), op.origin, is_declared=True)


def _not_among(loaded: set[str], plans: Sequence[Rename | Expansion]) -> dict[str, tuple[str, Operation]]:
    """For each dialect that is not loaded, returns the first of its ops that is built, and for which op."""
    missing: dict[str, tuple[str, Operation]] = {}
    for plan in plans:
        for name in plan.builds():
            if (dialect := name.partition(".")[0]) not in loaded:
                missing.setdefault(dialect, (name, plan.op))
    return missing


def _endless(name: str, op: Operation) -> PassError:
    message = f"the rules of '{name}' go round in a circle: '{op.name}' is still there after {_MOST_ROUNDS} rounds"
    return PassError(message, op.origin)


def run_declared(manager: PassManager, passes: Sequence[Pass]) -> Iterator[Step]:
    """Runs the first pass that has an op to lower, until none has. Yields each step once it has run."""
    for turn in range(_MOST_ROUNDS * len(passes) + 1):
        ops = {op.definition: op for op in manager.module.op.walk()}.values()
        found = next(((pass_, op) for pass_ in passes for op in ops if pass_.applies(op)), None)
        if found is None:
            return
        if turn == _MOST_ROUNDS * len(passes):
            raise _endless(found[0].name, found[1])
        manager.run([step := Step(found[0])])
        yield step
