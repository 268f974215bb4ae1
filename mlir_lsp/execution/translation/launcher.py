"""Writes the wrapper that calls the entry. Its arguments and results are scalars in two arrays of slots."""

from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.execution.signatures import SLOT
from mlir_lsp.execution.translation.body import Translation
from mlir_lsp.execution.translation.module import SET_UP, TEAR_DOWN, function_type
from mlir_lsp.execution.translation.spelling import parts_of, symbol_text, type_text
from mlir_lsp.ir.types import Type, VectorType

LAUNCH = "mlir_lsp.launch"


class Launcher:
    def __init__(self, unit: Translation, entry: str) -> None:
        self._lines = [f"define void @{LAUNCH}(ptr %arguments, ptr %results) {{"]
        self.argument_slots = self.result_slots = 0
        type_ = function_type(unit.symbols[entry])
        result = llvm.result(type_)
        arguments = ", ".join(f"{type_text(taken)} {self._gather(taken)}" for taken in llvm.inputs(type_))
        call = f"call {type_text(result)} {symbol_text(entry)}({arguments}) noinline"
        self._lines += [f"call void @{SET_UP}()"] * (SET_UP in unit.hooks)
        if result is llvm.VOID:
            self._lines.append(call)
        else:
            self._scatter(self._value(call), result)
        self._lines += [f"call void @{TEAR_DOWN}()"] * (TEAR_DOWN in unit.hooks)
        self.text = "\n".join([*self._lines, "ret void", "}"])

    def _value(self, instruction: str) -> str:
        name = f"%v{len(self._lines)}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def _gather(self, type_: Type) -> str:
        parts = parts_of(type_)
        text = type_text(type_)
        if parts is None:
            address = self._value(f"getelementptr i8, ptr %arguments, i64 {self.argument_slots * SLOT}")
            self.argument_slots += 1
            return self._value(f"load {text}, ptr {address}, align 1")
        whole = "poison"
        (opcode, index) = _access(type_, "insert")
        for place, part in enumerate(parts):
            whole = self._value(f"{opcode} {text} {whole}, {type_text(part)} {self._gather(part)}, {index}{place}")
        return whole

    def _scatter(self, value: str, type_: Type) -> None:
        parts = parts_of(type_)
        text = type_text(type_)
        if parts is None:
            address = self._value(f"getelementptr i8, ptr %results, i64 {self.result_slots * SLOT}")
            self.result_slots += 1
            self._lines.append(f"store {text} {value}, ptr {address}, align 1")
        opcode, index = _access(type_, "extract")
        for place, part in enumerate(parts or ()):
            self._scatter(self._value(f"{opcode} {text} {value}, {index}{place}"), part)


def _access(type_: Type, verb: str) -> tuple[str, str]:
    return (f"{verb}element", "i64 ") if isinstance(type_, VectorType) else (f"{verb}value", "")
