"""Has the tool print IR so that reading it back gives every location again.

Custom syntax has no place for some locations, such as those of a loop's arguments and of an implicit terminator. An op
that would lose one is printed in generic form, and the others keep their custom syntax.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from mlir_lsp.external.opt_tool.process import LENIENT, Tool, ToolError, required
from mlir_lsp.ide.opt_tool.aliases import Meanings, replace_aliases
from mlir_lsp.ide.opt_tool.printed import Printed, indent_of

LOCATIONS = "--mlir-print-debuginfo"
GENERIC = "--mlir-print-op-generic"
_UNVERIFIED = (
    "--mlir-very-unsafe-disable-verifier-on-parsing",
    "--verify-each=false",
    "--mlir-print-assume-verified",
)
#: A prefix that moves an op to an unknown dialect, so that the tool can only print it in generic form.
_DISGUISE = '"mlir_lsp_generic.'
#: The file in which the tool locates whatever has no `loc`, and its disguise where the text itself names that file.
_STDIN = '"<stdin>"'
_WRITTEN_STDIN = '"<mlir_lsp_stdin>"'
_IMPLIED = rf"{_STDIN}:\d+:\d+"
_implied_alias = re.compile(rf"^(#loc\d*) = loc\({_IMPLIED}\)\n", re.MULTILINE)


def print_located(tool: Tool, text: str, flags: Sequence[str], missing: str = "") -> str:
    """Prints `text` with the locations that are written in it. What has no `loc` there gets `missing` in its place."""
    printed = required(tool, tool.run([LENIENT, LOCATIONS, *flags], text.replace(_STDIN, _WRITTEN_STDIN))).text
    implied = set(_implied_alias.findall(printed))
    printed = _implied_alias.sub("", printed)
    printed = replace_aliases(printed, lambda name: f"{_STDIN}:0:0" if name in implied else name)
    printed = re.sub(rf" loc\({_IMPLIED}\)", missing, printed)
    # What is left is within another location, such as the call site of an op that was inlined.
    return re.sub(_IMPLIED, "unknown", printed).replace(_WRITTEN_STDIN, _STDIN)


def readable(tool: Tool, generic: str) -> str:
    """Returns generic IR with locations reprinted in custom syntax, wherever that loses no location."""
    with suppress(ToolError):
        custom = print_located(tool, generic, [])
        changed = changed_lines(generic, print_located(tool, custom, [GENERIC]))
        if not changed:
            return custom
        mixed = print_located(tool, _disguise_parents(generic, changed), _UNVERIFIED).replace(_DISGUISE, '"')
        if not changed_lines(generic, print_located(tool, mixed, [GENERIC])):
            return mixed
    return generic


def changed_lines(old: str, new: str) -> set[int]:
    """Returns the lines of `old` that say something else in `new`, whatever each calls its aliases."""
    before = Printed(old)
    after = Printed(new)
    if len(before.module) != len(after.module) or before.metadata != after.metadata:
        return set(before.module)
    numbers = dict[str, int]()
    spell_old = Meanings(before.aliases, numbers).spell
    spell_new = Meanings(after.aliases, numbers).spell
    pairs = zip(before.module, after.module, strict=True)
    return {at for at, other in pairs if spell_old(before.lines[at]) != spell_new(after.lines[other])}


def _disguise_parents(generic: str, changed: set[int]) -> str:
    """Disguises each op that directly holds the block label or the op on a changed line."""
    lines = generic.split("\n")
    opened_at: dict[int, int] = {}
    parents: set[int | None] = set()
    for at, line in enumerate(lines):
        indent = len(indent_of(line))
        if line.startswith(('"', "%"), indent):
            opened_at[indent] = at
        if at in changed:
            # A label is indented like the op that holds it.
            parents.add(opened_at.get(indent if line.startswith("^", indent) else indent - 2))
    return "\n".join(line.replace('"', _DISGUISE, 1) if at in parents else line for at, line in enumerate(lines))
