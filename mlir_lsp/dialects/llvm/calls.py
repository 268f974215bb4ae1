"""Rules for calls, invokes, returns and landing pads."""

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.call_syntax import call_arguments
from mlir_lsp.dialects.llvm.compatibility import is_unread
from mlir_lsp.dialects.llvm.symbol_syntax import function_type
from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.dialects.shared.enums import case_of
from mlir_lsp.dialects.shared.functions import check_call, check_returned, find_symbol
from mlir_lsp.ir.attributes import DenseArrayAttr, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Block, Operation
from mlir_lsp.ir.problems import At, at_op
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.definition import counted
from mlir_lsp.verify.rules import Findings, context_rule, problem, require, rule, wrong_operand


@rule("llvm.call", "llvm.invoke", "llvm.call_intrinsic", "llvm.intr.assume")
def _bundles_have_tags(op: Operation) -> Findings:
    tags = items(op, "op_bundle_tags")
    yield require(all(isinstance(tag, StringAttr) for tag in tags), "operand bundle tag must be a string")
    if len(tags) != (count := len(op.attribute("op_bundle_sizes", DenseArrayAttr).values)):
        yield f"expected {counted(count, 'operand bundle tag')}, but got {len(tags)}"


@rule("llvm.call", "llvm.invoke", code="signature-mismatch")
def _variadic_type_fits(op: Operation) -> Findings:
    held = op.optional_attribute("var_callee_type", TypeAttr)
    if held is None or not types.is_function(stated := held.value):
        return
    if not types.is_variadic(stated):
        yield f"expected var_callee_type to be a variadic function type, but got '{stated}'"
    arguments = call_arguments(op)
    if len(types.inputs(stated)) > len(arguments):
        yield f"expected var_callee_type to have at most {counted(len(arguments), 'parameter')}"
    for wanted, argument in zip(types.inputs(stated), arguments, strict=False):
        if not may_be_equal(wanted, argument.type):
            yield f"var_callee_type parameter type mismatch: '{wanted}' != '{argument.type}'"
    returned = op.result.type if op.results else types.VOID
    if not may_be_equal(types.result(stated), returned):
        yield f"var_callee_type return type mismatch: '{types.result(stated)}' != '{returned}'"


@rule("llvm.call")
def _indirect_callee(op: Operation) -> Findings:
    if "callee" in op.attributes:
        return
    yield require(op.operands, "must have either a `callee` attribute or at least an operand")
    if not types.is_pointer(callee := op.operands[0].type) and not is_unread(callee):
        yield wrong_operand(op, 0, f"indirect call expects a pointer as callee, not '{callee}'")


@context_rule("llvm.call", code="signature-mismatch")
def _direct_callee(op: Operation, context: Context) -> Findings:
    callee = yield from find_symbol(op, context, "callee", "llvm.func", "llvm.mlir.ifunc", noun="LLVM function")
    if callee and (type_ := function_type(callee)):
        signature = types.signature(type_)
        passed = [value.type for value in call_arguments(op)]
        if types.is_variadic(type_):
            if "var_callee_type" not in op.attributes:
                yield f"missing var_callee_type attribute for vararg call: add 'vararg({type_})' after the arguments"
            passed = passed[: len(signature.inputs)]
        yield check_call(op, tuple(passed), signature, callee)


@rule("llvm.call_intrinsic")
def _intrinsic_name(op: Operation) -> Findings:
    if not op.attribute("intrin", StringAttr).value.startswith("llvm."):
        yield "intrinsic name must start with 'llvm.'"


@rule("llvm.inline_asm")
def _assembly_is_no_tail_call(op: Operation) -> Findings:
    if case_of(op, "tail_call_kind") == "musttail":
        yield "tail call kind 'musttail' is not supported by this operation"


@context_rule("llvm.return")
def _return(op: Operation, context: Context) -> Findings:
    if (function := context.enclosing("llvm.func").op) and (type_ := function_type(function)):
        yield check_returned(op, types.signature(type_), function)


@rule("llvm.landingpad")
def _has_a_clause(op: Operation) -> Findings:
    yield require(op.operands or "cleanup" in op.attributes, "expects at least one clause or cleanup attribute")


@context_rule("llvm.landingpad")
def _landing_pad(op: Operation, context: Context) -> Findings:
    function = context.enclosing("llvm.func").op
    if function and "personality" not in function.attributes:
        notes = [(at_op(function), "this one has none")]
        yield problem(op, "needs to be in a function with a personality", notes=notes)
    for index, clause in enumerate(op.operands):
        if types.is_array(clause.type) or is_unread(clause.type):
            continue
        definer, allowed = context.definer(clause), ["llvm.mlir.addressof", "llvm.mlir.zero"]
        if definer and definer.name == "llvm.bitcast":
            clause, allowed = definer.operands[0], ["llvm.mlir.addressof"]
            definer = context.definer(clause)
        if isinstance(context.owner(clause), Block) or (definer and definer.name not in allowed):
            message = f"constant clauses expected: clause #{index} is not a null, an addressof or a bitcast of one"
            yield problem(op, message, At("operand", index))
