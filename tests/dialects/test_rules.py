"""How the verifier runs a rule: up to its first failure, and only where its guard holds."""

import pytest
from support import module_of

from mlir_lsp.ir.problems import At
from mlir_lsp.verify import rules
from mlir_lsp.verify.rules import problem, require, rule, run_rules


@pytest.fixture
def run(monkeypatch):
    """Runs the rules that the test registers for "example" on a module."""
    module = module_of("module {}").op
    monkeypatch.setitem(rules.RULES, "example", [])
    return lambda: [(found.code, found.message, found.at) for found in run_rules(rules.RULES["example"], module)]


def test_nothing_runs_after_the_first_failure(run):
    @rule("example", code="arity")
    def first(op):
        yield require(True, "passes")
        yield []
        yield require(False, "fails")
        pytest.fail("the rule went on")

    @rule("example")
    def second(op):
        yield "fails too"

    assert run() == [("arity", "'builtin.module' op fails", At())]


def test_a_list_reports_several_problems_with_their_own_places_and_codes(run):
    @rule("example", code="arity")
    def check(op):
        yield [problem(op, "is wrong", At("operand", index), "operand-type") for index in (0, 1)]

    assert run() == [("operand-type", "'builtin.module' op is wrong", At("operand", index)) for index in (0, 1)]


@pytest.mark.parametrize("holds", [True, False])
def test_a_guard_skips_the_rule(run, holds):
    @rule("example", when=lambda op: holds)
    def check(op):
        yield "fails"

    assert len(run()) == holds
