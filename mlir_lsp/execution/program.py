"""Checks the text of a program, and lowers it to a module in the llvm dialect."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.execution.protocol import Request, RunError
from mlir_lsp.execution.runtime import BUILTINS, C_FUNCTIONS, C_INTERFACE
from mlir_lsp.execution.signatures import functions_in, no_such_function, signature_of, why_not_runnable
from mlir_lsp.ir.module import Module
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FunctionType
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.project.config import Config, find_config
from mlir_lsp.project.configuration.libraries import declared_passes
from mlir_lsp.project.lookup import registry_for
from mlir_lsp.project.roots import Root
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.diagnostics import Severity
from mlir_lsp.transforms.reachability import keep_reachable, rename_symbols
from mlir_lsp.verify.copies import take_module


def project_of(request: Request) -> tuple[Registry, Config]:
    if not request.path:
        return bundled_registry(), Config()
    root = Root(*request.root) if request.root else None
    return registry_for(request.path, root), find_config(Path(request.path).absolute().parent)


class Program:
    """The function to run, in a module that keeps only the symbols that it can reach."""

    def __init__(self, request: Request) -> None:
        self._registry, self._config = project_of(request)
        document = Document(request.text, self._registry, split=False).analyse()
        for diagnostic in document.diagnostics():
            if diagnostic.severity is Severity.ERROR:
                raise RunError(diagnostic.message, diagnostic.span)
        module = take_module(document.parts[0])
        functions = list(functions_in(module.op))
        function = next((op for op in functions if op.symbol_name == request.entry), None)
        if function is None or function.parent_op is None:
            raise RunError(no_such_function(request.entry, functions, request.entry_option))
        self._module = replace(module, op=function.parent_op)
        self._module.op.parent = None
        self._manager = PassManager(self._module, self._registry)
        rewriter = self._manager.rewriter("run")
        keep_reachable(rewriter, self._module.op, function)
        self._reason = why_not_runnable(function)
        self._origin = function.origin
        self._signature = signature_of(function)
        rename_symbols(rewriter, self._module.op, {name: f"{name}.own" for name in _clashes(self._module.op)})
        #: The entry's name in the lowered module.
        self.entry = function.symbol_name or ""

    def signature(self) -> FunctionType:
        """Returns the entry's type before lowering. Raises RunError if the function cannot be run."""
        if self._reason or not self._signature:
            raise RunError(self._reason or "", self._origin)
        return self._signature

    def lowered(self, checks: bool) -> Module:
        declared = declared_passes(self._config, self._registry)
        try:
            for _ in planning.lower(self._manager, "llvm", checks, declared, is_whole_program=True):
                pass
        except PassError as error:
            raise RunError(error.message, error.origin) from None
        return self._module


def _clashes(module: Operation) -> Iterator[str]:
    """Yields the program's symbols that are named like a library function, which lowering or LLVM may add calls to."""
    for op in module.body.ops:
        name = op.symbol_name
        has_body = op.regions and op.regions[0].blocks
        is_defined = has_body or "initial_value" in op.attributes or "value" in op.attributes
        is_plain = name is not None and not name.startswith(C_INTERFACE)
        if name and is_defined and is_plain and (name in C_FUNCTIONS or name in BUILTINS or name.startswith("llvm.")):
            yield name
