"""Why a value is no affine dimension or symbol, and how to say so."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import islice

from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.problems import At, at_value

#: A long chain is told by this many links from its start, and its last.
_LINKS_TOLD = 4


class Role(Enum):
    DIMENSION = "dimension"
    SYMBOL = "symbol"


class Cause(Enum):
    """Each completes a sentence that starts with the value's name."""

    TYPE = "has type '{type}', not 'index'"
    INDUCTION = "is an induction variable of '{op}', which makes it a dimension but not a symbol"
    ARGUMENT = "is a block argument of '{op}', which is neither an affine scope nor an affine loop"
    CARRIED = "is a loop-carried value of '{op}', not its induction variable"
    IMPURE = "is defined below the top level of the affine scope by '{op}', which is not known to be pure"
    SIZE = "is defined by '{op}' as a size that is not known to be a symbol"
    OPERAND = "is computed by '{op}' from {operand}, which is not a valid {role}"
    NOT_AFFINE = "is computed from {operand}, which is not a symbol, by '{op}', which is not an affine op"


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Reason:
    """One link: `value` cannot play `role`. `because` is the same for the operand that is to blame, if one is."""

    value: Value
    role: Role
    cause: Cause
    because: "Reason | None" = None
    #: The last link, kept so that many uses of one long chain need not each walk it.
    _root: "Reason | None" = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_root", self.because and self.because.root)

    @property
    def root(self) -> "Reason":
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

    def chain(self) -> Iterator["Reason"]:
        """From this value to the one where the trouble starts."""
        link: Reason | None = self
        while link is not None:
            yield link
            link = link.because

    def notes(self) -> list[tuple[At, str]]:
        links = dict.fromkeys([*islice(self.chain(), _LINKS_TOLD), self.root])
        return [(at_value(link.value), link.text) for link in links]


def name_of(value: Value) -> str:
    return value.name or "the value"
