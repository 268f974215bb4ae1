"""The syntax of calls, invokes and landing pads."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.keywords import parse_keywords, print_keywords
from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.accessors import integers, items
from mlir_lsp.dialects.shared.branches import destination_text, parse_destination
from mlir_lsp.dialects.shared.printing import no_other_attributes
from mlir_lsp.ir.attributes import ArrayAttr, DenseArrayAttr, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I32, Type
from mlir_lsp.syntax.cursor import TRIVIA
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_SPELT_OUT = (
    *("callee", "intrin", "CConv", "TailCallKind", "var_callee_type"),
    *("op_bundle_sizes", "op_bundle_tags", "arg_attrs", "res_attrs"),
)


_ends_in_no_results = re.compile(rf"->{TRIVIA}\({TRIVIA}\)\Z").search


class _Bundles(NamedTuple):
    uses: list[list[Use]]
    types: list[list[Type]]
    tags: ArrayAttr | None


@parses_directive("llvm.OpBundles")
def _parse_bundles(p: OpParser) -> _Bundles | None:
    def bundle() -> tuple[StringAttr, list[Use], list[Type]]:
        tag = StringAttr(p.string())
        p.expect("(")
        start = p.pos
        uses = p.operands()
        stated = p.colon_types() if uses else []
        if len(stated) != len(uses):
            message = f"expected {len(uses)} types for operand bundle operands, but got {len(stated)}"
            p.fail(message, start, code="arity")
        p.expect(")")
        return tag, uses, stated

    if not p.at("["):
        return None
    found = p.delimited("[]", bundle)
    tags = ArrayAttr(tuple(tag for tag, _, _ in found)) if found else None
    return _Bundles([uses for _, uses, _ in found], [stated for _, _, stated in found], tags)


@prints_directive("llvm.OpBundles")
def _print_bundles(p: Printer, op: Operation, *_: object) -> None:
    rest = op.operand_group("op_bundle_operands")
    texts = []
    for tag, size in zip(items(op, "op_bundle_tags"), integers(op, "op_bundle_sizes"), strict=True):
        values = rest[:size]
        rest = rest[size:]
        inside = p.typed_values(values) if values else ""
        texts.append(f"{p.attribute(tag)}({inside})")
    if texts:
        p.space()
        p.write(f"[{', '.join(texts)}]")


def _parse_callee(p: OpParser, draft: Draft) -> tuple[Use | None, list[Use]]:
    """The function pointer, if the call is indirect, and the arguments."""
    pointer = p.optional_operand()
    if pointer is None:
        if not p.at("@") and not p.at("#"):
            p.expected("a callee such as @name or %pointer")
        draft.attributes["callee"] = p.attribute()
    return pointer, p.operands("()")


def _parse_vararg(p: OpParser) -> None:
    p.attribute_clause("vararg", lambda: TypeAttr(p.type()), "var_callee_type")


def _parse_tail(
    p: OpParser, draft: Draft, pointer: Use | None, arguments: list[Use], *targets: tuple[list[Use], list[Type]]
) -> None:
    """`["bundle"(...)] {attributes} : !llvm.ptr, (i32) -> i32`"""
    bundles = _parse_bundles(p) or _Bundles([], [], None)
    draft.attributes["op_bundle_sizes"] = DenseArrayAttr(I32, tuple(map(len, bundles.uses)))
    if bundles.tags:
        draft.attributes["op_bundle_tags"] = bundles.tags
    p.attr_dict()
    p.expect(":", "and the callee's type")
    if pointer:
        draft.add_operand(pointer, p.type())
        p.expect(",", "and a function type: an indirect call has 2 trailing types")
    start = p.pos
    signature = functions.parse_signature(p, draft)
    if signature.arguments:
        p.fail("expected types, without names", start)
    if not signature.results and not _ends_in_no_results(p.text, start, p.end):
        p.fail("expected a function type: write '-> ()' when there is no result", start)
    if len(signature.results) > 1:
        p.fail("expected function with 0 or 1 result", start, code="arity")
    if types.VOID in signature.results:
        p.fail("expected a non-void result type: write '-> ()'", start, code="result-type")
    draft.add_operands(arguments, signature.inputs)
    sizes = [len(draft.uses), *(len(uses) for uses, _ in targets), sum(map(len, bundles.uses))]
    for uses, stated in (*targets, *zip(bundles.uses, bundles.types, strict=True)):
        draft.add_operands(uses, stated)
    draft.set_segments(*sizes)
    draft.result_types += signature.results


@parses("llvm.call")
def _parse_call(p: OpParser, draft: Draft) -> None:
    parse_keywords(p, "CConv", "TailCallKind")
    pointer, arguments = _parse_callee(p, draft)
    _parse_vararg(p)
    _parse_tail(p, draft, pointer, arguments)


@parses("llvm.invoke")
def _parse_invoke(p: OpParser, draft: Draft) -> None:
    parse_keywords(p, "CConv")
    pointer, arguments = _parse_callee(p, draft)
    targets = []
    for word in ("to", "unwind"):
        p.expect_keyword(word)
        block, uses, stated = parse_destination(p)
        draft.successors.append(block)
        targets.append((uses, stated))
    _parse_vararg(p)
    _parse_tail(p, draft, pointer, arguments, *targets)


@parses("llvm.call_intrinsic")
def _parse_intrinsic_call(p: OpParser, draft: Draft) -> None:
    draft.attributes["intrin"] = p.attribute() if p.at("#") else StringAttr(p.string())
    _parse_tail(p, draft, None, p.operands("()"))


def call_arguments(op: Operation) -> list[Value]:
    """Returns the arguments of a call or an invoke, without the function pointer."""
    return op.operand_group("callee_operands")["callee" not in op.attributes :]


@prints("llvm.call", "llvm.invoke")
def _print_call(p: Printer, op: Operation) -> None:
    print_keywords(p, op, "CConv", "TailCallKind")
    callee = op.attributes.get("callee")
    arguments = call_arguments(op)
    p.write(" ", p.attribute(callee) if callee else p.value(op.operands[0]), f"({p.values(arguments)})")
    if op.successors:
        normal, unwind = op.successors
        p.write(" to ", destination_text(p, normal, op.operand_group("normalDestOperands")))
        p.write(" unwind ", destination_text(p, unwind, op.operand_group("unwindDestOperands")))
    p.attribute_clause(op, "vararg", "var_callee_type")
    _print_tail(p, op, None if callee else op.operands[0], arguments)


@prints("llvm.call_intrinsic")
def _print_intrinsic_call(p: Printer, op: Operation) -> None:
    p.write(" ", p.attribute(op.attributes["intrin"]), f"({p.values(op.operand_group('args'))})")
    _print_tail(p, op, None, op.operand_group("args"))


def _print_tail(p: Printer, op: Operation, pointer: Value | None, arguments: Sequence[Value]) -> None:
    _print_bundles(p, op)
    p.attr_dict(op, _SPELT_OUT)
    p.write(" : ", f"{p.type(pointer.type)}, " if pointer else "")
    functions.print_signature(p, op, [value.type for value in arguments], op.result_types)
    p.write("" if op.results else " -> ()")


@parses("llvm.landingpad")
def _parse_landing_pad(p: OpParser, draft: Draft) -> None:
    p.unit_keyword("cleanup")
    while p.accept("("):
        if not p.optional_keyword(("catch", "filter")):
            p.expected("'catch' or 'filter'")
        draft.add_operand(p.operand(), p.colon_type())
        p.expect(")")
    draft.result_types.append(p.colon_type())


@prints("llvm.landingpad")
def _print_landing_pad(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(" cleanup" * ("cleanup" in op.attributes))
    for clause in op.operands:
        p.write(f" ({'filter' if types.is_array(clause.type) else 'catch'} {p.typed_values([clause])})")
    p.write(" : ", p.type(op.result.type))
