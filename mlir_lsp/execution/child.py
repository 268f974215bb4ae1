"""The process that lowers, compiles and runs one program. It may crash or be killed at any point."""

import ctypes
import gc
import json
import os
import sys
import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING, NoReturn

from mlir_lsp.execution import runtime
from mlir_lsp.execution.arguments import Argument, read_arguments
from mlir_lsp.execution.crash_sites import CodeMap
from mlir_lsp.execution.linking import Imports
from mlir_lsp.execution.program import Program
from mlir_lsp.execution.protocol import Lowering, Outcome, Report, Request, RunError, encode
from mlir_lsp.execution.showing import Display
from mlir_lsp.execution.signatures import SLOT
from mlir_lsp.execution.translation.body import NOTE_VALUE, STOP_AT_FAULT, Translation
from mlir_lsp.execution.translation.debug_lines import DebugLines
from mlir_lsp.execution.translation.launcher import LAUNCH, Launcher
from mlir_lsp.execution.translation.module import translate
from mlir_lsp.source.diagnostics import Span
from mlir_lsp.source.faults import STRICT
from mlir_lsp.source.packages import explaining_missing, package_lacked_by

if TYPE_CHECKING:
    from mlir_lsp.execution.jit import Compiler

#: Programs put whole buffers on the stack. Only the pages that they touch are real.
_STACK_SIZE = 256 << 20


class Child:
    def __init__(self, request: Request) -> None:
        self.request = request
        #: The line number that stands for each op's origin in the compiled code, from 1.
        self._numbers: dict[Span, int] = {}

    @cached_property
    def compiler(self) -> "Compiler":
        """The owner of the compiled code and the globals, which results may point into. Only a run loads LLVM."""
        from mlir_lsp.execution.jit import Compiler

        return Compiler()

    def report(self, fields: Report) -> None:
        data = f"{self.request.marker}{encode(fields)}\n".encode()
        while data:
            data = data[os.write(sys.stderr.fileno(), data) :]

    def finish(self, outcome: Outcome) -> NoReturn:
        try:
            self.report(Report(outcome=outcome))
        finally:
            os._exit(0)

    def work(self) -> NoReturn:
        try:
            with explaining_missing(RunError):
                outcome = self._run()
        except RunError as error:
            outcome = Outcome("error", error.message, error.span, missing_package=package_lacked_by(error))
        except Exception as error:
            if os.environ.get(STRICT):
                sys.excepthook(type(error), error, error.__traceback__)
            outcome = Outcome("error", f"internal error in mlir-lsp: {error!r}")
        self.finish(outcome)

    def _run(self) -> Outcome:
        if self.request.lowering:
            from mlir_lsp.execution.viewing import answer

            runtime.write(encode(answer(self.request, Lowering(*self.request.lowering))))
            return Outcome("ok")
        request = self.request
        program = Program(request)
        if request.emit:
            unit = translate(program.lowered(request.checks), program.entry)
            runtime.write(self._listing(unit).encode().decode("latin-1"))
            return Outcome("ok")
        signature = program.signature()
        arguments = read_arguments(request.entry, request.arguments, signature.inputs)
        debug_lines = DebugLines(lambda origin: self._numbers.setdefault(origin, len(self._numbers) + 1))
        unit = translate(program.lowered(request.checks), program.entry, debug_lines)
        saver = None
        if request.save is not None:
            from mlir_lsp.execution.saving import Saver

            saver = Saver(request.save, signature, arguments, unchanged_too=request.for_editor)
        slots, seconds = self._call(unit, program.entry, arguments)
        remaining = iter(slots)
        if saver:
            saver.save(remaining)
        display = Display(request.for_editor)
        for type_ in () if saver else signature.results:
            runtime.write(f"{display.result_text(remaining, type_)}\n")
        for number, (argument, type_) in enumerate(zip(arguments, signature.inputs, strict=True), 1):
            if request.print_arguments and argument.view:
                runtime.write(f"argument {number} = {display.buffer_text(argument.view, type_)}\n")
        return Outcome("ok", call_seconds=seconds, is_shortened=display.has_shortened)

    def _listing(self, unit: Translation) -> str:
        compiler = self.compiler
        module = compiler.parse(unit.text)
        if self.request.emit != "llvm":
            compiler.optimise(module)
        return compiler.assembly(module) if self.request.emit == "asm" else str(module)

    def _imports(self, unit: Translation) -> Imports:
        imports = Imports(self.request.shared_libs)
        values: list[int] = []

        def stop(number: int) -> None:
            message, span = unit.fault_sites[number]
            self.finish(Outcome("fault", message.format(*values), span))

        imports.resolve(unit)
        imports.provide(NOTE_VALUE, runtime.Builtin(values.append, ("i64",)))
        imports.provide(STOP_AT_FAULT, runtime.Builtin(stop, ("i64",)))
        return imports

    def _call(self, unit: Translation, entry: str, arguments: list[Argument]) -> tuple[list[int], float]:
        imports = self._imports(unit)
        launcher = Launcher(unit, entry)
        compiler = self.compiler
        given = b"".join(bits.to_bytes(SLOT, "little") for argument in arguments for bits in argument.slots)
        if len(given) != launcher.argument_slots * SLOT:
            raise RunError(f"lowering changed the arguments of @{self.request.entry}, so it cannot be called")
        module = compiler.optimise(compiler.parse(f"{unit.text}\n{launcher.text}"))
        linked = compiler.link(module, imports.addresses, LAUNCH)
        launch = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)(linked.function)
        results = ctypes.create_string_buffer(launcher.result_slots * SLOT)
        compiler.report_crashes(self.request.marker)
        self.report(Report(running=CodeMap(linked.start, linked.line_table.hex(), list(self._numbers))))
        # Otherwise the first allocation would collect all that lowering made, and count as the function's time.
        gc.freeze()
        gc.enable()
        started = time.perf_counter()
        launch(given, results)
        seconds = time.perf_counter() - started
        raw = results.raw
        return [int.from_bytes(raw[start : start + SLOT], "little") for start in range(0, len(raw), SLOT)], seconds


def main() -> None:
    gc.disable()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    request = Request(*json.load(sys.stdin.buffer))
    # Only a new thread can be given a larger stack.
    threading.stack_size(_STACK_SIZE)
    worker = threading.Thread(target=Child(request).work)
    worker.start()
    worker.join()
    os._exit(1)


if __name__ == "__main__":
    main()
