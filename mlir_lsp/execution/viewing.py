"""Answers a "Lower to..." request, in the child process."""

from mlir_lsp.document.document import Document
from mlir_lsp.execution.program import project_of
from mlir_lsp.execution.protocol import Lowered, Lowering, Request, RunError
from mlir_lsp.execution.steps import Descent, View
from mlir_lsp.pipeline.parsing import parse_passes
from mlir_lsp.pipeline.shell import LENIENT, Input
from mlir_lsp.pipeline.upstream import MLIR_OPT, CommandWriter
from mlir_lsp.project.configuration.libraries import declared_passes, passes_of
from mlir_lsp.rewrite.errors import PassError, PipelineError
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.source.packages import package_lacked_by
from mlir_lsp.verify.copies import take_module


def answer(request: Request, wanted: Lowering) -> Lowered:
    """Lowers the text of the request. Raises RunError if the list of passes cannot be read."""
    registry, config = project_of(request)
    try:
        steps = parse_passes(wanted.passes, passes_of(config, registry))
    except PipelineError as error:
        raise RunError(str(error)) from None
    document = Document(request.text, registry, split=False).analyse()
    if errors := [found for found in document.diagnostics() if found.severity is Severity.ERROR]:
        return Lowered([], "", [], errors)
    views: list[View] = []
    failure = None

    def keep(name: str) -> None:
        if wanted.every_step:
            views.append(descent.view(name))

    has_unknown = any(problem.code == "unknown-dialect" for _, problem in document.parts[0].problems)
    writer = CommandWriter(Input(request.text, request.path), wanted.tool or MLIR_OPT, [LENIENT] if has_unknown else [])
    descent = Descent(
        take_module(document.parts[0]),
        registry,
        lambda offset: wanted.first_line + document.buffer.position(offset)[0],
        declared_passes(config, registry),
        lambda step, _: keep(step.pass_.name),
        writer,
    )
    keep("input")
    try:
        below = []
        if wanted.level:
            below = descent.to_level(wanted.level, request.checks)
        else:
            descent.through(steps)
        views += below if below or wanted.every_step else [descent.view("output")]
    except PassError as error:
        failure = error
    command, omitted = writer.command()
    diagnostics = [failure.diagnostic(), *descent.warnings] if failure else descent.warnings
    return Lowered([view._asdict() for view in views], command, omitted, diagnostics, package_lacked_by(failure))
