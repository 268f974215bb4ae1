"""Lays a project's definitions over the bundled ones."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.definitions import DialectDef, OpDef
from mlir_lsp.project.fitting import fit_op, fit_parametric
from mlir_lsp.project.listing import nearness
from mlir_lsp.project.snapshot import Piece, Snapshot, Unit
from mlir_lsp.schema.loading import LazyMapping, load_dialect
from mlir_lsp.schema.registry import Registry
from mlir_lsp.tablegen.ods.cpp_names import look_up
from mlir_lsp.tablegen.ods.traits import IMPLICIT_TERMINATOR

T = TypeVar("T")


class Overlay:
    """A project's registries. Folders share one, unless several dialects have one name: then the nearest wins."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._pieces: dict[str, list[Piece]] = {}
        self._cpp_ops: list[str] = []
        self._by_hand: dict[str, set[str]] = {}
        self._op_classes: dict[str, str] = {}
        self._missing_terminators: dict[str, tuple[str, str]] = {}
        for unit in snapshot["units"].values():
            for piece in _pieces_of(unit):
                self._pieces.setdefault(piece["name"], []).append(piece)
            self._cpp_ops += unit.get("cpp_ops", ())
            for owner, sections in unit.get("cpp_classes", {}).items():
                self._by_hand.setdefault(owner, set()).update(sections)
            self._op_classes |= unit.get("op_classes", {})
            self._missing_terminators |= unit.get("missing_terminators", {})
        self._registries: dict[tuple[str, ...], Registry] = {}
        self._by_folder: dict[str, Registry] = {}

    def registry(self, folder: str) -> Registry:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._nearest_first(folder) if self._pieces else bundled_registry()
        return self._by_folder[folder]

    def _nearest_first(self, folder: str) -> Registry:
        ranked = {
            name: sorted(pieces, key=lambda piece: -nearness(piece["home"], folder + os.sep))
            for name, pieces in self._pieces.items()
        }
        key = tuple(pieces[0]["home"] for pieces in ranked.values())
        if key not in self._registries:
            bundled = bundled_registry()
            loaders: dict[str, Callable[[], DialectDef]] = {name: partial(_bundled, name) for name in bundled.loaders}
            registry = Registry(loaders, has_own_dialects=True)
            loaders.update({name: partial(self._dialect, name, pieces, registry) for name, pieces in ranked.items()})
            self._registries.setdefault(key, registry)
        return self._registries[key]

    def _dialect(self, name: str, pieces: Sequence[Piece], registry: Registry) -> DialectDef:
        # Loading any bundled dialect brings in the rules that all dialects share.
        _bundled("builtin")
        own = [*map(_load, pieces)]
        bundled = bundled_registry().dialect(name)
        base = bundled or DialectDef(name)
        by_hand = {section for piece in pieces for section in self._by_hand.get(piece.get("cpp_class", ""), ())}
        named = {op: OpDef(op, known=False, has_cpp_syntax=True) for op in self._cpp_ops if op.startswith(f"{name}.")}
        dialect = DialectDef(
            name,
            _layered([*(part.ops for part in own), named], base.ops, partial(self._op, registry)),
            _layered([part.types for part in own], base.types, fit_parametric),
            _layered([part.attributes for part in own], base.attributes, fit_parametric),
            _layered([part.enums for part in own], base.enums, lambda enum, _: enum),
            is_own=True,
        )
        is_partial = bundled is None and any(piece.get("is_open") for piece in pieces)
        # ODS does not show whether a dialect that has none of something is without it, or has it in C++.
        if bundled is None and any("data" in piece for piece in pieces):
            by_hand.update(section for section in ("ops", "types", "attributes") if not getattr(dialect, section))
        dialect.is_open = is_partial or "ops" in by_hand
        dialect.has_cpp_types = "types" in by_hand or any(part.has_cpp_types for part in (*own, base))
        dialect.has_cpp_attributes = "attributes" in by_hand or any(part.has_cpp_attributes for part in (*own, base))
        return dialect

    def _op(self, registry: Registry, own: OpDef, bundled: OpDef | None) -> OpDef:
        wanted = self._missing_terminators.get(own.name)
        if wanted and own.traits.get(IMPLICIT_TERMINATOR) == () and (name := look_up(self._op_classes, *wanted)):
            own = replace(own, traits={**own.traits, IMPLICIT_TERMINATOR: (name,)})
        return fit_op(registry, own, bundled)


def _pieces_of(unit: Unit) -> list[Piece]:
    pieces = unit.get("pieces", [])
    last_good = unit.get("last_good", [])
    if last_good and unit.get("is_broken"):
        # The edit that broke the file may be adding an op.
        return [piece | {"is_open": True} for piece in last_good]
    return pieces + last_good


def _bundled(name: str) -> DialectDef:
    return bundled_registry().dialect(name) or DialectDef(name)


def _load(piece: Piece) -> DialectDef:
    if "data" in piece:
        return load_dialect(piece["data"])
    from mlir_lsp.project.irdl_definitions import load_irdl

    return load_irdl(piece["name"], piece["irdl"], piece["home"])


def _layered(own: Sequence[Mapping[str, T]], base: Mapping[str, T], fit: Callable[[T, T | None], T]) -> Mapping[str, T]:
    """Returns the project's definitions over the bundled ones. `fit` combines the two at a name's first lookup."""
    layers = {name: layer for layer in (base, *reversed(own)) for name in layer}
    return LazyMapping(
        dict(sorted(layers.items())),
        lambda name, layer: base[name] if layer is base else fit(layer[name], base.get(name)),
    )
