"""What tests of several folders share."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.document.splitting import MARKER
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.rewrite.context import RewriteContext
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.syntax.printer import print_module
from mlir_lsp.verify.copies import take_module


def require(found, what):
    """Skips the test unless `what` was found."""
    if not found:
        pytest.skip(f"{what} is not installed")
    return found


def mlir_tool(name):
    return Path(require(shutil.which("mlir-opt-22"), "MLIR 22 (mlir-22-tools)")).resolve().parent / name


def run_tool(name, flags, text="", env=None):
    """Runs one of MLIR's tools, which must succeed or report an error. A crash is no verdict, and fails the test."""
    done = subprocess.run([mlir_tool(name), *flags], input=text, capture_output=True, text=True, env=env)
    is_rejection = done.returncode == 1 and "error: " in done.stderr
    assert done.returncode == 0 or is_rejection, f"{name} exited with {done.returncode}: {done.stderr}"
    return done


def tool_output(name, flags, text="", env=None):
    """What one of MLIR's tools prints. It must succeed, and print something."""
    done = run_tool(name, flags, text, env)
    assert done.returncode == 0 and done.stdout.strip(), f"{name} failed or printed nothing: {done.stderr}"
    return done.stdout


def mlir_rejects(text, *flags):
    return run_tool("mlir-opt", flags, text).returncode == 1


def mlir_reads(texts):
    """Each text in generic form as mlir-opt reads it; None where it rejects it."""
    flags = [
        "--allow-unregistered-dialect",
        "--split-input-file",
        "--mlir-print-op-generic",
        "--mlir-disable-threading",
    ]
    joined = f"\n{MARKER}\n".join(text.replace(MARKER, "") for text in texts)
    done = run_tool("mlir-opt", flags, joined)
    parts = re.split(rf"(?m)^{MARKER}$", done.stdout)
    assert len(parts) == len(texts), done.stderr
    read = [part.strip() or None for part in parts]
    assert read.count(None) <= done.stderr.count("error: "), "mlir-opt printed neither a part nor its error"
    return read


def analysed(text):
    return Document(text, bundled_registry()).analyse()


def errors(document):
    return [d for d in document.diagnostics() if d.severity is Severity.ERROR]


def module_of(text):
    """IR for passes, from text that must be valid."""
    document = analysed(text)
    assert not errors(document)
    return take_module(document.parts[0])


def steps_named(*names, **options):
    """Each pass takes those of the options, spelled as in Python, that it has."""
    given = {name.replace("_", "-"): value for name, value in options.items()}
    passes = [PASSES[name] for name in names]
    return [Step(p.with_options({o.name: given[o.name] for o in p.options if o.name in given})) for p in passes]


def rewriter_for(*dialects):
    return Rewriter(RewriteContext(bundled_registry(), {"builtin", *dialects}, "my-pass"))


def reprinted(text, generic=False):
    return print_module(module_of(text), bundled_registry(), generic)
