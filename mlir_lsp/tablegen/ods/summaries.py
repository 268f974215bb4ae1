"""Says in plain words what a term asks for."""

from mlir_lsp.schema.terms import Term
from mlir_lsp.tablegen.ods.spelling import spell_type
from mlir_lsp.tablegen.ods.terms import SELF, all_of, head, replaced, subterms

_MOST_CHOICES = 8
_LONGEST_LIST = 160
_SIGNS = {"any": "integer", "": "signless integer", "s": "signed integer", "u": "unsigned integer"}
_KIND_NOUNS = {
    "fixed_vector": "fixed-length vector",
    "any_memref": "ranked or unranked memref",
    "shaped": "shaped type",
    "ranked": "ranked shaped type",
    "static": "statically shaped type",
    "function": "function type",
    "complex": "complex number",
    "value_container": "vector or tensor",
    "foreign": "dialect's own kind",
    "symbol_ref": "symbol reference",
    "flat_symbol_ref": "flat symbol reference",
    "dense_elements": "dense elements attribute",
    "dense_int_elements": "dense integer elements attribute",
    "dense_float_elements": "dense float elements attribute",
    "elements": "elements attribute",
}
_ADJECTIVES = {"ranked": "ranked", "static": "statically shaped", "scalable_vector": "scalable"}
_PROPERTIES = {
    "element": "element type",
    "element_or_self": "element type",
    "count": "element count",
    "scalable": "scalability",
    "width": "bit width",
    "signed": "value",
    "unsigned": "value",
    **{name: name for name in ("shape", "rank", "size", "type", "value", "inputs", "results", "members", "items")},
}
_COMPARISONS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_PHRASES = {
    "type_of": "the type of {0}",
    "types_of": "the types of {0}",
    "attribute": "{0}",
    "parameter": "the {1} of {0}",
    "item": "entry {1} of {0}",
    "repeat": "{1}, once for each element",
    "with_element": "{0} with elements of {1}",
    "shaped_like": "{1} in the shape of {0}",
    "without_dimension": "{0} without dimension {1}",
    "widened": "{0} with elements {1} times as wide",
    "operand_types": "the operand types",
    "result_types": "the result types",
    **{symbol: f"{{0}} {symbol} {{1}}" for symbol in "+-*/%"},
}


def listed(words: list[str], conjunction: str) -> str:
    words = list(dict.fromkeys(words))
    shown = min(len(words), _MOST_CHOICES - 1)
    while shown > 1 and sum(map(len, words[:shown])) > _LONGEST_LIST:
        shown -= 1
    if conjunction == "or" and len(words) > shown + 1:
        words = [*words[:shown], f"one of {len(words) - shown} others"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def describe_constraint(term: Term, subject: str) -> str:
    """Completes "must be ...". `subject` is "type" or "attribute"."""
    if term is True:
        return f"any {subject}"
    return _noun(term, plural=False) or _counted(f"{subject} that the op accepts", plural=False)


def _counted(noun: str, plural: bool) -> str:
    if plural:
        return f"{noun}s"
    return f"an {noun}" if noun.startswith(("a", "e", "i", "o", "unr", "uns", "8")) else f"a {noun}"


def _noun(term: Term, plural: bool) -> str:
    match term:
        case ["is", ["self"], "index" | "none" as name] | ["is_float", ["self"], name]:
            return str(name)
        case ["is", ["self"], kind]:
            return _counted(_KIND_NOUNS.get(kind, kind.replace("_attr", " attribute").replace("_", " ")), plural)
        case ["is_integer", ["self"], "" | "s" | "u" as sign, int(width)] if width:
            return f"{sign}i{width}"
        case ["is_integer", ["self"], sign, width]:
            return _counted(f"{width}-bit {_SIGNS[sign]}" if width else _SIGNS[sign], plural)
        case ["is_type", ["self"], name]:
            return f"!{name}"
        case ["is_attr", ["self"], name]:
            return f"#{name}"
        case ["in_dialect", ["self"], dialect]:
            return f"{_counted('type', plural)} of the {dialect} dialect"
        case ["or", *choices]:
            nouns = [_noun(choice, plural) for choice in choices]
            known = [noun for noun in nouns if noun]
            return listed(known + ["another that the op accepts"] * (0 < len(known) < len(nouns)), "or")
        case ["and", *conditions]:
            return _qualified_noun(conditions, plural)
    return ""


def _qualified_noun(conditions: list[Term], plural: bool) -> str:
    if None in conditions and conditions[0] == ["is", SELF, "foreign"]:
        return ""
    conditions = [condition for condition in conditions if not _goes_without_saying(condition, conditions)]
    noun = next(filter(None, (_noun(condition, plural) for condition in conditions)), "")
    if not noun:
        return ""
    rest = [condition for condition in conditions if _noun(condition, plural) != noun]
    details = []
    for part, words, many in (("element", "of", True), ("type", "of type", False), ("value", "holding", False)):
        about = [condition for condition in rest if _only_about(condition, [part, SELF])]
        inner = _noun(all_of(*(replaced(condition, [part, SELF], SELF) for condition in about)), many)
        if inner:
            words = "holding" if part == "type" and inner.startswith(("a ", "an ")) else words
            details.append(f"{words} {inner}")
            rest = [condition for condition in rest if condition not in about]
    clauses = list(dict.fromkeys(filter(None, map(_restriction, rest))))
    return " ".join([noun, *details, *([f"({'; '.join(clauses)})"] if clauses else [])])


def _goes_without_saying(condition: Term, conditions: list[Term]) -> bool:
    def fixes(*measures: str) -> bool:
        return any(head(other) in ("==", "in") and head(other[1]) in measures for other in conditions)

    match condition:
        case ["is", ["self"], "ranked"]:
            return fixes("rank", "shape") or ["is", SELF, "ranked_tensor"] in conditions
        case ["is", ["self"], "vector"]:
            return any(["is", SELF, kind] in conditions for kind in ("fixed_vector", "scalable_vector"))
        case [">", ["rank", ["self"]], 0]:
            return fixes("rank", "shape", "count")
        case ["==", ["rank", ["self"]], _]:
            return fixes("shape")
    return False


def _only_about(term: Term, part: Term) -> bool:
    others = subterms(replaced(term, part, 0))
    return part in subterms(term) and not any(head(other) in ("self", "type_of", "types_of") for other in others)


def _restriction(term: Term) -> str:
    match term:
        case ["is", ["self"], kind] if kind in _ADJECTIVES:
            return _ADJECTIVES[kind]
        case [">", ["rank", ["self"]], 0]:
            return "not 0-D"
        case ["is_strided", ["self"]]:
            return "strided"
        case ["all", ["items", ["shape", _]], body]:
            return _clause(body, "is", "each size")
        case ["all", _, body]:
            return f"each item is {noun}" if (noun := _noun(body, plural=False)) else _clause(body, "is", "each item")
        case ["not", inner] if noun := _noun(inner, plural=False):
            return f"not {noun}"
    return _noun(term, plural=False) or _clause(term, "is", "")


def describe_relation(term: Term) -> str:
    conditions = term[1:] if head(term) == "and" else [term]
    clauses = [
        clause for condition in conditions if (clause := _sameness(condition) or _clause(condition, "must be", ""))
    ]
    if clauses:
        return "; ".join(clauses[-2:])
    names = [part[1] for part in subterms(term) if head(part) in ("type_of", "types_of", "attribute", "present")]
    return f"{listed(names, 'and') or 'the operands and results'} must be a combination that the op accepts"


def _sameness(term: Term) -> str:
    """For an equality of one property of several parts."""
    if head(term) != "==":
        return ""
    names, properties = [], set()
    for side in term[1:]:
        named = side[1] if head(side) in _PROPERTIES else side
        if head(named) not in ("type_of", "types_of"):
            return ""
        names.append(named[1])
        properties.add(_PROPERTIES.get(head(side), "type"))
    return f"{listed(names, 'and')} must have the same {properties.pop()}" if len(properties) == 1 else ""


def _clause(term: Term, verb: str, self_name: str) -> str:
    def say(subject: Term, wanted: str) -> str:
        named = _phrase(subject, self_name)
        return f"{named} {verb} {wanted}" if named and wanted else ""

    match term:
        case ["==", ["present", left], ["present", right]]:
            return f"{left} and {right} must be given together"
        case ["==", left, ["type_of" | "types_of", _] as right]:
            return say(right, _phrase(left, self_name) or "the one that the other types imply")
        case ["==", left, right, *_]:
            return say(left, _phrase(right, self_name))
        case ["not", ["==", left, right]] if _phrase(right, self_name):
            return say(left, f"other than {_phrase(right, self_name)}")
        case ["not", ["<", left, right]]:
            return _clause([">=", left, right], verb, self_name)
        case [symbol, left, right] if symbol in _COMPARISONS and _phrase(right, self_name):
            return say(left, f"{_COMPARISONS[symbol]} {_phrase(right, self_name)}")
        case ["in", subject, ["list", *choices]]:
            return say(subject, listed([_phrase(choice, self_name) for choice in choices], "or"))
        case ["power_of_two", subject]:
            return say(subject, "a power of two")
        case ["sorted", subject]:
            return say(subject, "sorted")
        case ["or", first, *_] if head(first).startswith("is") and all(_only_about(x, first[1]) for x in term[1:]):
            return say(first[1], _noun(replaced(term, first[1], SELF), plural=False))
        case ["same_kind", left, right]:
            return say(left, f"of the same kind as {_phrase(right, self_name)}")
        case ["or", *choices]:
            # Leaving out "unless it is absent" loses nothing.
            clauses = [
                _clause(x, verb, self_name) for x in choices if not (head(x) == "not" and head(x[1]) == "present")
            ]
            return listed(clauses, "or") if all(clauses) else ""
        case ["is" | "is_integer" | "is_float" | "is_type" | "is_attr" as test, subject, *details]:
            return say(subject, _noun([test, SELF, *details], plural=False))
    return ""


def _phrase(term: Term, self_name: str) -> str:
    match term:
        case int() | str():
            return str(term)
        case ["self"]:
            return self_name
        case ["list", *items]:
            return f"[{', '.join(_phrase(item, self_name) for item in items)}]"
        case ["item", ["operand_types" | "result_types" as group], index]:
            return f"the type of {group.removesuffix('_types')} #{index}"
        case ["item", ["shape", _], ["+" | "-", ["rank", _], 1 | -1]]:
            return "the last size"
        case ["type", ["self"]] if not self_name:
            return "its type"
        case ["items", inner] | ["if", _, inner, ["list"]]:
            return _phrase(inner, self_name)
        case [name, ["self"]] if name in _PROPERTIES and not self_name:
            return _PROPERTIES[name]
        case [name, inner] if name in _PROPERTIES and (owner := _phrase(inner, self_name)):
            return f"the {_PROPERTIES[name]} of {owner.removeprefix('the type of ')}"
        case [name, *arguments] if name in _PHRASES:
            parts = [_phrase(argument, self_name) for argument in arguments]
            if name == "parameter" and not parts[0]:
                return parts[1]
            return _PHRASES[name].format(*parts) if all(parts) else ""
    return spell_type(term) or ""
