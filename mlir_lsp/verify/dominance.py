"""Checks that the definition of each operand dominates its use, and that no isolated op lies between them."""

from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.problems import At, Problem, at_op, at_value
from mlir_lsp.verify.rules import problem


def check_operands(op: Operation) -> list[Problem]:
    problems: dict[Value, Problem] = {}
    here = op.parent
    for index, value in enumerate(op.operands if op.is_read else ()):
        owner = value.owner
        # The usual case first: an argument of this block, or an earlier result of it.
        if owner is here or owner is None or (owner.parent is here and 0 <= owner.offset < op.offset):
            continue
        if value not in problems and (found := _check_use(op, value, index)):
            problems[value] = found
    return list(problems.values())


def _check_use(op: Operation, value: Value, index: int) -> Problem | None:
    owner = value.owner
    block = owner.parent if isinstance(owner, Operation) else owner
    region = block.parent if block else None
    inner = op
    while inner.parent is not None and (around := inner.parent.parent) is not None and around is not region:
        if around.parent is None:
            break
        inner = around.parent
        # An opaque op that mentions the name may give it to an argument of its region.
        is_isolated = "IsIsolatedFromAbove" in inner.definition.traits and value.name not in (inner.source.loose or ())
        if is_isolated and inner.parent and not _is_loose(value):
            notes = [(at_op(inner), "required by region isolation constraints"), (at_value(value), "defined here")]
            at = At("operand", index)
            return problem(op, f"using value {value.name} defined outside the region", at, "isolation", notes)
    if block is inner.parent and owner is not None and (owner is block or owner.local_start < inner.local_start):
        return None
    if _is_loose(value) or (region and block and inner.parent and _may_use(region, block, inner.parent, op)):
        return None
    message = f"operand #{index} does not dominate this use: {value.name or 'it'} may not be defined yet"
    return Problem("dominance", message, At("operand", index), ((at_value(value), "operand defined here"),))


def _is_loose(value: Value) -> bool:
    """Whether the value is a name that an opaque op mentions, and so may define for its regions."""
    op = value.defining_op
    return op is not None and op.source.loose is not None and op.source.loose.get(value.name or "") is value


def _may_use(region: Region, defining: Block, using: Block, op: Operation) -> bool:
    if using.parent is not region:
        return False
    if defining is using and is_graph_region(region):
        return True
    if defining is not using and dominators(region).dominates(defining, using):
        return True
    # MLIR lets anything pass in a block that cannot be reached.
    return (
        op.parent is not None and op.parent.parent is not None and not dominators(op.parent.parent).reaches(op.parent)
    )


def is_graph_region(region: Region) -> bool:
    op = region.parent
    graph = op is not None and (not op.definition.known or op.has_trait("RegionKindInterface"))
    return graph and len(region.blocks) == 1


def dominators(region: Region) -> "Dominators":
    region.dominators = region.dominators or Dominators(region)
    found: Dominators = region.dominators
    return found


class Dominators:
    """A region's dominator tree, by the iterative algorithm of Cooper, Harvey and Kennedy on blocks in postorder."""

    def __init__(self, region: Region) -> None:
        edges = {block: _successors(block) if len(region.blocks) > 1 else [] for block in region.blocks}
        order = _postorder(region.blocks[0], edges)
        self.number = {block: index for index, block in enumerate(order)}
        predecessors: list[list[int]] = [[] for _ in order]
        for block in order:
            for successor in edges[block]:
                predecessors[self.number[successor]].append(self.number[block])
        entry = len(order) - 1
        parent = {entry: entry}
        changed = True
        while changed:
            changed = False
            for node in reversed(range(entry)):
                best, *others = (other for other in predecessors[node] if other in parent)
                for other in others:
                    while best != other:
                        best, other = (parent[best], other) if best < other else (best, parent[other])
                changed |= parent.get(node) != best
                parent[node] = best
        # Each subtree gets a run of places, so that a query is two comparisons.
        self.size = [1] * len(order)
        self.place = [0] * len(order)
        free = [1] * len(order)
        for node in range(entry):
            self.size[parent[node]] += self.size[node]
        for node in reversed(range(entry)):
            self.place[node] = self.place[parent[node]] + free[parent[node]]
            free[parent[node]] += self.size[node]

    def reaches(self, block: Block) -> bool:
        return block in self.number

    def dominates(self, first: Block, second: Block) -> bool:
        if not (self.reaches(first) and self.reaches(second)):
            return not self.reaches(second)
        a = self.number[first]
        b = self.number[second]
        return self.place[a] <= self.place[b] < self.place[a] + self.size[a]


def _successors(block: Block) -> list[Block]:
    return [successor for op in block.ops for successor in op.successors if successor.parent is block.parent]


def _postorder(entry: Block, edges: dict[Block, list[Block]]) -> list[Block]:
    order = []
    seen = {entry}
    stack = [(entry, iter(edges[entry]))]
    while stack:
        following = next((block for block in stack[-1][1] if block not in seen), None)
        if following is None:
            order.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(edges[following])))
    return order
