"""Lowers and runs programs with MLIR's own tools."""

from support import mlir_tool, tool_output


def printed_by_runner(lowered, env=None):
    folder = mlir_tool("mlir-runner").parent.parent / "lib"
    libraries = f"{folder}/libmlir_runner_utils.so,{folder}/libmlir_c_runner_utils.so"
    return tool_output("mlir-runner", ["--entry-point-result=void", f"--shared-libs={libraries}"], lowered, env)


def printed_under_mlir(text, lowering_flags, env=None):
    return printed_by_runner(tool_output("mlir-opt", lowering_flags, text, env), env)
