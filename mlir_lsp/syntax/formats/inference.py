"""Infers the operand and result types that an assembly format leaves out, from those that it has."""

from collections.abc import Callable, Sequence

from mlir_lsp.ir.attributes import type_of
from mlir_lsp.ir.definitions import Derivation, OpDef, ValueDef
from mlir_lsp.ir.problems import Unsatisfied
from mlir_lsp.ir.types import UNKNOWN, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals.parser import parse_type
from mlir_lsp.syntax.op_parser import OpParser

Types = dict[str, Sequence[Type]]
#: Gives one type for the whole group, or one for each of its values.
Resolver = Callable[[OpParser, Types], Sequence[Type]]


def plan_types(definition: OpDef, written: set[str], registry: Registry) -> list[tuple[str, Derivation | Type]]:
    """Returns each group that is not `written`, in a workable order, with its one type or how to derive its types.

    A group that nothing determines is left out.
    """
    groups = {group.name: group for group in (*definition.operands, *definition.results)}
    known = written | definition.attributes.keys()
    derivations = [*definition.derivations, *_from_traits(definition)]
    # An optional group may be absent, so it is the last choice of source.
    derivations.sort(key=lambda d: d.source in groups and groups[d.source].arity != "one")
    plan: list[tuple[str, Derivation | Type]] = []
    while missing := [group for name, group in groups.items() if name not in known]:
        usable = (d for d in derivations if d.source in known and d.target not in known and (d.same or d.derive))
        if derivation := next(usable, None):
            plan.append((derivation.target, derivation))
        elif group := next((group for group in missing if group.constraint.buildable), None):
            plan.append((group.name, parse_type(group.constraint.buildable or "", registry)))
        else:
            break
        known.add(plan[-1][0])
    return plan


def _from_traits(definition: OpDef) -> list[Derivation]:
    alike: Sequence[ValueDef] = ()
    if "SameOperandsAndResultType" in definition.traits:
        alike = (*definition.operands, *definition.results)
    elif "SameTypeOperands" in definition.traits:
        alike = definition.operands
    return [Derivation(a.name, b.name, None, same=True) for a in alike for b in alike if a is not b]


def resolver(definition: OpDef, rule: Derivation | Type) -> Resolver:
    """The parser's step for one entry of a plan."""
    if isinstance(rule, Type):
        return lambda p, types: (rule,)
    groups = {group.name: group for group in (*definition.operands, *definition.results)}
    source = rule.source
    group = groups.get(source)
    derive = None if rule.same else rule.derive
    single = rule.target in groups and groups[rule.target].arity == "one"

    def resolve(p: OpParser, types: Types) -> Sequence[Type]:
        given = types.get(source, ()) if group else _attribute_type(p, source)
        if derive is None or (not given and group and group.arity == "optional"):
            return given[:1] if single else given
        derived = derive(given)
        if derived is not None and UNKNOWN not in derived:
            return derived
        for type_ in given:
            if group and group.constraint.test(type_) is False:
                message = f"'{source}' must be {group.constraint.summary}, but got '{type_}'"
                p.fail_op(message, "operand-type", Unsatisfied(group.constraint.storage))
        return _underived(p)

    return resolve


def _attribute_type(p: OpParser, name: str) -> Sequence[Type]:
    attribute = p.draft.attributes.get(name)
    type_ = attribute and type_of(attribute)
    if isinstance(type_, Type) and type_ is not UNKNOWN:
        return (type_,)
    field = p.draft.definition.attributes[name]
    if attribute is None or field.constraint.test(attribute) is False:
        message = f"attribute '{name}' must be {field.constraint.summary}"
        p.fail_op(message, "attribute-constraint", Unsatisfied(field.constraint.storage))
    return _underived(p)


def _underived(p: OpParser) -> Sequence[Type]:
    """Handles a type that cannot be inferred. A project's op does without, but a bundled op's hooks need it."""
    if p.draft.definition.uses_hooks:
        raise Unreadable
    return (UNKNOWN,)
