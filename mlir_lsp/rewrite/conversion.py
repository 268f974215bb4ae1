"""The conversion driver: rewrites ops and their types, and joins converted code to the rest with casts."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import Type
from mlir_lsp.rewrite.casts import CAST, reconcile
from mlir_lsp.rewrite.context import RewriteContext
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.rewrite.rewriter import Rewriter

#: A function that returns the type that a type becomes, or raises NoMatch.
TypeConverter = Callable[[Type], Type]


class ConversionRewriter(Rewriter):
    """A rewriter whose replacements may have converted types. Users that still need the old type get a cast."""

    def __init__(self, context: RewriteContext, convert_type: TypeConverter) -> None:
        super().__init__(context)
        self.convert_type = convert_type
        self.casts: list[Operation] = []

    def materialize(self, value: Value, type_: Type) -> Value:
        """The value with the given type, through an unrealized cast if it has another."""
        if value.type is type_:
            return value
        self.casts.append(self.create(CAST, [value], [type_]))
        return self.casts[-1].result

    def converted(self, value: Value) -> Value:
        """The value with its converted type."""
        type_ = self.convert_type(value.type)
        cast = value.defining_op
        if type_ is not value.type and cast and cast.name == CAST and len(cast.results) == 1:
            return cast.operands[0] if cast.operand_types == (type_,) else self.materialize(value, type_)
        return self.materialize(value, type_)

    def operands(self, op: Operation, group: str | None = None) -> list[Value]:
        """All the op's operands, or one group of them, with their converted types."""
        values = op.operand_group(group) if group else op.operands
        converted = {value: self.converted(value) for value in dict.fromkeys(values)}
        return [converted[value] for value in values]

    def replace_value(self, old: Value, new: Value) -> None:
        new.take_place_of(old)
        if old.users:
            self.replace_uses(old, self.materialize(new, old.type))

    def convert_signature(
        self,
        block: Block,
        types: Sequence[Sequence[Type]],
        combine: Callable[[Value, Sequence[Value]], Value] = lambda old, parts: parts[0],
    ) -> None:
        """Replaces each argument with arguments of the types listed for it, which `combine` joins into one value."""
        self.at_start(block)
        old_arguments = list(block.arguments)
        for old, parts in zip(old_arguments, types, strict=True):
            arguments = [self.add_argument(block, type_) for type_ in parts]
            for argument in arguments:
                argument.location = old.location
            self.replace_value(old, combine(old, arguments))
        self.erase_arguments(block, old_arguments)


C = TypeVar("C", bound=ConversionRewriter)


def apply_conversion(rewriter: C, patterns: Patterns[C], ops: Iterable[Operation], is_full: bool) -> list[Operation]:
    """Legalizes the ops that have patterns, in order, each followed by the ops that its pattern made.

    An op that no pattern matches stays, or with `is_full` is an error. Returns the ops that were made and remain.
    """
    pending = [op for op in ops if patterns.for_op(op)][::-1]
    all_made: list[Operation] = []
    while pending:
        op = pending.pop()
        try:
            made = patterns.rewrite(rewriter, op) if op.parent else []
        except NoMatch as reason:
            if is_full:
                raise PassError(f"'{op.name}' cannot be lowered: {reason}", op.origin) from None
            continue
        all_made += made
        # A converted function has taken over a body whose ops are already waiting.
        inner_ops = dict.fromkeys(inner for each in made if each.symbol_name is None for inner in each.walk())
        pending += [inner for inner in reversed(inner_ops) if patterns.for_op(inner)]
    reconcile(rewriter, rewriter.casts)
    return [op for op in all_made if op.parent]
