import os

import pytest
from hypothesis import settings

from mlir_lsp.source.faults import STRICT

os.environ[STRICT] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def fail_if_skipped(report):
    """With MLIR_LSP_SKIP_NOTHING set, as in CI, makes a failure of a skip or an expected failure."""
    if report.skipped and os.environ.get("MLIR_LSP_SKIP_NOTHING"):
        # pytest's exit status ignores a failure that has `wasxfail`.
        reason = vars(report).pop("wasxfail") if hasattr(report, "wasxfail") else report.longrepr[-1]
        report.outcome = "failed"
        report.longrepr = f"MLIR_LSP_SKIP_NOTHING is set. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
