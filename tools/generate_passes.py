"""Writes the table of passes in docs/lowering.md."""

import re
from pathlib import Path

from mlir_lsp.pipeline.passes import PASSES

TARGET = Path(__file__).parents[1] / "docs" / "lowering.md"
_HEAD = "| Pass | What it does | Options |\n|---|---|---|\n"


def with_table(page: str) -> str:
    def marked(name: str, is_ours: bool) -> str:
        return f"`{name}`" + "†" * is_ours

    rows = []
    for name, pass_ in PASSES.items():
        options = ", ".join(marked(option.name, option.upstream == "never") for option in pass_.options)
        rows.append(f"| {marked(name, pass_.upstream is None)} | {pass_.summary} | {options} |\n")
    start = page.index(_HEAD) + len(_HEAD)
    return page[:start] + "".join(rows) + re.sub(r"\A(\|.*\n)*", "", page[start:])


if __name__ == "__main__":
    TARGET.write_text(with_table(TARGET.read_text(encoding="utf-8")), encoding="utf-8")
