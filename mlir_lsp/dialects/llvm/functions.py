"""Rules for llvm.func."""

from collections.abc import Iterator, Sequence

from mlir_lsp.dialects.llvm import types
from mlir_lsp.dialects.llvm.compatibility import is_compatible
from mlir_lsp.dialects.llvm.keywords import linkage_of
from mlir_lsp.dialects.llvm.parameters import check_parameter_attributes
from mlir_lsp.dialects.llvm.symbol_syntax import function_type
from mlir_lsp.dialects.shared.functions import check_signature
from mlir_lsp.ir.attributes import DialectAttr, SymbolRefAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At, Problem, at_op
from mlir_lsp.ir.types import may_be_equal
from mlir_lsp.verify.rules import Findings, problem, rule

_ABOUT_BLOCKS = frozenset({"llvm.blocktag", "llvm.blockaddress"})


@rule("llvm.func")
def _signature(op: Operation) -> Findings:
    type_ = function_type(op)
    if type_ is None:
        return
    signature = types.signature(type_)
    if op.regions[0].blocks:
        for index, argument in enumerate(signature.inputs):
            if not is_compatible(argument):
                yield f"entry block argument #{index} is not of LLVM type, but '{argument}'"
    yield from check_signature(op, signature.inputs, signature.results)
    yield check_parameter_attributes(op, signature)


@rule("llvm.func")
def _linkage_and_inlining(op: Operation) -> Findings:
    linkage = linkage_of(op)
    if linkage == "common":
        yield problem(op, "functions cannot have 'common' linkage", At("text", linkage))
    if not op.regions[0].blocks:
        if linkage not in ("external", "extern_weak"):
            message = f"external functions must have 'external' or 'extern_weak' linkage, not '{linkage}'"
            yield problem(op, message, At("text", linkage))
    elif "no_inline" in op.attributes and "always_inline" in op.attributes:
        yield "no_inline and always_inline attributes are incompatible"
    elif "optimize_none" in op.attributes and "no_inline" not in op.attributes:
        yield "with optimize_none must also be no_inline"


@rule("llvm.func")
def _invokes_unwind_to_landing_pads(op: Operation) -> Findings:
    found = []
    for block in op.regions[0].blocks:
        invoke = block.ops[-1] if block.ops else None
        if invoke and invoke.name == "llvm.invoke" and len(invoke.successors) == 2:
            first = next(iter(invoke.successors[1].ops), None)
            if first and first.is_read and first.name != "llvm.landingpad":
                message = "first operation in unwind destination should be a llvm.landingpad operation"
                found.append(problem(invoke, message, At("successor", 1, invoke)))
    yield found


@rule("llvm.func")
def _exceptions_have_one_type(op: Operation) -> Findings:
    # Only a function with a personality may catch, which spares the others this walk.
    if "personality" not in op.attributes:
        return
    first = None
    for inner in op.walk():
        values = {"llvm.landingpad": inner.results, "llvm.resume": inner.operands}.get(inner.name)
        if values and inner.is_read:
            first = first or values[0].type
            if not may_be_equal(first, values[0].type):
                role = "result" if inner.results else "input"
                message = f"should have a consistent {role} type inside a function: '{values[0].type}' is not '{first}'"
                yield problem(inner, message, at_op(inner), notes=[(at_op(op), "in this function")])


@rule("llvm.func")
def _block_tags(op: Operation) -> Findings:
    blocks = op.regions[0].blocks
    # Tags serve indirect branches, so a function of one block is spared the search.
    if len(blocks) >= 2 and any(x.definition.name in _ABOUT_BLOCKS for block in blocks for x in block.ops):
        ops = list(op.walk())
        if all(inner.is_read for inner in ops):
            yield list(_tag_problems(op, ops))


def _tag_problems(function: Operation, ops: Sequence[Operation]) -> Iterator[Problem]:
    tagged: dict[object, Operation] = {}
    for op in ops:
        tag = op.optional_attribute("tag", DialectAttr) if op.name == "llvm.blocktag" else None
        if tag and (earlier := tagged.setdefault(tag, op)) is not op:
            message = f"duplicate block tag '{tag.get('id')}' in the same function"
            yield problem(op, message, at_op(op), notes=[(at_op(earlier), "first used here")])
    own = SymbolRefAttr((function.symbol_name or "",))
    for op in ops:
        address = op.optional_attribute("block_addr", DialectAttr) if op.name == "llvm.blockaddress" else None
        if address and address.get("function") is own and address.get("tag") not in tagged:
            yield problem(op, "expects an existing block label target in the referenced function", at_op(op))
