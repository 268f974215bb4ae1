"""Writes docs/dialects.md: how much of each bundled dialect we read and check."""

from pathlib import Path

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.syntax import hooks
from mlir_lsp.syntax.formats.elements import nested
from mlir_lsp.syntax.formats.parsing import parser_for
from mlir_lsp.verify.verifier import has_its_rules

PAGE = Path(__file__).resolve().parent.parent / "docs" / "dialects.md"
HEAD = """# Dialects

Every op below is known by name, and in generic form is held to the constraints and traits of its definition.

- **Read**: its custom form is parsed. The others are *opaque* in custom form: never an error, and never checked.
- **Checked**: MLIR has no C++ verifier for it, or we have rules in its place. The others are checked in part.

`python tools/generate_coverage.py` writes this page.

| Dialect | Ops | Read | Checked |
|---|---:|---:|---:|
"""


def is_read(definition: OpDef) -> bool:
    if parser_for(definition, bundled_registry()) is None:
        return False
    directives = (element[1] for element in nested(definition.format or ()) if element[0] == "custom")
    hooked = (hooks.parses_directive.for_dialect(definition.dialect, name) for name in directives)
    return definition.name in hooks.parses or all(hooked)


def page() -> str:
    registry, rows = bundled_registry(), {}
    for name in registry.dialect_names():
        dialect = registry.dialect(name)
        ops = list(dialect.ops.values()) if dialect else []
        rows[name] = len(ops), sum(map(is_read, ops)), sum(map(has_its_rules, ops))
    rows["**All**"] = tuple(map(sum, zip(*rows.values(), strict=True)))
    return HEAD + "".join(f"| {name} | {' | '.join(map(str, counts))} |\n" for name, counts in rows.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
