"""The shape of IR as the tool prints it. Indentation tells it, so no op's syntax need be known."""

from itertools import pairwise

_NOT_AN_OP = ("}", ")", "]", "^", " ")


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


class Printed:
    """The tool's output, in which an op is represented by the range of its lines."""

    def __init__(self, text: str) -> None:
        code, mark, resources = text.partition("\n{-#\n")
        self.lines = code.rstrip("\n").split("\n")
        self.metadata = f"{mark}{resources}".strip("\n")
        of_ops = [at for at, line in enumerate(self.lines) if not line.startswith(("#", "!"))] or [0]
        self.module = range(of_ops[0], of_ops[-1] + 1)
        # The aliases of locations may come after the module.
        definitions = [*self.lines[: self.module.start], *self.lines[self.module.stop :]]
        self.aliases = dict(line.partition(" = ")[::2] for line in definitions)

    def text(self, op: range) -> str:
        return "\n".join(self.lines[op.start : op.stop])

    def ends(self, op: range) -> tuple[str, str]:
        return self.lines[op[0]].strip(), self.lines[op[-1]].strip()

    def ops_in(self, op: range) -> list[range] | None:
        """Returns the ops inside an op, or None unless it has one region of one block."""
        opening, closing = self.ends(op)
        indent = f"{indent_of(self.lines[op[0]])}  "
        inside = [at for at in op[1:-1] if self.lines[at]]
        if not (opening.endswith("{") and closing.startswith("}")):
            return None
        if not all(self.lines[at].startswith(indent) for at in inside):
            return None
        starts = [at for at in inside if not self.lines[at].startswith(_NOT_AN_OP, len(indent))]
        return [range(start, stop) for start, stop in pairwise([*starts, op[-1]])]
