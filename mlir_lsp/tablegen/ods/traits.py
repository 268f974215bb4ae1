"""A definition's traits and interfaces, flattened and by their short C++ names."""

import re
from collections.abc import Iterable, Iterator

from mlir_lsp.tablegen.ods.cpp_names import Names, dialect_name, look_up, namespace_of, unqualified
from mlir_lsp.tablegen.ods.fields import arguments, children, strings, text
from mlir_lsp.tablegen.records import UNDEFINED, Record

IMPLICIT_TERMINATOR = "SingleBlockImplicitTerminator"
_TRAIT = re.compile(r"([\w:]+?)(?:<(.*)>)?(?:::Impl|::Trait)?", re.DOTALL)
_RENAMED = {"HasRecursiveMemoryEffects": "RecursiveMemoryEffects"}
_EFFECTS = {"Read": "read", "Write": "write", "Allocate": "alloc", "Free": "free"}
_DEFAULT_DIALECT = re.compile(r'getDefaultDialect\(\)\s*\{\s*return\s+(?:"(\w*)"|[\w:]*getDialectNamespace)')


def flattened_traits(record: Record) -> list[Record]:
    return list(_flatten(children(record, "traits"), set()))


def _flatten(traits: Iterable[Record], seen: set[Record]) -> Iterator[Record]:
    for trait in traits:
        if trait in seen:
            continue
        seen.add(trait)
        if trait.is_a("TraitList"):
            yield from _flatten(children(trait, "traits"), seen)
        else:
            yield from _flatten(children(trait, "dependentTraits") + children(trait, "baseInterfaces"), seen)
            yield trait


def _name_and_arguments(trait: Record) -> tuple[str, list[str]]:
    if trait.classes == (UNDEFINED,):
        # An interface's record is nearly always named as its C++ class is.
        return trait.name, []
    match = _TRAIT.fullmatch(text(trait, "trait").strip())
    name = text(trait, "cppInterfaceName") or (unqualified(match[1]) if match else "")
    return _RENAMED.get(name, name), [part.strip() for part in match[2].split(",")] if match and match[2] else []


def trait_names(record: Record) -> list[str]:
    return sorted({_name_and_arguments(trait)[0] for trait in flattened_traits(record)} - {""})


def op_traits(op: Record, names: Names) -> list[str | list[str]]:
    """Each is a name, or a name followed by its arguments."""
    found: dict[str, list[str]] = {}
    for trait in flattened_traits(op):
        name, given = _name_and_arguments(trait)
        resolved = [part if part.isdigit() else look_up(names.ops, part, namespace_of(op)) for part in given]
        if all(resolved):
            found.setdefault(name, [part for part in resolved if part])
        elif name not in ("HasParent", "HasAncestor"):  # With an op missing, these would reject valid code.
            found.setdefault(name, [])
    found.pop("", None)
    found |= _effect_traits(op)
    if "NoMemoryEffect" in found and "AlwaysSpeculatableImplTrait" in found:
        found["Pure"] = []
    return [[name, *given] if given else name for name, given in sorted(found.items())]


def terminator_class(op: Record) -> str:
    """The C++ class of the op's implicit terminator, as it is written; empty if it has none."""
    found = dict(map(_name_and_arguments, flattened_traits(op))).get(IMPLICIT_TERMINATOR)
    return found[0] if found else ""


def _effect_traits(op: Record) -> dict[str, list[str]]:
    declared = [trait for trait in flattened_traits(op) if trait.is_a("MemoryEffects")]
    effects = [(effect, "") for trait in declared for effect in children(trait, "effects")]
    for part, name in arguments(op, "arguments") + arguments(op, "results"):
        if isinstance(part, Record):
            effects += [(effect, name) for effect in children(part, "decorators") if effect.is_a("MemoryEffect")]
    if not effects:
        return {"NoMemoryEffect": []} if declared else {}
    spelled = (f"{_EFFECTS.get(unqualified(text(effect, 'effect')), 'write')}:{name}" for effect, name in effects)
    return {"MemoryEffects": list(dict.fromkeys(effect.rstrip(":") for effect in spelled))}


def extra_code(record: Record) -> str:
    return text(record, "extraClassDeclaration") + text(record, "extraClassDefinition")


def default_dialect(op: Record) -> str | None:
    # MLIR asks for it through this interface alone.
    if "OpAsmOpInterface" not in trait_names(op):
        return None
    match = _DEFAULT_DIALECT.search(extra_code(op))
    if match and match[1] is not None:
        return match[1]
    # Where C++ elsewhere defines the method, it is there to name the op's own dialect.
    overridden = any("getDefaultDialect" in strings(trait, "alwaysOverriddenMethods") for trait in flattened_traits(op))
    return dialect_name(op) if overridden or "getDefaultDialect" in extra_code(op) else None
