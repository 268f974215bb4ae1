"""Optimises, compiles and links LLVM IR for this machine's CPU. Only the child process imports this."""

import ctypes
from collections.abc import Mapping
from typing import Any

import llvmlite.binding as binding

from mlir_lsp.execution import conversions
from mlir_lsp.execution.protocol import RunError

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


class Compiler:
    def __init__(self) -> None:
        binding.initialize_native_target()
        # Unrolling a longer loop whole gains nothing, and a nest of them takes the back end seconds.
        binding.set_option("mlir-lsp", "-unroll-full-max-count=16")
        binding.initialize_native_asmprinter()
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

    def link(self, module: Any, imports: Mapping[str, int], wanted: str) -> int:
        """The address of the function `wanted`."""
        malloc = next((each for each in module.functions if each.name == "malloc" and each.is_declaration), None)
        # A library that brings its own malloc brings its own free too.
        if imports.get("malloc") != ctypes.cast(ctypes.CDLL(None).malloc, ctypes.c_void_p).value:
            malloc = None
        if malloc:
            malloc.name = "mlir_lsp.malloc"
        code = self._machine.emit_object(module)
        library = binding.JITLibraryBuilder().add_object_img(code).export_symbol(wanted)
        if malloc:
            library.add_object_img(self._machine.emit_object(self.parse(_ALLOCATOR)))
        if any(name.encode() in code for name in conversions.NAMES):
            library.add_object_img(self._machine.emit_object(self.parse(conversions.NARROWING)))
        for name, address in imports.items():
            library.import_symbol(name, address)
        # For the calls that LLVM adds, such as memcpy and sinf. The program's own are all among `imports`.
        library.add_current_process()
        engine = binding.create_lljit_compiler(use_jit_link=True)
        try:
            linked = library.link(engine, "program")
        except RuntimeError as error:
            raise RunError(f"the program cannot be linked: {error}") from None
        self._kept += [engine, linked]
        return int(linked[wanted])
