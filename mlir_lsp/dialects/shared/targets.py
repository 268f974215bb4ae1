"""Checks that the dialects of GPU targets share: nvvm, rocdl and xevm."""

from mlir_lsp.ir.attributes import ArrayAttr, DialectAttr, StringAttr
from mlir_lsp.ir.operation import Operation


def check_target(target: DialectAttr) -> str | None:
    """Verifies a target attribute, such as `#nvvm.target`."""
    if target.get("O", 2) not in range(4):
        return "the optimization level must be a number between 0 and 3"
    for name in ("triple", "chip"):
        if target.get(name) == "":
            return f"the target {name} cannot be empty"
    files = target.get("link")
    if isinstance(files, ArrayAttr) and not all(isinstance(file, StringAttr) for file in files.items):
        return "all the elements in the `link` array must be strings"
    return None


def kernel_is_llvm_function(op: Operation, name: str) -> str | None:
    if op.name == "llvm.func" or not name.endswith(".kernel") or name.count(".") > 1:
        return None
    return f"'{name}' attribute attached to unexpected op: it belongs on an llvm.func"
