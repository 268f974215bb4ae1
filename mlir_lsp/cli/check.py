"""`mlir-lsp check`: reports what is wrong in files and folders."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from mlir_lsp.cli import expectations
from mlir_lsp.cli.configuration import config_reports, is_config
from mlir_lsp.cli.definitions import definition_reports, is_tablegen
from mlir_lsp.cli.inputs import STDIN, InputError, display_name, expand, read_input, writing_to
from mlir_lsp.cli.render import printable
from mlir_lsp.cli.reports import FORMATS, Report
from mlir_lsp.document.census import census_of
from mlir_lsp.document.document import Document
from mlir_lsp.document.expectations import as_shown
from mlir_lsp.document.linting import lint
from mlir_lsp.project.config import find_config
from mlir_lsp.project.lookup import registry_for
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.verify.definition import counted

#: Fewer files than this are done before workers would have started.
_WORTH_WORKERS = 4
_config_for = cache(find_config)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="a .mlir or .td file, a folder of MLIR files, or - for stdin"
    )
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument("--hints", action="store_true", help="also report unused results and empty loops")
    parser.add_argument("--quiet", action="store_true", help="list only errors; the summary still counts warnings")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes to the files, and report what is left")
    expectations.add_flag(parser)


def respell(word: str) -> str:
    """Without a value of its own, argparse would give the flag the next path."""
    flag = f"--{expectations.FLAG}"
    return f"{flag}={expectations.ALL}" if word in (flag, f"{flag}=") else word


def run(arguments: argparse.Namespace) -> int:
    paths = expand(arguments.paths)
    if arguments.fix and STDIN in paths:
        print("mlir-lsp: error: --fix rewrites files, so it cannot read stdin", file=sys.stderr)
        return 2
    sources = [path for path in paths if not is_config(path) and not is_tablegen(path)]
    # This scans the projects too, so that the workers need not.
    reports = [*config_reports(paths), *definition_reports(sources, list(filter(is_tablegen, paths)))]
    reports += _with_progress(_check_all(sources, arguments), len(sources))
    # An expected error is a hint, and must not be annotated on every pull request.
    is_for_review = arguments.format in ("github", "sarif") and not arguments.hints
    least = Severity.ERROR if arguments.quiet else Severity.INFORMATION if is_for_review else Severity.HINT
    if output := FORMATS[arguments.format]([report.down_to(least) for report in reports]):
        print(output, flush=True)
    failures = [report.failure for report in reports if report.failure]
    for failure in failures:
        print(f"mlir-lsp: error: {printable(failure)}", file=sys.stderr)
    severities = Counter(diagnostic["severity"] for report in reports for diagnostic in report.diagnostics)
    if len(failures) < len(reports):
        print(_summary([report for report in reports if not report.failure], severities), file=sys.stderr)
    return int(bool(failures or severities["error"]))


def _check_all(paths: Sequence[str], arguments: argparse.Namespace) -> Iterator[Report]:
    check = partial(check_file, arguments=arguments)
    if len(paths) < _WORTH_WORKERS or STDIN in paths:
        yield from map(check, paths)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(min(len(paths), os.cpu_count() or 1)) as pool:
        try:
            yield from pool.map(check, paths, chunksize=max(1, min(8, len(paths) // 100)))
        finally:
            pool.shutdown(cancel_futures=True)


def _with_progress(reports: Iterator[Report], total: int) -> Iterator[Report]:
    shown = total > 1 and sys.stderr.isatty()
    for done, report in enumerate(reports, 1):
        if shown:
            print(
                f"\rChecked {done} of {total} files",
                end="\r\x1b[K" if done == total else "",
                file=sys.stderr,
                flush=True,
            )
        yield report


def check_file(path: str, arguments: argparse.Namespace) -> Report:
    report, config = Report(display_name(path)), _config_for(Path(path).absolute().parent)
    try:
        file = read_input(path)
        document = Document(file.text, registry_for(path), config=config).analyse()
        if arguments.fix:
            from mlir_lsp.cli.fixing import fix_text
            from mlir_lsp.source.writing import rewrite

            text, report.fixed = fix_text(document, file.text)
            if report.fixed:
                with writing_to(path):
                    rewrite(path, file, text)
    except InputError as error:
        report.failure = str(error)
        return report
    diagnostics = document.diagnostics()
    if level := arguments.verify_diagnostics:
        lints = lint(document, Severity.INFORMATION) if document.may_be_test else []
        diagnostics = expectations.verify_diagnostics(document, diagnostics, level, lints, has_run_passes=False)
    else:
        diagnostics += lint(document, Severity.HINT if arguments.hints else Severity.INFORMATION)
        diagnostics = as_shown(document, sorted(diagnostics, key=lambda diagnostic: diagnostic.span))
    for diagnostic in diagnostics:
        report.add(document, diagnostic)
    census = census_of(document)
    report.ops, report.unchecked = census.ops.total(), census.unchecked.total()
    report.partly_checked = census.partly_checked
    return report


def _summary(reports: Sequence[Report], severities: Counter[str]) -> str:
    found = ", ".join(counted(severities[name], name) for name in ("error", "warning") if severities[name])
    ops = sum(report.ops for report in reports)
    text = f"{found or 'No errors'} in {counted(len(reports), 'file')}, {counted(ops, 'op')}."
    if fixed := sum(report.fixed for report in reports):
        text += f" Fixed {counted(fixed, 'problem')}."
    if unchecked := sum(report.unchecked for report in reports):
        text += f" Could not check {counted(unchecked, 'op')}."
    if partly := sum(report.partly_checked for report in reports):
        text += f" Checked {counted(partly, 'op')} only in part."
    return text
