"""Runs the lints on a document, a little at a time."""

from collections import Counter
from collections.abc import Iterator

from mlir_lsp.analysis.lints import LINTS
from mlir_lsp.analysis.lints.base import Lint, Survey
from mlir_lsp.document.document import Document, to_diagnostic
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.source.codes import CODES
from mlir_lsp.source.diagnostics import Diagnostic, Severity
from mlir_lsp.source.faults import survive_internal_error
from mlir_lsp.verify.places import Places

#: The most findings of one code in a document. More would only swell every message to the editor.
MOST_FINDINGS = 200


def lint(document: Document, quietest: Severity = Severity.HINT) -> list[Diagnostic]:
    """Returns the findings of the lints in the order of the text. The document must be analysed."""
    return sorted(filter(None, lint_in_steps(document, quietest)), key=lambda diagnostic: diagnostic.span)


def lint_in_steps(document: Document, quietest: Severity = Severity.HINT) -> Iterator[Diagnostic | None]:
    """Yields the findings, and None after each op so that the caller can pause. Do not resume it after an edit."""
    levels = {each: document.config.severities.get(each.code, CODES[each.code].severity) for each in LINTS}
    wanted = [each for each, level in levels.items() if level and level <= quietest]
    plans: dict[OpDef, list[Lint]] = {}
    counts = Counter[str]()
    for part in document.parts if wanted else ():
        faulty = {node for node, _ in part.errors()}
        survey = Survey(faulty, part.lint_memos)
        places = Places(part)
        for op in part.root.walk():
            definition = op.definition
            if (plan := plans.get(definition)) is None:
                plan = plans[definition] = [each for each in wanted if each.applies_to(definition)]
            if op.regions and "IsIsolatedFromAbove" in definition.traits:
                survey.start_function()
            for each in plan if plan and survey.is_sound(op) else ():
                try:
                    if counts[each.code] < MOST_FINDINGS and (problem := each.check(op, survey)):
                        counts[each.code] += 1
                        yield from document.config.apply([to_diagnostic(problem, op, places)])
                except Exception as error:
                    survive_internal_error(f"looking for '{each.code}'", error)
            yield None
        survey.finish()
