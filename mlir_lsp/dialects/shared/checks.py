"""Rules written as a series of checks. Only the first that fails is reported, so each may rely on those before it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import context_rule, rule

Found = TypeVar("Found")
Checks = Iterator[str | Problem | None]
Series = Callable[[Operation], Checks]
ContextSeries = Callable[[Operation, Context], Checks]


def first(findings: Iterable[Found | None]) -> Found | None:
    return next(filter(None, findings), None)


def checks(*names: str, code: str = "invalid-op") -> Callable[[Series], Series]:
    """As `rule`, for a generator of findings."""

    def register(series: Series) -> Series:
        rule(*names, code=code)(lambda op: first(series(op)))
        return series

    return register


def context_checks(*names: str, code: str = "invalid-op") -> Callable[[ContextSeries], ContextSeries]:
    """As `context_rule`, for a generator of findings."""

    def register(series: ContextSeries) -> ContextSeries:
        context_rule(*names, code=code)(lambda op, context: first(series(op, context)))
        return series

    return register
