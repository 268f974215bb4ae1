"""Writes the table of passes in docs/lowering.md from the registry."""

import re
from pathlib import Path

from mlir_lsp.pipeline.registry import PASSES
from mlir_lsp.pipeline.upstream import OUR_OPTIONS, OURS_ALONE

TARGET = Path(__file__).parents[1] / "docs" / "lowering.md"
_HEAD = "| Pass | What it does | Options |\n|---|---|---|\n"


def with_table(page: str) -> str:
    def marked(name: str) -> str:
        return f"`{name}`" + "†" * (name in OURS_ALONE | OUR_OPTIONS)

    rows = (
        f"| {marked(name)} | {pass_.summary} | {', '.join(marked(option.name) for option in pass_.options)} |\n"
        for name, pass_ in PASSES.items()
    )
    start = page.index(_HEAD) + len(_HEAD)
    return page[:start] + "".join(rows) + re.sub(r"\A(\|.*\n)*", "", page[start:])


if __name__ == "__main__":
    TARGET.write_text(with_table(TARGET.read_text(encoding="utf-8")), encoding="utf-8")
