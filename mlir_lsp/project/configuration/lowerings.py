"""Reads the `[lowerings]` table."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlir_lsp.pipeline.declared.rules import Declaration
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.project.configuration.reading import (
    DEPENDENT,
    LOWERINGS,
    KeyPath,
    Mistake,
    dialect_list,
    table_at,
    unknown_keys,
)

KEYS = ("summary", DEPENDENT, "rename", "library", "expand")
_is_pass_name = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*").fullmatch
_is_op_name = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*\.[A-Za-z0-9_$.]+").fullmatch
_is_function_name = re.compile(r"@[A-Za-z_][A-Za-z0-9_$.]*").fullmatch


def read_lowerings(value: Any, root: Path, mistakes: list[Mistake]) -> Iterator[Declaration]:
    for name, entry in table_at(value, (LOWERINGS,), "lowerings, by name", mistakes).items():
        path = (LOWERINGS, name)
        if not _is_pass_name(name):
            message = f"'{name}' cannot be a lowering's name: use small letters, digits and hyphens, as in 'lower-toy'"
            mistakes.append(Mistake(message, path, in_key=True))
        elif name in PASSES:
            mistakes.append(Mistake(f"'{name}' is a built-in pass; choose another name", path, in_key=True))
        else:
            yield _declaration(name, table_at(entry, path, ", ".join(KEYS), mistakes), root, mistakes)


def _declaration(name: str, table: dict[str, Any], root: Path, mistakes: list[Mistake]) -> Declaration:
    path = (LOWERINGS, name)
    mistakes += unknown_keys(table, path, KEYS)
    if not isinstance(summary := table.get("summary", ""), str):
        mistakes.append(Mistake("'summary' must be a string", (*path, "summary")))
    renames = dict(_renames(table.get("rename", {}), (*path, "rename"), mistakes))
    expansions = dict(_expansions(table.get("expand", {}), (*path, "expand"), mistakes))
    for op in [op for op in expansions if op in renames]:
        mistakes.append(Mistake(f"'{op}' is renamed, so it cannot be expanded too", (*path, "expand", op), in_key=True))
        del expansions[op]
    library = _library(table["library"], (*path, "library"), root, mistakes) if "library" in table else None
    if "expand" in table and "library" not in table:
        message = "'expand' needs 'library', the path of the .mlir file that has its functions"
        mistakes.append(Mistake(message, (*path, "expand"), in_key=True))
    dependent = dialect_list(table.get(DEPENDENT, []), (*path, DEPENDENT), mistakes) or ()
    return Declaration(name, str(summary), dependent, renames, expansions, library)


def _rules(value: Any, path: KeyPath, holding: str, mistakes: list[Mistake]) -> Iterator[tuple[str, Any]]:
    for op, rule in table_at(value, path, holding, mistakes).items():
        if _is_op_name(op):
            yield op, rule
            continue
        message = f"'{op}' is not an op's name, which is written as \"dialect.op\""
        if isinstance(rule, dict) and rule:
            message = f'write "{op}.{next(iter(rule))}" in quotes: without them, TOML takes the dot to start a table'
        mistakes.append(Mistake(message, (*path, op), in_key=True))


def _renames(value: Any, path: KeyPath, mistakes: list[Mistake]) -> Iterator[tuple[str, str]]:
    for op, target in _rules(value, path, "ops and their new names", mistakes):
        if isinstance(target, str) and _is_op_name(target):
            yield op, target
        else:
            mistakes.append(Mistake(f'{target!r} is not an op\'s name, such as "scf.for"', (*path, op)))


def _expansions(value: Any, path: KeyPath, mistakes: list[Mistake]) -> Iterator[tuple[str, tuple[str, ...]]]:
    for op, rule in _rules(value, path, "ops and their functions", mistakes):
        functions = rule if isinstance(rule, list) else [rule]
        if functions and all(isinstance(function, str) and _is_function_name(function) for function in functions):
            yield op, tuple(function[1:] for function in functions)
        else:
            message = f'{rule!r} is neither a function\'s name, such as "@add", nor a list of them'
            mistakes.append(Mistake(message, (*path, op)))


def _library(value: Any, path: KeyPath, root: Path, mistakes: list[Mistake]) -> Path | None:
    """Returns the library's path with links resolved, unless it leaves the project: we must not read such files."""
    if not isinstance(value, str) or not value.endswith(".mlir"):
        mistakes.append(Mistake("'library' must be the path of a .mlir file, from this file's folder", path))
        return None
    try:
        file = (root / value).resolve()
        if not file.is_relative_to(root.resolve()):
            mistakes.append(Mistake(f"'{value}' is outside the project, which is this file's folder", path))
            return None
    except (OSError, ValueError, RuntimeError) as error:
        mistakes.append(Mistake(f"{value!r} is not a usable path: {error}", path))
        return None
    return file
