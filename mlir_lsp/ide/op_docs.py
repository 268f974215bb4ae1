"""What is said about an op: by its own `.td` file, by an installed MLIR, or else by us."""

import re
import textwrap
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.project.includes import installed_folders
from mlir_lsp.source.reading import read_text
from mlir_lsp.syntax.braces import STRING

_SITE = "https://mlir.llvm.org/docs/Dialects/"
include_folders = cache(installed_folders)
_next_record = re.compile(r"^(?:def|defm|class|multiclass)\b", re.MULTILINE).search


class Prose(NamedTuple):
    summary: str
    #: Markdown from an installed MLIR, which needs no escaping.
    upstream_description: str = ""


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def our_prose() -> dict[str, Any]:
    return _table("summaries.toml")


def our_summary(name: str) -> str:
    dialect, _, mnemonic = name.partition(".")
    return str(our_prose()["ops"].get(dialect, {}).get(mnemonic, ""))


def dialect_summary(dialect: str) -> str:
    return str(our_prose()["dialects"].get(dialect, ""))


def link(definition: OpDef) -> str | None:
    entry = _table("doc_pages.toml").get(definition.dialect)
    if entry is None or definition.summary or not definition.uses_hooks:
        return None
    mnemonic = definition.name.partition(".")[2]
    by_rule = f"{entry['stem']}{mnemonic.replace('_', '')}op" if "stem" in entry and "." not in mnemonic else ""
    class_ = entry.get("odd", {}).get(mnemonic, by_rule)
    return f"{_SITE}{entry['page']}/" + f"#{definition.name.replace('.', '')}-{class_}".lower() * bool(class_)


def prose(definition: OpDef) -> Prose:
    if definition.summary or definition.description:
        return Prose(definition.summary)
    summary, description = _upstream(definition) or ("", "")
    purpose = dialect_summary(definition.dialect)
    fallback = f"An op of the {definition.dialect} dialect, for {purpose}." if purpose else ""
    return Prose(our_summary(definition.name) or summary or fallback, description)


@lru_cache(maxsize=8)
def _read(path: Path) -> str:
    try:
        return read_text(path)
    except OSError:
        return ""


def _upstream(definition: OpDef) -> tuple[str, str] | None:
    """Lifts the two fields from the record's text. Evaluating the file would hold a hover up for a second."""
    if definition.origin is None:
        return None
    mnemonic = re.escape(definition.name.partition(".")[2])
    header = re.compile(rf'^def\s+\w+\s*:\s*\w+<\s*(?:\w+,\s*)?"{mnemonic}"', re.MULTILINE)
    for folder in include_folders():
        text = _read(folder / definition.origin[0])
        if found := header.search(text):
            following = _next_record(text, found.end())
            record = text[found.start() : following.start() if following else len(text)]
            return " ".join(_field(record, "summary").split()), _field(record, "description")
    return None


def _field(record: str, name: str) -> str:
    """Empty unless it is plain literals."""
    found = re.search(rf"let\s+{name}\s*=\s*(?:\[\{{((?:(?!\}}\]).)*)\}}\]|((?:{STRING}\s*)+))\s*;", record, re.DOTALL)
    if found is None:
        return ""
    if found[2]:
        return re.sub(r"\\(.)", r"\1", "".join(piece[1:-1] for piece in re.findall(STRING, found[2])))
    return textwrap.dedent(found[1]).strip()
