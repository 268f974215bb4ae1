"""Optimises, compiles and links LLVM IR for this machine's CPU. Only the child process imports this."""

import ctypes
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import llvmlite.binding as binding

from mlir_lsp.execution import conversions, signals
from mlir_lsp.execution.protocol import RunError
from mlir_lsp.execution.translation.module import CODE_START

#: These instructions flush bf16's subnormal numbers to zero, so results would depend on the CPU.
_INEXACT_FEATURES = ("avx512bf16", "avxneconvert", "amx-bf16", "avx10.1", "avx10.2")
#: Stands in for malloc. A large buffer starts on a cache line, so that vector loads do not straddle two.
_ALLOCATOR = """
declare ptr @malloc(i64)
declare ptr @aligned_alloc(i64, i64)
define ptr @mlir_lsp.malloc(i64 %size) {
  %is_large = icmp sge i64 %size, 4096
  br i1 %is_large, label %large, label %small
large:
  %padded = add i64 %size, 63
  %whole = and i64 %padded, -64
  %aligned = tail call ptr @aligned_alloc(i64 64, i64 %whole)
  ret ptr %aligned
small:
  %plain = tail call ptr @malloc(i64 %size)
  ret ptr %plain
}"""


class Linked(NamedTuple):
    """Machine code that is ready to call."""

    #: The addresses of the function that was asked for, and of the code's start.
    function: int
    start: int
    line_table: bytes


class Compiler:
    def __init__(self) -> None:
        binding.initialize_native_target()
        # Unrolling a longer loop whole gains nothing, and a nest of them takes the back end seconds.
        binding.set_option("mlir-lsp", "-unroll-full-max-count=16")
        # Cold functions stay in the section of the others, which is the one that crash sites are looked up in.
        binding.set_option("mlir-lsp", "-profile-guided-section-prefix=false")
        binding.initialize_native_asmprinter()
        binding.initialize_native_asmparser()
        features = binding.get_host_cpu_features()
        features.update({name: False for name in _INEXACT_FEATURES if name in features})
        target = binding.Target.from_triple(binding.get_process_triple())
        self._machine = target.create_target_machine(
            binding.get_host_cpu_name(), features.flatten(), opt=3, reloc="pic", codemodel="small"
        )
        #: Compiled code lives as long as these do.
        self._kept: list[Any] = []

    def parse(self, text: str) -> Any:
        header = f'target datalayout = "{self._machine.target_data}"\ntarget triple = "{self._machine.triple}"\n'
        try:
            module = binding.parse_assembly(header + text)
            module.verify()
        except RuntimeError as error:
            raise RunError(f"LLVM rejects the program: {' '.join(str(error).split())[:500]}") from None
        return module

    def optimise(self, module: Any) -> Any:
        options = binding.create_pipeline_tuning_options(3)
        options.slp_vectorization = True
        builder = binding.create_pass_builder(self._machine, options)
        builder.getModulePassManager().run(module, builder)
        return module

    def assembly(self, module: Any) -> str:
        return str(self._machine.emit_assembly(module))

    def link(self, module: Any, imports: Mapping[str, int], wanted: str) -> Linked:
        """Compiles and loads a module, which must have debug lines."""
        malloc = next((each for each in module.functions if each.name == "malloc" and each.is_declaration), None)
        # A library that brings its own malloc brings its own free too.
        if imports.get("malloc") != ctypes.cast(ctypes.CDLL(None).malloc, ctypes.c_void_p).value:
            malloc = None
        if malloc:
            malloc.name = "mlir_lsp.malloc"
        code = self._machine.emit_object(module)
        library = binding.JITLibraryBuilder().add_object_img(code).export_symbol(wanted).export_symbol(CODE_START)
        if malloc:
            library.add_object_img(self._machine.emit_object(self.parse(_ALLOCATOR)))
        if routines := conversions.routines_called_by(code):
            library.add_object_img(self._machine.emit_object(self.parse(routines)))
        for name, address in imports.items():
            library.import_symbol(name, address)
        # For the calls that LLVM adds, such as memcpy and sinf. The program's own are all among `imports`.
        library.add_current_process()
        if sys.platform == "linux":
            # Arithmetic on i128 and f128 is in here. LLVM itself needs this library, so it is there without a compiler.
            ctypes.CDLL("libgcc_s.so.1", ctypes.RTLD_GLOBAL)
        linked = self._load(library)
        sections = binding.ObjectFileRef.from_data(code).sections()
        line_table = next((each.data() for each in sections if (each.name() or b"").endswith(b"debug_line")), b"")
        return Linked(int(linked[wanted]), int(linked[CODE_START]), line_table)

    def report_crashes(self, marker: str) -> None:
        """Installs the signal handler that reports a crash in code that this thread calls."""
        if signals.can_report():
            code = self._machine.emit_object(self.parse(signals.handler_text(marker)))
            library = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
            signals.install(int(self._load(library.export_symbol(signals.HANDLER))[signals.HANDLER]))

    def _load(self, library: Any) -> Any:
        engine = binding.create_lljit_compiler(use_jit_link=True)
        try:
            linked = library.link(engine, "program")
        except RuntimeError as error:
            raise RunError(f"the program cannot be linked: {error}") from None
        self._kept += [engine, linked]
        return linked
