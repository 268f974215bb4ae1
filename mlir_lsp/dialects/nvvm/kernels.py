"""The attributes of kernels and of their target."""

from mlir_lsp.dialects.shared.targets import check_target, kernel_is_llvm_function
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, Attribute, DenseArrayAttr, DictionaryAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I32
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.verify.dialect_attributes import attribute_rule

hooks.verifier("#nvvm.target")(check_target)


@attribute_rule("nvvm")
def _launch_bounds(op: Operation, name: str, value: Attribute) -> str | None:
    if name in ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim"):
        fits = isinstance(value, DenseArrayAttr) and value.element is I32 and 1 <= len(value.values) <= 3
        return None if fits else f"'{name}' attribute must be integer array of 1 to 3 sizes, such as array<i32: 32, 4>"
    if name in ("nvvm.minctasm", "nvvm.maxnreg", "nvvm.cluster_max_blocks") and not isinstance(value, IntegerAttr):
        return f"'{name}' attribute must be integer constant"
    return kernel_is_llvm_function(op, name)


@attribute_rule("nvvm", "argument")
def _grid_constant(op: Operation, name: str, value: Attribute) -> str | None:
    if name != "nvvm.grid_constant":
        return None
    if "nvvm.kernel" not in op.attributes:
        return f"'{name}' attribute must be present only on kernel arguments"
    if value is not UNIT:
        return f"'{name}' must be a unit attribute"
    for item in op.attribute("arg_attrs", ArrayAttr).items:
        if isinstance(item, DictionaryAttr) and item.get(name) and not item.get("llvm.byval"):
            return f"'{name}' attribute requires the argument to also have attribute 'llvm.byval'"
    return None
