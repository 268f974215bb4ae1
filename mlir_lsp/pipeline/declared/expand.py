"""Expands an op to the body of a library function, with casts where shapes are more or less static."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.dialects.shared.destinations import MEMREFS, TENSORS
from mlir_lsp.ir import types as t
from mlir_lsp.ir.attributes import Attribute, DictionaryAttr, StringAttr, type_of
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS, RESULT_SEGMENTS
from mlir_lsp.pipeline.declared.library import Importer, Library
from mlir_lsp.pipeline.declared.rename import attributes_of, refuse_lost_body
from mlir_lsp.rewrite.casts import unconverted
from mlir_lsp.rewrite.errors import PassError, Refusal
from mlir_lsp.rewrite.rewriter import Rewriter

#: The attribute that marks a function's argument as receiving one of the op's attributes, as a constant.
FROM_ATTRIBUTE = "lowering.attribute"


@dataclass
class Expansion:
    op: Operation
    function: Operation
    symbols: Sequence[Operation]
    #: For each of the function's arguments: the index of an operand, or an attribute.
    inputs: Sequence[int | Attribute]
    input_types: Sequence[t.Type]
    #: What the op's users get: its own result types, or the function's where no cast leads back.
    result_types: Sequence[t.Type]
    lost_attributes: Sequence[str]

    def builds(self) -> Iterator[str]:
        body = self.function.body
        given = [*self.input_types, *body.ops[-1].operand_types]
        wanted = [*body.argument_types, *self.result_types]
        yield from filter(None, (cast_between(a, b) for a, b in zip(given, wanted, strict=True) if a is not b))
        yield from ("arith.constant" for source in self.inputs if isinstance(source, Attribute))
        yield from (inner.name for op in (*body.ops[:-1], *self.symbols) for inner in op.walk())

    def apply(self, rewriter: Rewriter, importer: Importer) -> list[Value]:
        """Builds the expansion, and returns the values for the op's results."""
        op = self.op
        body = self.function.body
        importer.provide(self.symbols, op)
        rewriter.at(op)
        values = {}
        for source, argument in zip(self.inputs, body.arguments, strict=True):
            value = op.operands[source] if isinstance(source, int) else rewriter.constant(source, argument.name)
            values[argument] = _cast(rewriter, value, argument.type)
        copies = [rewriter.clone(inner, values) for inner in body.ops[:-1]]
        importer.adopt(copies, op)
        results = []
        for old, returned, type_ in zip(op.results, body.ops[-1].operands, self.result_types, strict=True):
            results.append(value := _cast(rewriter, values[returned], type_))
            if value.owner in copies and len(op.results) == 1 and len(value.owner.results) == 1:
                value.name = old.name
        for name in self.lost_attributes:
            rewriter.warn("lost-attribute", f"expanding '{op.name}' drops its attribute '{name}'", op)
        return results


def _cast(rewriter: Rewriter, value: Value, type_: t.Type) -> Value:
    name = cast_between(value.type, type_) if value.type is not type_ else None
    return rewriter.value(name, [value], type_, name="%cast") if name else value


def cast_between(source: t.Type, target: t.Type) -> str | None:
    """The op that casts between types that differ only in how much of the shape is static."""
    if not (isinstance(source, t.ShapedType) and isinstance(target, t.ShapedType)):
        return None
    ranked = [type_ for type_ in (source, target) if isinstance(type_, t.RankedType)]
    if source.element is not target.element or not ranked:
        return None
    if len(ranked) == 2:
        a, b = ranked
        if a.rank != b.rank or any(x != y and None not in (x, y) for x, y in zip(a.shape, b.shape, strict=True)):
            return None
        if any(getattr(a, part, None) is not getattr(b, part, None) for part in ("encoding", "layout")):
            return None
    if isinstance(source, TENSORS) and isinstance(target, TENSORS):
        return "tensor.cast"
    if isinstance(source, MEMREFS) and isinstance(target, MEMREFS) and source.space is target.space:
        return "memref.cast"
    return None


def _fits(source: t.Type, target: t.Type) -> bool:
    return source is target or cast_between(source, target) is not None


def plan_expansion(op: Operation, names: Sequence[str], library: Library, retyped: Mapping[Value, t.Type]) -> Expansion:
    """Chooses the function that fits the op. `retyped` has the values whose types earlier expansions change."""
    refuse_lost_body(op, 0, f"expanding '{op.name}' to a function")
    if op.successors or op.has_trait("IsTerminator"):
        raise Refusal(f"'{op.name}' ends its block, which a function's body cannot do: rename it instead", op.origin)
    if reason := next(filter(None, map(library.objection, names)), None):
        raise PassError(f"'{op.name}' cannot be expanded: {reason}", op.origin)
    fitting = []
    misfits = []
    for name in names:
        try:
            fitting.append(_fit(op, library.symbols[name], library, retyped))
        except PassError as misfit:
            misfits.append(misfit)
    if fitting:
        return min(fitting, key=lambda expansion: tuple(expansion.result_types) != op.result_types)
    if len(misfits) == 1:
        raise misfits[0]
    reasons = "; ".join(f"@{name}: {misfit.message}" for name, misfit in zip(names, misfits, strict=True))
    raise PassError(f"no function fits '{op.name}'. {reasons}", op.origin)


def _fit(op: Operation, function: Operation, library: Library, retyped: Mapping[Value, t.Type]) -> Expansion:
    name = f"@{function.symbol_name}"
    returned = function.body.ops[-1].operand_types
    attributes = attributes_of(op)
    asked = _attributes_asked_for(function)
    if (asked.count(None), len(returned)) != (len(op.operands), len(op.results)):
        counts = f"{len(op.operands)} and {len(op.results)}, but {name} has {asked.count(None)} and {len(returned)}"
        raise PassError(f"the operands and results of '{op.name}' number {counts}", op.origin)
    inputs: list[int | Attribute] = []
    types = []
    indices = iter(range(len(op.operands)))
    for key, argument in zip(asked, function.body.arguments, strict=True):
        if key is None:
            inputs.append(index := next(indices))
            value = op.operands[index]
            types.append(type_ := retyped.get(value, value.type))
            if not _fits(type_, argument.type):
                raise unconverted(value, type_, argument.type, op, f"and expands to {name}, which takes the latter")
        elif key in attributes and (held := type_of(attributes[key])) and _fits(held, argument.type):
            inputs.append(attributes[key])
            types.append(held)
        else:
            raise PassError(f"'{op.name}' has no attribute '{key}' of type '{argument.type}' for {name}", op.origin)
    unused = [key for key in attributes if key not in (*asked, OPERAND_SEGMENTS, RESULT_SEGMENTS)]
    for key in unused:
        # Without a definition, only a dialect's prefix shows that an attribute is no part of the op's meaning.
        if key in op.definition.attributes if op.definition.known else "." not in key:
            cure = f'give {name} an argument marked {{{FROM_ATTRIBUTE} = "{key}"}}'
            raise Refusal(f"expanding '{op.name}' would lose its attribute '{key}': {cure}", op.origin)
    results = [own if _fits(given, own) else given for given, own in zip(returned, op.result_types, strict=True)]
    return Expansion(op, function, library.needed_by(function), inputs, types, results, unused)


def _attributes_asked_for(function: Operation) -> list[str | None]:
    """Returns the name of the attribute that each argument receives, or None for one that takes an operand."""
    marks = (d.get(FROM_ATTRIBUTE) if isinstance(d, DictionaryAttr) else None for d in items(function, "arg_attrs"))
    names = [mark.value if isinstance(mark, StringAttr) else None for mark in marks]
    return names or [None] * len(function.body.arguments)
