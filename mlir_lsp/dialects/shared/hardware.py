"""What the dialects of particular processors share: ops steered by many small attributes, and target descriptions."""

from collections.abc import Callable, Collection

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.attributes import UNIT, ArrayAttr, Attribute, DialectAttr, IntegerAttr, StringAttr, TypeAttr
from mlir_lsp.ir.base import Opaque, Unknown
from mlir_lsp.ir.operation import Operation
from mlir_lsp.syntax.formats.elements import default_of
from mlir_lsp.verify.rules import Finding, rule


class Settings:
    """An op's attributes, with their defaults, and its optional operands, as plain values."""

    def __init__(self, op: Operation) -> None:
        self.op = op

    def _attribute(self, name: str) -> Attribute | None:
        return self.op.attributes.get(name) or default_of(self.op.definition, name, bundled_registry())

    def word(self, name: str) -> str | None:
        """The spelling of an enum's case, or of a type; None when it is absent."""
        held, enum = self._attribute(name), self.op.definition.attributes[name].constraint.enum
        if isinstance(held, TypeAttr):
            return str(held.value)
        value = held.get("value") if isinstance(held, DialectAttr) else self.number(name) if held else None
        return next((word for word, case in enum.cases.items() if case == value), None) if enum else None

    def number(self, name: str) -> int:
        """A truth value or a unit attribute is 0 or 1."""
        held = self._attribute(name)
        return held.value if isinstance(held, IntegerAttr) else int(held is UNIT)

    def count(self, operands: str) -> int:
        return len(self.op.operand_group(operands))

    def shape(self) -> tuple[int, ...]:
        return tuple(size for _, size in self.op.attribute("shape", DialectAttr).parameters)


def settings_rule(*op_names: str) -> Callable[[Callable[[Settings], Finding]], Callable[[Settings], Finding]]:
    """A rule that runs only when all of the op's attributes and types could be read."""

    def register(check: Callable[[Settings], Finding]) -> Callable[[Settings], Finding]:
        rule(*op_names)(lambda op: check(Settings(op)) if _is_readable(op) else None)
        return check

    return register


def _is_readable(op: Operation) -> bool:
    parts = (*map(op.attributes.get, op.definition.attributes), *op.operand_types, *op.result_types)
    return not any(isinstance(part, Opaque | Unknown) for part in parts)


def one_of(name: str, value: object, allowed: Collection[object], when: str = "") -> str | None:
    if value in allowed:
        return None
    *others, last = map(str, allowed)
    is_run = isinstance(allowed, range) and allowed.step == 1
    wanted = f"between {others[0]} and {last}" if is_run else " or ".join(filter(None, [", ".join(others), last]))
    return f"expects {name} to be {wanted}{when and ' '}{when}, but it is {'absent' if value is None else value}"


def check_target(target: DialectAttr) -> str | None:
    """For `#nvvm.target` and its like."""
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
