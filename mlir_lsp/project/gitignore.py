"""The patterns of a `.gitignore` file.

They are matched name by name, with no backtracking. One regular expression for a whole pattern, as libraries make,
takes exponential time on `*a*a*a*a*b`.
"""

import fnmatch
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

#: Matches one name of a path. None stands for `**`, which is any number of names.
_Step = Callable[[str], object] | None

_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "lower": "a-z",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
    "blank": " \t",
    "space": " \t",
}
#: The parts of a glob that Git and `fnmatch` spell differently.
_spellings = re.compile(rf"\\(.)|\[\^|\[:({'|'.join(_CLASSES)}):\]")


class _Pattern(NamedTuple):
    steps: list[_Step]
    is_negated: bool
    is_for_folders: bool
    #: Whether it has a slash before its end. Otherwise it matches the last name of a path, at any depth.
    is_anchored: bool


class Gitignore:
    def __init__(self, text: str) -> None:
        self._patterns = [_pattern(line) for line in reversed(text.split("\n")) if line.strip() and line[0] != "#"]

    def verdict(self, names: Sequence[str], is_folder: bool) -> bool | None:
        """Whether the path, whose own folders are not ignored, is ignored. None if no pattern matches it."""
        for steps, is_negated, is_for_folders, is_anchored in self._patterns:
            last = steps[-1]
            if (is_for_folders and not is_folder) or (last and not last(names[-1])):
                continue
            if not is_anchored or _matches(steps, names):
                return not is_negated
        return None


def _pattern(line: str) -> _Pattern:
    text = line.rstrip(" ")
    if text.endswith("\\") and text != line:
        text += " "
    path = text.removeprefix("!").removesuffix("/")
    steps: list[_Step] = []
    for name in path.removeprefix("/").split("/"):
        if name != "**":
            steps.append(_name_matcher(name))
        elif not steps or steps[-1]:
            steps.append(None)
    if steps[-1] is None:
        # `a/**` is what is inside `a`, and not `a` itself.
        steps.append(_name_matcher("*"))
    return _Pattern(steps, text.startswith("!"), text.endswith("/"), "/" in path)


def _name_matcher(glob: str) -> _Step:
    def respell(found: re.Match[str]) -> str:
        if escaped := found[1]:
            return f"[{escaped}]" if escaped in "*?[" else escaped
        return _CLASSES[found[2]] if found[2] else "[!"

    glob = _spellings.sub(respell, glob)
    # To Git, a bracket that is never closed matches nothing.
    if glob.rfind("[") > glob.rfind("]"):
        return lambda _: False
    return re.compile(fnmatch.translate(glob)).match


def _matches(steps: Sequence[_Step], names: Sequence[str]) -> bool:
    #: How many names the steps so far may have taken.
    taken = [0]
    for step in steps:
        if step is None:
            taken = list(range(taken[0], len(names) + 1))
        else:
            taken = [count + 1 for count in taken if count < len(names) and step(names[count])]
        if not taken:
            return False
    return taken[-1] == len(names)
