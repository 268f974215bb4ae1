"""Turns a project's declared lowerings into passes, reading the MLIR files that they expand ops from."""

import os
from functools import lru_cache
from pathlib import Path

from mlir_lsp.pipeline.base import Pass
from mlir_lsp.pipeline.declared.library import Library
from mlir_lsp.pipeline.declared.lowering import DeclaredPass
from mlir_lsp.pipeline.manager import refuse_unread
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.project.config import FILE_NAME, Config
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.buffer import normalise_line_ends
from mlir_lsp.source.reading import read_mlir
from mlir_lsp.verify.checked import checked
from mlir_lsp.verify.copies import take_module
from mlir_lsp.verify.places import Places

_LARGEST = 10 << 20


def declared_passes(config: Config, registry: Registry) -> list[Pass]:
    return [DeclaredPass(each, read_library(each.library, registry), registry) for each in config.lowerings]


def passes_of(config: Config, registry: Registry) -> dict[str, Pass]:
    """Returns the project's declared passes, then the built-in ones, by name."""
    return {pass_.name: pass_ for pass_ in declared_passes(config, registry)} | PASSES


def read_library(path: Path | None, registry: Registry) -> Library:
    if path is None:
        return Library(failure=f"{FILE_NAME} gives it no usable 'library'")
    try:
        if not os.path.isfile(path):
            return Library(failure=f"there is no file {path}")
        if path.stat().st_size > _LARGEST:
            return Library(failure=f"{path.name} is over {_LARGEST >> 20} MB")
        return _parsed(path.name, read_mlir(path).text, registry)
    except OSError as error:
        return Library(failure=f"{path.name} cannot be read: {error.strerror}")


@lru_cache(maxsize=8)
def _parsed(name: str, text: str, registry: Registry) -> Library:
    library = checked(normalise_line_ends(text), registry)
    try:
        for span, problem in Places(library).errors():
            raise PassError(problem.message, span)
        module = take_module(library).op
        refuse_unread(module, "a library must be understood in full")
    except PassError as error:
        line = library.buffer.position(error.diagnostic().span.start)[0] + 1
        return Library(failure=f"{name}:{line}: {error.message}")
    return Library(name, {op.symbol_name: op for op in module.body.ops if op.symbol_name})
