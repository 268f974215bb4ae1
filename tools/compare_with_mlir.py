"""Compares our verdicts with mlir-opt's on every `// -----` part of the `.mlir` files in some folders.

python tools/compare_with_mlir.py llvm-project/mlir/test/Dialect
"""

import argparse
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from mlir_lsp.cli.inputs import InputError, expand, read_input
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.document.splitting import split_parts
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.syntax.printer import print_module
from mlir_lsp.verify.copies import take_module

#: A measure, the case, and what went wrong with it, if anything.
Outcome = tuple[str, str, str | None]
MEASURES = {
    "accept": "valid parts get no error",
    "reject": "invalid parts get an error, or its note, within a line of MLIR's",
    "roundtrip": "valid parts print, in both forms, as what MLIR reads as the same IR",
}
_FIRST_ERROR = re.compile(r"<stdin>:(\d+):\d+: error: (.*)")


def ask_mlir(mlir_opt: str, text: str) -> subprocess.CompletedProcess[str]:
    command = [mlir_opt, "--allow-unregistered-dialect", "--mlir-print-op-generic", "--mlir-disable-threading"]
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape", timeout=120
    )


def compare_part(mlir_opt: str, case: str, text: str) -> list[Outcome]:
    theirs = ask_mlir(mlir_opt, text)
    document = Document(text, bundled_registry(), split=False).analyse()
    errors = [d for d in document.diagnostics() if d.severity is Severity.ERROR]
    if theirs.returncode:
        first = _FIRST_ERROR.search(theirs.stderr)
        if first is None:
            return []
        spans = [span for d in errors for span in (d.span, *(note.span for note in d.notes))]
        near = any(abs(document.buffer.position(span.start)[0] + 1 - int(first[1])) <= 1 for span in spans)
        return [("reject", case, None if near else f"missed: {first[2]}")]
    if errors:
        return [("accept", case, f"false error: {errors[0].message}")]
    module = take_module(document.parts[0])
    problem = f"'{next(iter(module.unread)).name}' is opaque" if module.unread else None
    for generic in () if problem else (False, True):
        if ask_mlir(mlir_opt, print_module(module, bundled_registry(), generic)).stdout != theirs.stdout:
            problem = f"the {'generic' if generic else 'custom'} form reads differently"
    return [("accept", case, None), ("roundtrip", case, problem)]


def compare_file(mlir_opt: str, path: str) -> list[Outcome]:
    try:
        parts = split_parts(read_input(path).text)
        return [outcome for n, part in enumerate(parts) for outcome in compare_part(mlir_opt, f"{path}#{n}", part)]
    except (InputError, subprocess.TimeoutExpired) as error:
        print(f"skipped {path}: {error}", file=sys.stderr)
        return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    arguments = parser.parse_args()
    if not shutil.which(arguments.mlir_opt):
        parser.error(f"{arguments.mlir_opt} was not found; name MLIR 22's mlir-opt with --mlir-opt")
    total: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    with ProcessPoolExecutor() as pool:
        for outcomes in pool.map(partial(compare_file, arguments.mlir_opt), expand(arguments.paths)):
            for measure, case, problem in outcomes:
                total[measure] += 1
                if problem:
                    failed[measure] += 1
                    print(f"{case}: {problem}")
    for measure, meaning in MEASURES.items():
        if count := total[measure]:
            print(
                f"{measure}: {count - failed[measure]}/{count} = {100 - 100 * failed[measure] / count:.1f}% ({meaning})"
            )
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
