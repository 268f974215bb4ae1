"""The mistakes in `mlir-lsp.toml`, as diagnostics on its text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mlir_lsp.project.config import Config
from mlir_lsp.project.configuration.reading import DEPENDENT, LOWERINGS, REGISTERED, KeyPath, Mistake
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import TextBuffer, normalise_line_ends
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Span
from mlir_lsp.source.similarity import spelling_hint

if TYPE_CHECKING:
    from mlir_lsp.pipeline.declared.rules import Declaration

CODE = "invalid-configuration"


def review(config: Config, registry: Registry) -> list[Diagnostic]:
    """Returns all mistakes, with those that only the dialects and libraries show. Offsets are as in a Document."""
    mistakes = [*config.mistakes, *_misspelt_dialects(config.registered or (), (REGISTERED,), config, registry)]
    for lowering in config.lowerings:
        path = (LOWERINGS, lowering.name, DEPENDENT)
        mistakes += _misspelt_dialects(lowering.dependent_dialects, path, config, registry)
        mistakes += [*_unknown_ops(lowering, registry), *_unusable_functions(lowering, registry)]
    text = normalise_line_ends(config.text)
    found = [Diagnostic(CODE, CODES[CODE].severity, m.message, span) for m, span in _placed(mistakes, text)]
    return sorted(config.apply(found), key=lambda diagnostic: diagnostic.span)


def _placed(mistakes: Sequence[Mistake], text: str) -> Iterator[tuple[Mistake, Span]]:
    if not mistakes:
        return
    from mlir_lsp.project.configuration.places import find_places

    buffer = TextBuffer(text)
    places = find_places(text) if any(mistake.path for mistake in mistakes) else {}
    for mistake in mistakes:
        if place := places.get(mistake.path):
            yield mistake, place.key if mistake.in_key else place.value or place.key
        else:
            line, column = mistake.position or (0, 0)
            start = min(buffer.line_offset(line) + column, len(text))
            yield mistake, Span(start, buffer.line_end(start))


def _misspelt_dialects(names: Sequence[str], path: KeyPath, config: Config, registry: Registry) -> Iterator[Mistake]:
    """Yields the names that are close to a known dialect's. Any other may be a dialect that we do not know."""
    if any(mistake.path[:-1] == path for mistake in config.mistakes):
        return  # Items were left out, so the indices are not the file's.
    for index, name in enumerate(names):
        if not registry.knows(name) and (guess := spelling_hint(name, registry.dialect_names())):
            yield Mistake(f"no dialect '{name}' is known{guess}", (*path, index))


def _unknown_ops(lowering: "Declaration", registry: Registry) -> Iterator[Mistake]:
    path = (LOWERINGS, lowering.name)
    for key, rules in (("rename", lowering.renames), ("expand", lowering.expansions)):
        for op in rules:
            if message := _lacking(op, registry):
                yield Mistake(message, (*path, key, op), in_key=True)
    for op, target in lowering.renames.items():
        if not registry.knows(dialect := target.partition(".")[0]):
            guess = spelling_hint(dialect, registry.dialect_names())
            message = f"'{target}' cannot be built, as no dialect '{dialect}' is known{guess}"
            yield Mistake(message, (*path, "rename", op))
        elif message := _lacking(target, registry):
            yield Mistake(message, (*path, "rename", op))


def _lacking(op: str, registry: Registry) -> str | None:
    dialect = registry.dialect(op.partition(".")[0])
    if dialect is None or dialect.is_open or registry.op(op):
        return None
    return f"the dialect '{dialect.name}' has no op '{op}'{spelling_hint(op, list(dialect.ops))}"


def _unusable_functions(lowering: "Declaration", registry: Registry) -> Iterator[Mistake]:
    if lowering.library is None:
        return
    from mlir_lsp.project.configuration.libraries import read_library

    library = read_library(lowering.library, registry)
    path = (LOWERINGS, lowering.name)
    if library.failure:
        yield Mistake(library.failure, (*path, "library"))
        return
    for op, functions in lowering.expansions.items():
        yield from (Mistake(reason, (*path, "expand", op)) for reason in map(library.objection, functions) if reason)
