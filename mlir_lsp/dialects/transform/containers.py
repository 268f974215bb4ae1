"""Ops whose regions hold descriptions, such as patterns, and not transforms."""

from mlir_lsp.dialects.shared.accessors import lacks, ops_in
from mlir_lsp.dialects.transform.sequences import check_children
from mlir_lsp.ir.attributes import StringAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import at_op
from mlir_lsp.verify.rules import Findings, problem, require, rule, wrong_attribute

_CONVERTER = "TypeConverterBuilderOpInterface"
#: The bundled builders of some converter other than LLVM's.
_OTHER_CONVERTERS = ("transform.type_conversion.tensor.cast_shape_dynamic_dims",)
#: Any other name may be a project's dialect, which may well have such patterns.
_WITHOUT_LLVM_PATTERNS = frozenset(
    (
        *("affine", "amdgpu", "arm_neon", "arm_sve", "bufferization", "builtin", "gpu", "irdl", "linalg", "llvm"),
        *("nvgpu", "pdl", "rocdl", "scf", "tensor", "transform", "x86vector", "xegpu"),
    )
)


@rule("transform.apply_patterns")
def _patterns(op: Operation) -> Findings:
    yield check_children(op, ops_in(op.regions[0]), "PatternDescriptorOpInterface")


@rule("transform.apply_conversion_patterns")
def _conversion_patterns(op: Operation) -> Findings:
    yield require(len(op.regions) <= 2, f"expected 1 or 2 regions, got {len(op.regions)}")
    patterns = ops_in(op.regions[0])
    yield check_children(op, patterns, "ConversionPatternDescriptorOpInterface")
    for converters in map(ops_in, op.regions[1:]):
        if len(converters) != 1:
            yield f"expected exactly one op in default type converter region, got {len(converters)}"
        yield check_children(op, converters, _CONVERTER)
        for child in patterns if converters[0].name in _OTHER_CONVERTERS else ():
            if child.definition.known and child.name.endswith(("_to_llvm", "_to_nvvm", "_to_rocdl")):
                yield problem(child, "expected LLVMTypeConverter", at_op(child))


@rule("transform.apply_conversion_patterns.dialect_to_llvm")
def _dialect_to_llvm(op: Operation) -> Findings:
    if (name := op.attribute("dialect_name", StringAttr).value) in _WITHOUT_LLVM_PATTERNS:
        yield wrong_attribute(op, "dialect_name", f"dialect does not implement ConvertToLLVMPatternInterface: {name}")


@rule("transform.func.cast_and_call")
def _cast_and_call(op: Operation) -> Findings:
    yield check_children(op, ops_in(op.regions[0]), _CONVERTER)
    if bool(op.operand_group("function")) == ("function_name" in op.attributes):
        yield "expected a function handle or name to call, and not both"


@rule("transform.irdl.collect_matching")
def _irdl(op: Operation) -> Findings:
    children = ops_in(op.regions[0])
    if [child.name for child in children] != ["irdl.dialect"]:
        yield "expects a single operation in the body, an irdl.dialect"
    if children[0].is_read and children[0].regions:
        names = [child.name for child in ops_in(children[0].regions[0])]
        yield require(names.count("irdl.operation") == 1, "expects IRDL to contain exactly one operation")
        if "irdl.type" in names or "irdl.attribute" in names:
            yield "IRDL types and attributes are not yet supported"


@rule("transform.structured.replace")
def _replace(op: Operation) -> Findings:
    children = ops_in(op.regions[0])
    yield require(len(children) == 1, f"expected one operation in block, got {len(children)}")
    (replacement,) = children
    if replacement.is_read and replacement.operands:
        yield problem(replacement, "expected replacement without operands", at_op(replacement))
    if replacement.regions and lacks(replacement, "IsIsolatedFromAbove"):
        yield problem(replacement, "expect op that is isolated from above", at_op(replacement))


@rule("transform.smt.constrain_params", code="signature-mismatch")
def _constrain_params(op: Operation) -> Findings:
    if len(op.operands) != len(op.body.arguments):
        yield f"must have the same number of block arguments as operands, {len(op.operands)}"
    for child in op.body.ops:
        if child.definition.known and child.definition.dialect != "smt":
            message = "ops contained in region should belong to SMT-dialect"
            yield problem(op, message, notes=[(at_op(child), "this one does not")])
    if op.body.ops and len((last := op.body.ops[-1]).operands) != len(op.results):
        message = f"expected terminator to have as many operands as the parent op has results, {len(op.results)}"
        yield problem(op, message, code="signature-mismatch", notes=[(at_op(last), "the terminator")])
