"""Decides which of our hooks may serve a project's definition. They were written for MLIR's, and are found by name."""

from dataclasses import astuple, replace
from typing import Any

from mlir_lsp.dialects.shared.guesses import guessed_parser
from mlir_lsp.ir.definitions import OpDef, ParametricDef
from mlir_lsp.schema.registry import Registry


def fit_op(registry: Registry, own: OpDef, bundled: OpDef | None) -> OpDef:
    if bundled and not own.known:
        return bundled
    if bundled and _op_shape(own) == _op_shape(bundled) and _guarantees(own) >= _guarantees(bundled):
        return replace(own, compiled={})
    fitted = replace(own, uses_hooks=False, is_reshaped=bundled is not None, compiled={})
    if own.traits.get("SingleBlockImplicitTerminator") == () and (own.format or own.has_cpp_syntax):
        # Its terminator is a C++ class that no `.td` file at hand defines, so we cannot supply it.
        fitted.format = None
        fitted.has_cpp_syntax = True
    elif own.known and (own.has_cpp_syntax or _has_directive(own.format)):
        fitted.compiled["parse"] = guessed_parser(fitted, registry)
        fitted.format = None
        fitted.has_cpp_syntax = True
    return fitted


def fit_parametric(own: ParametricDef, bundled: ParametricDef | None) -> ParametricDef:
    if bundled and _parametric_shape(own) == _parametric_shape(bundled):
        return own
    has_cpp_syntax = own.has_cpp_syntax or _has_directive(own.format)
    return replace(own, uses_hooks=False, has_cpp_syntax=has_cpp_syntax, compiled={})


def _has_directive(element: Any) -> bool:
    return isinstance(element, list) and (element[:1] == ["custom"] or any(map(_has_directive, element)))


def _op_shape(op: OpDef) -> list[object]:
    return [
        [[(group.name, group.arity, group.constraint.summary) for group in side] for side in (op.operands, op.results)],
        [(name, field.optional, field.constraint.summary) for name, field in op.attributes.items()],
        [*map(astuple, op.regions), *map(astuple, op.successors)],
        op.format,
        op.has_cpp_syntax,
        op.has_cpp_verifier,
    ]


def _guarantees(op: OpDef) -> set[object]:
    """Returns the traits and relations that a hook may take for granted, because they are checked first."""
    traits = [trait for trait in op.traits.items() if not trait[0].endswith("Interface")]
    return {*traits, *(relation.summary for relation in op.relations)}


def _parametric_shape(definition: ParametricDef) -> list[object]:
    parameters = [(parameter.name, parameter.cpp, parameter.optional) for parameter in definition.parameters]
    return [parameters, definition.format, definition.has_cpp_syntax]
