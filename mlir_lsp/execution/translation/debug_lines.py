"""Debug locations, which tie LLVM's instructions and the machine code to the ops that they came from."""

from collections.abc import Callable

from mlir_lsp.ir.operation import Operation
from mlir_lsp.source.diagnostics import Span

_PREAMBLE = """!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !4}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "input", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !{i32 2, !"Dwarf Version", i32 4}"""
_FIRST_SCOPE = 5


class DebugLines:
    """A module's debug metadata. `number_of` maps an op's origin to a line from 1; ops without one get 0."""

    def __init__(self, number_of: Callable[[Span], int]) -> None:
        self._number_of = number_of
        self._scopes: list[str] = []

    def start_function(self, function: Operation | None) -> str:
        """Opens a function's debug scope, and returns the text that goes before its body."""
        self._scopes.append(
            f'!{_FIRST_SCOPE + len(self._scopes)} = distinct !DISubprogram(name: "f", file: !1, type: !3, unit: !0, '
            f"scopeLine: {self._number(function)}, spFlags: DISPFlagDefinition)"
        )
        return f"!dbg {self._scope}"

    def location(self, op: Operation | None) -> str:
        """Returns the `!dbg` suffix for an instruction in the function that was started last."""
        return f", !dbg !DILocation(line: {self._number(op)}, scope: {self._scope})"

    def metadata(self) -> str:
        return "\n".join([_PREAMBLE, *self._scopes])

    @property
    def _scope(self) -> str:
        return f"!{_FIRST_SCOPE + len(self._scopes) - 1}"

    def _number(self, op: Operation | None) -> int:
        return self._number_of(op.origin) if op and op.origin else 0
