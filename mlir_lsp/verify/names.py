"""Binds each `%name` and `^label` to its definition, for a whole module or around an edit."""

from bisect import bisect_left, insort
from collections.abc import Container, Iterable, Iterator, Sequence

from mlir_lsp.ir.operation import Block, Operation, Region, StandIn, Value
from mlir_lsp.ir.problems import At, Problem, Undefined, at_value
from mlir_lsp.ir.types import UNKNOWN, may_be_equal
from mlir_lsp.source.faults import Checkpoint
from mlir_lsp.verify.store import Holder, ProblemStore

_CHECKPOINT_EVERY = 2_000


def base_name(name: str) -> str:
    return name.partition("#")[0]


def region_of(value: Value) -> Region:
    block = value.block
    assert block is not None and block.parent is not None
    return block.parent


def is_defined_before(value: Value, op: Operation) -> bool:
    """Whether the value is defined before the op in the text. Both must be directly in one region."""
    block = value.block
    owner = value.owner
    assert block is not None and owner is not None and op.parent is not None
    if block is not op.parent:
        return block.local_start < op.parent.local_start
    return owner is block or owner.local_start < op.local_start


def enclosing(op: Operation) -> Iterator[tuple[Region, Operation]]:
    """Yields each region around an op, innermost first, with the op directly in it that is or contains this one."""
    while op.parent is not None and (region := op.parent.parent) is not None and region.parent is not None:
        yield region, op
        op = region.parent


def values_of(node: Holder) -> Sequence[Value]:
    return node.results if isinstance(node, Operation) else node.arguments


def nodes_in(ops: Iterable[Operation], skip: Container[Region] = ()) -> Iterator[Holder]:
    """Yields the ops and all nodes within them, in the order that names are defined: an op after its regions."""
    for op in ops:
        for region in op.regions:
            if region not in skip:
                for block in region.blocks:
                    yield block
                    yield from nodes_in(block.ops, skip)
        yield op


class Names:
    """The SSA names of a module: which values have each name, and which ops use it."""

    def __init__(self, problems: ProblemStore) -> None:
        self.problems = problems
        #: Every value of each name, wherever it is.
        self.definitions: dict[str, list[Value]] = {}
        #: By name: the ops whose use of it is anything but a plain one of an earlier value.
        self._irregular: dict[str, dict[Operation, None]] = {}
        #: The keys of `definitions`, once they have been asked for in order.
        self._sorted: list[str] | None = None

    def starting_with(self, prefix: str, limit: int) -> list[str]:
        if self._sorted is None:
            self._sorted = sorted(self.definitions)
        first = bisect_left(self._sorted, prefix)
        return [name for name in self._sorted[first : first + limit] if name.startswith(prefix)]

    def is_taken(self, name: str) -> bool:
        """Whether a value has the name, or an op uses it although none has."""
        return name in self.definitions or name in self._irregular

    def bind_all(self, root: Operation, checkpoint: Checkpoint | None = None) -> set[Operation]:
        """Binds every name in a module. One walk does the plain cases; `bind` and `check_definitions` do the rest.

        Returns the ops whose operands may not dominate them. In single-block regions, an earlier definition always
        does.
        """
        doubtful: set[Operation] = set()
        in_scope: dict[str, Value] = {}
        later: list[Operation] = []
        clashing: list[Holder] = []
        shadowed: list[Value] = []
        definitions = self.definitions
        countdown = _CHECKPOINT_EVERY

        def define(node: Holder, values: Sequence[Value], names: dict[str, Value]) -> None:
            for value in values:
                if (name := value.name) is None:
                    continue
                if name in definitions:
                    definitions[name].append(value)
                else:
                    definitions[name] = [value]
                if name in in_scope:
                    clashing.append(node)
                    if name in names:
                        continue
                    shadowed.append(in_scope[name])
                in_scope[name] = names[name] = value

        def walk(region: Region, in_doubt: bool) -> None:
            nonlocal countdown
            names = region.names
            depth = len(shadowed)
            in_doubt = in_doubt or len(region.blocks) > 1
            for block in region.blocks:
                if block.arguments:
                    define(block, block.arguments, names)
                if in_doubt:
                    doubtful.update(block.ops)
                for op in block.ops:
                    source = op.source
                    operands = op.operands
                    for name in op.operand_names:
                        value = in_scope.get(name)
                        if value is None or value.type is not source.operand_types[len(operands)]:
                            later.append(op)
                            break
                        operands.append(value)
                        value.users.append(op)
                    if source.labels:
                        later.append(op)
                    for inner in op.regions:
                        walk(inner, in_doubt or ("IsIsolatedFromAbove" in op.definition.traits and bool(in_scope)))
                    if op.results:
                        define(op, op.results, names)
                    if not (countdown := countdown - 1) and checkpoint:
                        countdown = _CHECKPOINT_EVERY
                        checkpoint(op.start / root.length)
            for name in names:
                del in_scope[name]
            while len(shadowed) > depth:
                value = shadowed.pop()
                in_scope[value.name or ""] = value

        walk(root.regions[0], False)
        labels: dict[Region, dict[str | None, Block]] = {}
        for count, op in enumerate(later):
            if checkpoint and not count % _CHECKPOINT_EVERY:
                checkpoint(1.0)
            self.bind(op, labels)
        for node in dict.fromkeys(clashing):
            self.check_definitions(node)
        return doubtful.union(later)

    @staticmethod
    def find(name: str, op: Operation) -> tuple[Value | None, bool, bool]:
        """Returns the value of a name in an op, whether it comes earlier, and whether an unread op may rebind it."""
        forward = loose = None
        for region, inner in enclosing(op):
            if value := region.names.get(name):
                if is_defined_before(value, inner):
                    return value, True, loose is not None
                forward = forward or value
            if region.parent and region.parent.source.loose:
                loose = loose or region.parent.source.loose.get(name)
        return loose or forward, False, loose is not None

    def bind(self, op: Operation, labels: dict[Region, dict[str | None, Block]] | None = None) -> None:
        self.unbind(op)
        problems = []
        for index, (name, wanted) in enumerate(zip(op.operand_names, op.source.operand_types, strict=True)):
            value, earlier, doubtful = self.find(name, op)
            fits = value is not None and (value.type is wanted or wanted is UNKNOWN)
            op.operands.append(value if value and fits else StandIn(wanted, name, value))
            if value:
                value.users.append(op)
            if not (fits and earlier):
                self._irregular.setdefault(base_name(name), {})[op] = None
            if fits or doubtful or not op.source.is_parsed:
                continue
            if value is None:
                problems.append(self._undefined(op, index, name))
            elif not may_be_equal(value.type, wanted):
                message = (
                    f"use of value '{name}' expects different type than prior uses: '{wanted}' vs '{value.type}' "
                    f"(this op asks for the first, but {name} has the second)"
                )
                note = (at_value(value), f"{name} is defined here, with type '{value.type}'")
                problems.append(Problem("type-mismatch", message, At("operand", index), (note,), (value, wanted)))
        if op.source.labels:
            problems += self._bind_successors(op, {} if labels is None else labels)
        self.problems.set(op, "uses", problems)

    def _undefined(self, op: Operation, index: int, name: str) -> Problem:
        message = f"use of undeclared SSA value name '{name}'"
        if "#" in name and self.find(base_name(name), op)[0]:
            message = f"reference to invalid result number: '{base_name(name)}' has no result #{name.partition('#')[2]}"
        scopes = (
            region for region, _ in enclosing(op) if region.parent and region.parent.has_trait("IsIsolatedFromAbove")
        )
        return Problem(
            "undefined-value", message, At("operand", index), (), (name, next(scopes, None)), Undefined(name)
        )

    @staticmethod
    def _bind_successors(op: Operation, labels: dict[Region, dict[str | None, Block]]) -> Iterator[Problem]:
        region, _ = next(enclosing(op))
        if region not in labels:
            labels[region] = {block.label: block for block in reversed(region.blocks)}
        op.successors = [labels[region].get(label) or Block() for label in op.source.labels]
        for index, (label, block) in enumerate(zip(op.source.labels, op.successors, strict=True)):
            if block.parent is None and op.is_read:
                message = f"reference to an undefined block '{label}'"
                yield Problem("undefined-block", message, At("successor", index), reason=Undefined(label))

    def unbind(self, op: Operation) -> None:
        for name, operand in zip(op.operand_names, op.operands, strict=False):
            if target := operand.target:
                target.users.remove(op)
            if waiting := self._irregular.get(base_name(name)):
                waiting.pop(op, None)
                if not waiting:
                    del self._irregular[base_name(name)]
        op.operands = []

    def check_definitions(self, node: Holder) -> None:
        problems = []
        for value in values_of(node):
            if value.name and "#" not in value.name and (earlier := self._earlier_definition(value.name, value)):
                note = (at_value(earlier), "previously defined here")
                problems.append(
                    Problem("redefined-value", f"redefinition of SSA value '{value.name}'", at_value(value), (note,))
                )
        self.problems.set(node, "definitions", problems)

    @staticmethod
    def _earlier_definition(name: str, value: Value) -> Value | None:
        region = region_of(value)
        if region.names[name] is not value:
            return region.names[name]
        for outer, inner in enclosing(region.parent) if region.parent else ():
            # An op whose syntax we do not know may start a new scope of names, as a few known ones do.
            if region.default_dialect is None or (region.parent and region.parent.has_trait("ShadowsNames")):
                return None
            if (found := outer.names.get(name)) and is_defined_before(found, inner):
                return found
            region = outer
        return None

    def define(self, value: Value) -> None:
        """Adds a value under its name. Unless its region is new, `reconsider` must follow."""
        if value.name:
            if self._sorted is not None and value.name not in self.definitions:
                insort(self._sorted, value.name)
            self.definitions.setdefault(value.name, []).append(value)
            region_of(value).names.setdefault(value.name, value)

    def undefine(self, value: Value) -> None:
        if value.name:
            self.definitions[value.name].remove(value)
            if not self.definitions[value.name]:
                del self.definitions[value.name]
                if self._sorted is not None:
                    del self._sorted[bisect_left(self._sorted, value.name)]

    def reconsider(self, name: str, region: Region) -> tuple[list[Operation], list[Holder]]:
        """Updates a name whose definitions in a region changed. Returns the ops to rebind and the nodes to recheck."""
        inside = [value for value in self.definitions.get(name, ()) if value.owner and value.owner.is_within(region)]
        if direct := [value for value in inside if region_of(value) is region]:
            region.names[name] = min(direct, key=_definition_order)
        else:
            region.names.pop(name, None)
        outside = (
            [outer.names[name] for outer, _ in enclosing(region.parent) if name in outer.names] if region.parent else []
        )
        users = [user for value in (*inside, *outside) for user in value.users]
        users += self._irregular.get(base_name(name), ())
        return [op for op in users if op.is_within(region)], [value.owner for value in inside if value.owner]


def _definition_order(value: Value) -> tuple[int, int, int]:
    block = value.block
    op = value.defining_op
    return block.local_start if block else 0, op.local_start if op else -1, value.index
