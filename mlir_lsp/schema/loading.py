"""Turns a dialect's plain data into definitions, each when it is first asked for.

The data's keys are the definitions' field names, and a field at its default is left out. Constraints, relations and
enums are held once, in tables, and named by their key. Tests and derivations are `schema.terms`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any, TypeVar

from mlir_lsp.ir import definitions as d
from mlir_lsp.ir.types import UNKNOWN, Type
from mlir_lsp.schema.kinds import FOREIGN, UNKNOWNS
from mlir_lsp.schema.terms import Term, compile_term

Data = dict[str, Any]
T = TypeVar("T")


class LazyMapping(Mapping[str, T]):
    """A mapping that builds each value from its name and entry, when it is first asked for."""

    def __init__(self, entries: Mapping[str, Any], build: Callable[[str, Any], T]) -> None:
        self._entries = entries
        self._build = build
        self._built: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._built:
            self._built.setdefault(name, self._build(name, self._entries[name]))
        return self._built[name]

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def load_dialect(data: Data) -> d.DialectDef:
    tables = _Tables(data)
    return d.DialectDef(
        data["name"],
        ops=LazyMapping(data.get("ops", {}), tables.op),
        types=LazyMapping(data.get("types", {}), tables.parametric),
        attributes=LazyMapping(data.get("attributes", {}), tables.parametric),
        enums=tables.enums,
        has_cpp_types=data.get("has_cpp_types", False),
        has_cpp_attributes=data.get("has_cpp_attributes", False),
    )


class _Tables:
    def __init__(self, data: Data) -> None:
        self.enums = LazyMapping(data.get("enums", {}), lambda name, entry: d.EnumDef(name, **entry))
        self.type_constraints = LazyMapping(data.get("type_constraints", {}), self._type_constraint)
        self.attr_constraints = LazyMapping(data.get("attr_constraints", {}), self._attr_constraint)
        self.relations = LazyMapping(data.get("relations", {}), self._relation)

    def op(self, name: str, entry: Data) -> d.OpDef:
        built: Data = {
            "operands": self._values("operand", entry.get("operands", ())),
            "results": self._values("result", entry.get("results", ())),
            "attributes": {field["name"]: self._field(field) for field in entry.get("attributes", ())},
            "regions": tuple(d.RegionDef(**region) for region in entry.get("regions", ())),
            "successors": tuple(d.SuccessorDef(**successor) for successor in entry.get("successors", ())),
            "traits": dict(map(_trait, entry.get("traits", ()))),
            "relations": tuple(self.relations[key] for key in entry.get("relations", ())),
            "derivations": tuple(found for item in entry.get("derivations", ()) for found in _derivations(item)),
            "origin": _origin(entry),
        }
        return d.OpDef(name, **entry | built)

    def parametric(self, name: str, entry: Data) -> d.ParametricDef:
        built: Data = {
            "parameters": tuple(map(self._parameter, entry.get("parameters", ()))),
            "traits": frozenset(entry.get("traits", ())),
            "origin": _origin(entry),
        }
        return d.ParametricDef(name, **entry | built)

    def _values(self, kind: str, entries: Iterable[Data]) -> tuple[d.ValueDef, ...]:
        """ODS lets a group go unnamed, but groups are told apart by name."""
        return tuple(
            d.ValueDef(**_with(e, name=e["name"] or f"{kind}{n}", constraint=self.type_constraints[e["constraint"]]))
            for n, e in enumerate(entries)
        )

    def _field(self, entry: Data) -> d.AttrField:
        return d.AttrField(**_with(entry, constraint=self.attr_constraints[entry["constraint"]]))

    def _parameter(self, entry: Data) -> d.Parameter:
        key = entry.get("constraint", "")
        constraint = self.type_constraints.get(key) or self.attr_constraints.get(key)
        return d.Parameter(**_with(entry, constraint=constraint, enum=self.enums.get(entry.get("enum", ""))))

    def _type_constraint(self, _key: str, entry: Data) -> d.TypeConstraint:
        # A file has few distinct types and very many uses of them.
        return d.TypeConstraint(**_with(entry, test=lru_cache(maxsize=512)(_test(entry["test"]))))

    def _attr_constraint(self, _key: str, entry: Data) -> d.AttrConstraint:
        return d.AttrConstraint(**_with(entry, test=_test(entry["test"]), enum=self.enums.get(entry.get("enum", ""))))

    def _relation(self, _key: str, entry: Data) -> d.Relation:
        closure = compile_term(entry["test"])
        return d.Relation(entry["summary"], lambda op: _verdict(closure(None, op)))


def _with(entry: Data, **built: Any) -> Data:
    return entry | built


def _verdict(value: Any) -> d.Verdict:
    return bool(value) if isinstance(value, int) else None


def _test(term: Term) -> Callable[[Any], d.Verdict]:
    closure = compile_term(term)
    return lambda subject: None if isinstance(subject, UNKNOWNS) else _verdict(closure(subject, None))


def _trait(entry: str | list[str]) -> tuple[str, tuple[str, ...]]:
    return (entry, ()) if isinstance(entry, str) else (entry[0], tuple(entry[1:]))


def _origin(entry: Data) -> tuple[str, int] | None:
    return tuple(entry["origin"]) if "origin" in entry else None


def _derivations(entry: Data) -> list[d.Derivation]:
    if "match" in entry:
        return [d.Derivation(source, target, tuple, same=True) for source, target in permutations(entry["match"], 2)]
    term = entry.get("derive")
    if term == ["self"]:
        return [d.Derivation(entry["source"], entry["target"], tuple, same=not entry.get("variadic"))]
    derive = None if term is None else _deriver(term, entry.get("variadic", False))
    return [d.Derivation(entry["source"], entry["target"], derive)]


def _deriver(term: Term, variadic: bool) -> Callable[[Sequence[Type]], Sequence[Type] | None]:
    closure = compile_term(term)

    def derive(types: Sequence[Type]) -> Sequence[Type] | None:
        if not types:
            return ()
        found = closure(tuple(types) if variadic else types[0], None)
        derived = found if isinstance(found, tuple) else (found,)
        if all(isinstance(item, Type) for item in derived):
            return derived
        # A dialect's type may well fit, with parts that we cannot see.
        return (UNKNOWN,) if isinstance(types[0], FOREIGN + UNKNOWNS) else None

    return derive
