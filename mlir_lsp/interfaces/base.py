"""The table behind each interface."""

from collections.abc import Callable
from typing import Generic, TypeVar

from mlir_lsp.ir.operation import Operation

Method = TypeVar("Method")


class OpInterface(Generic[Method]):
    """One question about ops, with the function that answers it for each op name or trait."""

    def __init__(self) -> None:
        self._methods: dict[str, Method] = {}

    def implement(self, *names: str) -> Callable[[Method], Method]:
        """A decorator that registers the answer for ops with one of these names or traits."""

        def register(method: Method) -> Method:
            self._methods.update(dict.fromkeys(names, method))
            return method

        return register

    def method_of(self, op: Operation) -> Method | None:
        """The answer under the op's name, or else under one of its traits."""
        for name in (op.definition.hook_key, *op.definition.traits):
            if name in self._methods:
                return self._methods[name]
        return None
