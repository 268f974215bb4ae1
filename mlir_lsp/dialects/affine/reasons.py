"""Why a value is no affine dimension or symbol, and how to say so."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, Reason, at_value

#: A long chain is told by this many links from its start, and its last.
_LINKS_TOLD = 4


class Role(Enum):
    DIMENSION = "dimension"
    SYMBOL = "symbol"


class Cause(Enum):
    """Each completes a sentence that starts with the value's name."""

    TYPE = "has type '{type}', not 'index'"
    INDUCTION = "is an induction variable of '{op}', which makes it a dimension but not a symbol"
    COUNTER = "is the counter of '{op}', and only the counters of affine loops are dimensions"
    ARGUMENT = "is a block argument of '{op}', which is neither an affine scope nor an affine loop"
    CARRIED = "is a loop-carried value of '{op}' (an iter_arg), not an induction variable, so it may hold anything"
    IMPURE = "is defined below the top level of the affine scope by '{op}', which is not known to be pure"
    LOAD = "is read from memory by '{op}' below the top level of the affine scope, so it may differ each time"
    DIVISION = "is defined below the top level of the affine scope by '{op}', which may divide by zero, so is not pure"
    CAST = "is computed by '{op}' below the top level of the affine scope, and from {operand}, which is not an index"
    SIZE = "is defined by '{op}' as a size that is not known to be a symbol"
    OPERAND = "is computed by '{op}' from {operand}, which is not a valid {role}"
    NOT_AFFINE = "is computed by '{op}' from {operand}, but that op's result counts only if its operands are symbols"


#: By where the trouble starts.
_CURES = {
    Cause.INDUCTION: "Do any affine arithmetic on {value} in the expression itself; otherwise use {fallback}",
    Cause.COUNTER: "Make that loop affine, or use {fallback}",
    **dict.fromkeys(
        (Cause.IMPURE, Cause.LOAD, Cause.DIVISION, Cause.CAST, Cause.SIZE),
        "If {value} never changes, define it at the function's top level, where every index is a symbol; "
        "otherwise use {fallback}",
    ),
}
_FALLBACKS = {
    **{f"affine.{name}": f"'memref.{name}'" for name in ("load", "store", "prefetch", "dma_start", "dma_wait")},
    **{f"affine.vector_{name}": f"'vector.{name}'" for name in ("load", "store")},
    **{f"affine.{name}": f"'scf.{name}'" for name in ("for", "if", "parallel")},
}


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class NotAffine(Reason):
    """One link: `value` cannot play `role`. `because` is the same for the operand that is to blame, if one is."""

    value: Value
    role: Role
    cause: Cause
    because: "NotAffine | None" = None
    #: The last link, kept so that many uses of one long chain need not each walk it.
    _root: "NotAffine | None" = field(init=False)

    def __post_init__(self) -> None:
        ends_here = self.because is None or self.cause is Cause.CAST
        object.__setattr__(self, "_root", None if ends_here else self.because and self.because.root)

    @property
    def root(self) -> "NotAffine":
        return self._root or self

    @property
    def op(self) -> Operation | None:
        """The op that defines the value, or whose block has it as an argument."""
        block = self.value.block
        return self.value.defining_op or (block.parent_op if block else None)

    @property
    def text(self) -> str:
        operand = name_of(self.because.value) if self.because else ""
        op, role = self.op.name if self.op else "", self.role.value
        clause = self.cause.value.format(type=self.value.type, op=op, operand=operand, role=role)
        return f"{name_of(self.value)} {clause}"

    @property
    def story(self) -> str:
        """The first link and the last."""
        root = self.root
        if root is self:
            return self.text
        return f"{self.text}; {'in the end, ' * (root is not self.because)}{root.text}"

    def cure(self, user: Operation) -> str:
        root, fallback = self.root, _FALLBACKS.get(user.name, "an op that is not affine")
        if root.cause is Cause.INDUCTION and root is self:
            how = "as in affine_map<(d0) -> (d0)>(%i), for a bare %i as a bound is a symbol"
            how = how if user.name == "affine.for" else "not in symbol(...) or a map's square brackets"
            return f"Pass it as a dimension, {how}".replace("%i", name_of(self.value))
        cure = _CURES.get(root.cause, "Use {fallback}")
        return cure.format(value=name_of(root.value), fallback=f"{fallback}, which takes any index")

    def chain(self) -> Iterator["NotAffine"]:
        """From this value to the one where the trouble starts."""
        link: NotAffine | None = self
        while link is not None:
            yield link
            link = link.because

    def notes(self) -> list[tuple[At, str]]:
        links = dict.fromkeys([*islice(self.chain(), _LINKS_TOLD), self.root])
        return [(at_value(link.value), link.text) for link in links]


def name_of(value: Value) -> str:
    return value.name or "the value"
