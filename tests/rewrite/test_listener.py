"""Every change that a pass makes goes through the rewriter, so its listener hears of it."""

import ast
from contextlib import suppress
from pathlib import Path

import pytest
from support import analysed, errors, module_of, steps_named

import mlir_lsp
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline import planning
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.rewrite.context import Listener
from mlir_lsp.rewrite.errors import PassError

TESTS = Path(__file__).parents[1]
FILES = sorted([*TESTS.glob("*/filecheck/*.mlir"), *TESTS.glob("execution/programs/*.mlir")])
UNPLANNED = ("canonicalize", "cse", "affine-loop-tile", "affine-super-vectorize", "gpu-kernel-outlining")


def state_of(op):
    blocks = [[(block, block.argument_types) for block in region.blocks] for region in op.regions]
    return dict(op.attributes), list(op.operands), op.result_types, list(op.successors), blocks


class Witness(Listener):
    def __init__(self):
        self.heard = set()
        self.covered = set()
        self.states = {}

    def modified(self, op):
        self.heard.add(op)

    def inserted(self, op):
        self.covered.update(op.walk())

    erased = inserted

    def before(self, step, root):
        self.__init__()
        self.states = {op: state_of(op) for op in root.walk()}

    def after(self, step, module):
        now = {op: state_of(op) for op in module.op.walk()}
        changed = [op for op in now.keys() & self.states if now[op] != self.states[op] and op not in self.heard]
        assert [*changed, *(now.keys() ^ self.states.keys()) - self.covered] == [], step.pass_.name


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_listener_hears_of_every_change(path):
    for text in path.read_text().split("// -----"):
        if not errors(analysed(text)):
            witness = Witness()
            manager = PassManager(module_of(text), bundled_registry(), witness.after, witness.before)
            manager.listeners.append(witness)
            for step in steps_named(*UNPLANNED):
                with suppress(PassError):
                    manager.run([step])
            with suppress(PassError):
                list(planning.lower(manager, "llvm", checks=True))


def test_no_pass_assigns_to_a_part_of_the_ir():
    parts = {"attributes", "operands", "regions", "successors", "arguments", "ops", "blocks", "parent", "type", "users"}
    package = Path(mlir_lsp.__file__).parent
    found = []
    for path in (
        path for folder in ("transforms", "conversions", "pipeline") for path in package.glob(f"{folder}/**/*.py")
    ):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                target = node.value if isinstance(node, ast.Subscript) else node
                if getattr(target, "attr", None) in parts and getattr(target.value, "id", None) != "self":
                    found.append(f"{path.name}:{node.lineno}")
    assert found == []
