"""Listings of LLVM IR and assembly, with the source line of each line. Only a child process imports this.

The lines travel through LLVM as debug locations, which are then taken out of the text.
"""

import re
from collections.abc import Callable

from mlir_lsp.execution.jit import Compiler
from mlir_lsp.execution.translation.debug_lines import DebugLines
from mlir_lsp.execution.translation.module import translate
from mlir_lsp.ir.module import Module

#: Each line, and the source line that it came from, counting from 0.
Lines = list[tuple[str, int | None]]

_NOISE = re.compile(r"\s*(\.file\s|\.cfi_|\.?L(tmp|func_begin)\d+:)")


class Listing:
    def __init__(self, module: Module, line_of: Callable[[int], int]) -> None:
        self._compiler = Compiler()
        debug_lines = DebugLines(lambda origin: line_of(origin.start) + 1)
        self._module = self._compiler.parse(translate(module, None, debug_lines).text)

    def llvm_ir(self) -> Lines:
        text = str(self._module)
        lines = Lines()
        places = dict(re.findall(r"(?m)^(!\d+) = !DILocation\(line: (\d+)", text))
        for line in text.rstrip().split("\n"):
            if not line.startswith(("!", "; ModuleID", "source_filename")):
                found = re.search(r",? !dbg (!\d+)( \{)?$", line)
                number = int(places.get(found[1], 0)) if found else 0
                lines.append(
                    (line[: found.start()] + (found[2] or "") if found else line, number - 1 if number else None)
                )
        while lines and not lines[-1][0]:
            lines.pop()
        return lines

    def assembly(self) -> Lines:
        """Returns the assembly of the optimised code."""
        lines = Lines()
        number = 0
        is_debug = False
        for line in self._compiler.assembly(self._compiler.optimise(self._module)).rstrip().split("\n"):
            first, *rest = line.split() or [""]
            if first in (".section", ".text", ".data", ".bss"):
                is_debug = "debug" in line
                number = 0
            if first == ".loc":
                number = int(rest[1])
            elif not is_debug and not _NOISE.match(line):
                is_instruction = line.startswith("\t") and not first.startswith(".")
                lines.append((line, number - 1 if number and is_instruction else None))
        return lines
