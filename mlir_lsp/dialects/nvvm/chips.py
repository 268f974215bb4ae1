"""Ops that only some chips have, against the targets of their `gpu.module`."""

from mlir_lsp.dialects.gpu.targets import nvidia_chips
from mlir_lsp.ir.operation import Operation
from mlir_lsp.verify.context import Context
from mlir_lsp.verify.rules import Findings, context_rule

#: The traits' arguments are the oldest version that has the op, and the "sm_90a" versions that alone have it.
_FROM, _ONLY = "NVVMRequiresSM", "NVVMRequiresSMa"


@context_rule(_FROM, _ONLY)
def _chip_has_op(op: Operation, context: Context) -> Findings:
    module, traits = context.enclosing("gpu.module").op, op.definition.traits
    for chip in nvidia_chips(module) if module else ():
        if _FROM in traits and chip.version < int(traits[_FROM][0]):
            yield f"is not supported on {chip.name}: it needs sm_{traits[_FROM][0]} or later"
        if _ONLY in traits and chip.name not in (names := [f"sm_{version}a" for version in traits[_ONLY]]):
            yield f"is not supported on {chip.name}: it needs {' or '.join(names)}"
