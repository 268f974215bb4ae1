"""Lowers and runs programs with MLIR's own tools."""

import subprocess

from support import mlir_tool


def tool_output(name, flags, text, env=None):
    done = subprocess.run([mlir_tool(name), *flags], input=text, capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def printed_under_mlir(text, lowering_flags, env=None):
    library = mlir_tool("mlir-runner").parent.parent / "lib" / "libmlir_c_runner_utils.so"
    lowered = tool_output("mlir-opt", lowering_flags, text, env)
    return tool_output("mlir-runner", ["--entry-point-result=void", f"--shared-libs={library}"], lowered, env)
