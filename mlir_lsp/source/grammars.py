"""Where the lark grammars are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def read_grammar(name: str) -> str:
    folder = _PACKAGE / "grammars"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "grammars"
    return (folder / f"{name}.lark").read_text(encoding="utf-8")
