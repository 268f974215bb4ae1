"""What a project's own `opt` tool adds. What reads the tool's output is imported on first use."""

from mlir_lsp.server.features.opt_tool import actions, bytecode, opinion
from mlir_lsp.server.features.opt_tool.lenses import run_lenses
from mlir_lsp.server.features.opt_tool.steps import lower, needs_tool, reply_with_passes, typed_name

__all__ = ["actions", "bytecode", "lower", "needs_tool", "opinion", "reply_with_passes", "run_lenses", "typed_name"]
