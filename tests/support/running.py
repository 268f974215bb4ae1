"""Runs programs for tests."""

from mlir_lsp.execution.api import Run


def run(text, *arguments, entry="main", **options):
    """The outcome, and all that was printed."""
    printed = []
    outcome = Run(text, entry, arguments, **{"timeout": 120, **options}).wait(printed.append)
    return outcome, "".join(printed)


def output_of(text, *arguments, **options):
    outcome, printed = run(text, *arguments, **options)
    assert outcome.status == "ok", (outcome, printed)
    return printed
