"""Puts users' text into Markdown, where it must stay text."""

import re

_LONGEST = 600


def clipped(text: str, longest: int = _LONGEST) -> str:
    return text if len(text) <= longest else f"{text[:longest]}…"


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
