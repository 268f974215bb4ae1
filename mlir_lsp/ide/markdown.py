"""Puts users' text into Markdown, where it must stay text."""

import re

_LONGEST = 600
#: The length of a type or attribute that is shown beside a name.
LONGEST_DETAIL = 80
_MARK = r"""(?mx)
    ^(?P<fence>```+) [^`\n]* \n (?P<block>(?s:.*?)) \n (?P=fence)$
    | \\ (?P<escaped>[!-/:-@\[-`{-~])
    | (?P<ticks>`+) (?!`) (?P<span>.+?) (?<!`) (?P=ticks) (?!`)
    | \[ (?P<label>[^][\n]+) \] \( (?P<target>https?://[^\s)]+) \)
    | \*\*
"""


def clipped(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


def brief(thing: object) -> str:
    return clipped(str(thing), LONGEST_DETAIL)


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#!|~&$:@+=-]", r"\\\g<0>", text)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    text = " ".join(clipped(text).split())
    fence, padding = _fence(text, 1), " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"


def code_block(text: str) -> str:
    text = clipped(text)
    return f"{_fence(text, 3)}mlir\n{text}\n{_fence(text, 3)}"


def described(text: str) -> str:
    """A description from a `.td` file. Its code keeps its look; the rest stays text, with no link or image."""
    pieces = re.split(r"(?ms)^[ \t]*```[^\n`]*\n(.*?)^[ \t]*```[ \t]*$", text)
    return "".join(f"\n{code_block(p.rstrip())}\n" if n % 2 else _with_spans(p) for n, p in enumerate(pieces))


def _with_spans(text: str) -> str:
    return "".join(
        code(p) if n % 2 else escaped(p) for n, p in enumerate(re.split(r"(?<![`\\])`([^`\n]+)`(?!`)", text))
    )


def plain_text(markdown: str) -> str:
    """Our Markdown without its marks, for an editor that would show them. Code and users' text stay as they were."""

    def unmarked(mark: re.Match[str]) -> str:
        if mark["target"]:
            return f"{mark['label']}: {mark['target']}"
        return mark["block"] or (mark["span"] or "").strip() or mark["escaped"] or ""

    return re.sub(_MARK, unmarked, markdown)
