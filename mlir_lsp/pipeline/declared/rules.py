"""A lowering as a project declares it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class Declaration(NamedTuple):
    name: str
    summary: str
    dependent_dialects: tuple[str, ...]
    #: Each op's new name.
    renames: Mapping[str, str]
    #: For each op, functions of the library, without their `@`. The first whose signature fits is taken.
    expansions: Mapping[str, tuple[str, ...]]
    library: Path | None
