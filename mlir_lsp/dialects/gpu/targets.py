"""The processors that a `gpu.module` is compiled for."""

import re
from typing import NamedTuple

from mlir_lsp.dialects.gpu.literals import may_be_target
from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.ir.attributes import DialectAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import At
from mlir_lsp.verify.rules import Findings, problem, rule, wrong_attribute

_OLDEST_CHIP = 20
_chip_name = re.compile(r"sm_([0-9]{1,9})[a-z]?").fullmatch


class Chip(NamedTuple):
    name: str
    version: int


def nvidia_chips(module: Operation) -> list[Chip]:
    """Of the module's `#nvvm.target`s that ask to be verified."""
    names = [
        target.get("chip", "sm_50")
        for target in items(module, "targets")
        if isinstance(target, DialectAttr) and target.name == "nvvm.target" and target.get("verifyTarget", True)
    ]
    return [Chip(name, int(found[1])) for name in names if (found := _chip_name(name))]


@rule("gpu.module")
def _targets(op: Operation) -> Findings:
    for target in items(op, "targets"):
        if not may_be_target(target):
            message = f"attribute 'targets' must hold GPU targets such as #nvvm.target, but has '{target}'"
            yield wrong_attribute(op, "targets", message)
    for chip in nvidia_chips(op):
        if chip.version < _OLDEST_CHIP:
            message = f"targets {chip.name}, but the minimum NVVM target SM version is sm_{_OLDEST_CHIP}"
            yield problem(op, message, At("text", chip.name))
