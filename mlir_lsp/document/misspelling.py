"""Tells a misspelt dialect, which is an error, from another project's dialect, which never is."""

from collections.abc import Callable
from functools import lru_cache

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.advisers.unknown import PROJECTS, members, underlined_name
from mlir_lsp.document.part import Part
from mlir_lsp.ir.problems import Problem, Undefined
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.similarity import is_slip
from mlir_lsp.verify.places import Places
from mlir_lsp.verify.store import Holder

CODE = "misspelt-dialect"


def is_misspelt(problem: Problem, node: Holder, part: Part, allows_unregistered: Callable[[], bool]) -> bool:
    """Whether the unknown dialect is one typo away from a known one that has this op, type or attribute.

    Where unregistered dialects are allowed, MLIR accepts all but an op in custom form.
    """
    dialect = problem.reason_as(Undefined).name
    if dialect in PROJECTS or not (candidates := _one_slip_away(part.registry, dialect)):
        return False
    sigil, name = underlined_name(problem, node, part) or ("", "")
    short = name.partition(".")[2]
    if not any(f"{known}.{short}" in members(part.registry, known, sigil) for known in candidates):
        return False
    start = Places(part).resolve(problem.at, node).start - part.start
    is_custom_op = not sigil and part.buffer.slice(max(0, start - 1), start) != '"'
    return is_custom_op or not allows_unregistered()


@lru_cache(maxsize=256)
def _one_slip_away(registry: Registry, written: str) -> list[str]:
    near = filter(None, (registry.dialect(known) for known in registry.dialect_names() if is_slip(written, known)))
    # A project's dialects come in families, such as `aie` and `aiex`, and we may not have them all.
    return [
        known.name
        for known in near
        if not (known.is_own and known.name not in bundled_registry().loaders and _is_affixed(written, known.name))
    ]


def _is_affixed(a: str, b: str) -> bool:
    return a in b or b in a
