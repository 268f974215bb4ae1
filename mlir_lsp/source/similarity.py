"""Finds the names that a misspelt one may stand for, and words the question "did you mean"."""

from collections.abc import Iterable, Sequence

from mlir_lsp.source.buffer import common_length

_LONGEST = 60
#: Real dialects with shorter names are often one letter apart: `gpu` and `gcu`, `scf` and `pcf`.
_SHORTEST_CHANGED = 4
#: The first letter often names the project: `mhlo`, `chlo`, `vhlo`.
_SHORTEST_WITH_FIRST_CHANGED = 5


def closest(word: str, names: Iterable[str], most: int = 3) -> list[str]:
    """Returns the nearest names, in their order, if any is near. A name that starts with the word counts as near."""
    if len(word) > _LONGEST:
        return []
    word_lower = word.lower()
    limit = min(3, (len(word) + 1) // 3)
    letters = set(word_lower)
    scores: dict[str, int] = {}
    for name in names:
        lower = name.lower()
        if name == word:
            continue
        if abs(len(lower) - len(word)) <= limit and len(letters.symmetric_difference(lower)) <= 2 * limit:
            distance = _distance(word_lower, lower, limit)
            if distance <= limit:
                scores[name] = distance
                continue
        if len(word) >= 3 and lower.startswith(word_lower):
            scores[name] = limit + 1
    best = min(scores.values(), default=0)
    return [name for name, score in scores.items() if score == best][:most]


def _distance(a: str, b: str, limit: int) -> int:
    """Counts the insertions, deletions, changes and swaps between two words. A count over `limit` is not exact."""
    same = common_length(a, b)
    a = a[same:]
    b = b[same:]
    if not a or not b or abs(len(a) - len(b)) > limit:
        return abs(len(a) - len(b))
    if not limit:
        return 1
    rests = [(a[1:], b[1:]), (a[1:], b), (a, b[1:]), *([(a[2:], b[2:])] if a[:2] == b[1::-1] else [])]
    return 1 + min(_distance(x, y, limit - 1) for x, y in rests)


def is_slip(written: str, known: str) -> bool:
    """Whether dialect names differ by one slip of typing, and not as projects derive them: `ntensor`, `gpux`."""
    if written.lower() == known.lower():
        return True
    family, _, member = known.rpartition("_")
    if family and written.startswith(f"{family}_"):
        return is_slip(written.removeprefix(f"{family}_"), member)
    at = common_length(written, known)
    ours = known[at:]
    theirs = written[at:]
    if any(rest[:1].isdigit() for rest in (ours, theirs)):
        return False
    is_swapped = len(ours) > 1 and theirs == ours[1::-1] + ours[2:]
    is_added = theirs[1:] == ours and bool(theirs)
    if is_swapped or (is_added and at and theirs[0] == written[at - 1]):
        return True
    if len(known) < _SHORTEST_CHANGED:
        return False
    if is_added:
        return at > 0 and theirs != "x"
    is_dropped = theirs == ours[1:]
    is_changed = theirs[1:] == ours[1:] and (at > 0 or len(known) >= _SHORTEST_WITH_FIRST_CHANGED)
    return is_dropped or is_changed


def either(names: Iterable[str]) -> str:
    """Lists alternatives: 'a', 'b' or 'c'."""
    *others, last = (f"'{name}'" for name in names)
    return f"{', '.join(others)} or {last}" if others else last


def did_you_mean(names: Sequence[str]) -> str:
    """Returns the question to put after a message's semicolon, or "" if there are no names."""
    return f"did you mean {either(names)}?" if names else ""


def spelling_hint(word: str, names: Iterable[str]) -> str:
    """Returns what to append to a message about an unknown word, or "" if no name is near."""
    return f"; {did_you_mean(near)}" if (near := closest(word, names)) else ""
