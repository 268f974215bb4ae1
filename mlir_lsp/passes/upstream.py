"""The `mlir-opt` command that does what a list of our passes does."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mlir_lsp.passes.manager import Step
from mlir_lsp.passes.registry import LOOP, PASSES

#: MLIR 22 has no such passes.
OURS_ALONE = frozenset(
    (
        *("convert-gpu-to-cpu", "fix-vscale", "inline-alloca-scopes", "raise-scf-to-affine"),
        *("insert-runtime-checks", "insert-size-checks"),
    )
)
OUR_OPTIONS = frozenset(("strict", "rows-innermost", "distinct-arguments", "free-buffers", LOOP.name))
#: mlir-opt takes these only when they are nested in a function.
_ON_FUNCTIONS = frozenset(
    (
        *("affine-loop-tile", "affine-loop-unroll", "affine-parallelize", "affine-super-vectorize"),
        *("affine-raise-from-memref", "convert-affine-for-to-gpu", "lower-vector-mask", "lower-vector-multi-reduction"),
    )
)
#: What mlir-opt needs, in this order, to get as far as one of ours does when it lowers to a level.
_SPELLED_OUT = {
    "one-shot-bufferize": ("convert-tensor-to-linalg", "one-shot-bufferize"),
    "convert-linalg-to-loops": ("convert-linalg-to-loops", "lower-affine"),
    "lower-vector-mask": ("lower-vector-mask", "lower-vector-multi-reduction"),
    "convert-vector-to-scf": ("convert-vector-to-scf", "lower-affine"),
    "expand-strided-metadata": ("expand-strided-metadata", "lower-affine"),
    "convert-to-llvm": ("convert-to-llvm", "reconcile-unrealized-casts"),
}
_NEED_LOOPS = {"vector.print", "vector.transfer_read", "vector.transfer_write"}
#: In order, the passes for ops that our convert-to-llvm takes and mlir-opt's leaves, by name or dialect.
_BEFORE_LLVM = {
    "lower-vector-multi-reduction": {"vector.multi_reduction"},
    "convert-vector-to-scf": _NEED_LOOPS,
    "expand-realloc": {"memref.realloc"},
    "expand-strided-metadata": {"memref.realloc"},
    "convert-math-to-funcs": {"math.ipowi"},
    "lower-affine": {*_NEED_LOOPS, "memref.realloc"},
    "convert-scf-to-cf": {*_NEED_LOOPS, "memref.realloc"},
    "convert-complex-to-standard": {"complex"},
    "convert-vector-to-llvm": {"vector"},
    "arith-expand": {"arith.ceildivsi", "arith.ceildivui", "arith.floordivsi"},
    "convert-math-to-libm": {"math.erf", "math.erfc", "math.cbrt", "math.acosh", "math.asinh", "math.atanh"},
}


class Command(NamedTuple):
    text: str
    #: The passes and options that it leaves out, because mlir-opt lacks them.
    omitted: list[str]


def preparation_for_llvm(op_names: set[str]) -> list[str]:
    present = op_names | {name.partition(".")[0] for name in op_names}
    return [name for name, ops in _BEFORE_LLVM.items() if ops & present]


def upstream_command(steps: Sequence[Step], file: str, preparation: Sequence[str] | None = None) -> Command:
    """A user's own list is taken word for word. A planned one comes with its `preparation_for_llvm`."""
    omitted: list[str] = []
    elements: list[tuple[tuple[str, ...], str]] = []
    for step in steps:
        name = step.pass_.name
        if name in OURS_ALONE or PASSES.get(name) is not step.pass_:
            omitted.append(name)
            continue
        if step.options.get(LOOP.name):
            omitted.append(f"{name}{{{LOOP.name}}}")
        names: Sequence[str] = [name]
        if preparation is not None:
            names = [*(preparation if name == "convert-to-llvm" else ()), *_SPELLED_OUT.get(name, names)]
            if name == "one-shot-bufferize":
                # We always allow this, and mlir-opt only on request.
                step = step._replace(options={**step.options, "allow-return-allocs-from-loops": True})
        for each in names:
            is_nested = each not in _ON_FUNCTIONS or step.nesting[-1:] not in ((), ("builtin.module",))
            options = " ".join(_options(step)) if each == name else ""
            nesting = step.nesting if is_nested else (*step.nesting, "func.func")
            elements.append((nesting, f"{each}{{{options}}}" if options else each))
    # The same pass twice in a row comes of spelling out, and is of no use.
    elements = [element for element, _ in groupby(elements)] if preparation is not None else elements
    groups = (
        "".join(f"{op}(" for op in nesting) + ",".join(text for _, text in group) + ")" * len(nesting)
        for nesting, group in groupby(elements, key=lambda element: element[0])
    )
    pipeline = shlex.quote(f"builtin.module({','.join(groups)})")
    path = f"./{file}" if file.startswith("-") and file != "-" else file
    return Command(f"mlir-opt {shlex.quote(path)} --pass-pipeline={pipeline}", list(dict.fromkeys(omitted)))


def _options(step: Step) -> Iterator[str]:
    for name, value in step.options.items():
        # mlir-opt has no way to write "no limit", which is its default too.
        if (
            name not in OUR_OPTIONS
            and (name, value) != ("max-nested", -1)
            and (name, value) != ("unroll-full-threshold", -1)
        ):
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            yield f"{name}={text.lower() if isinstance(value, bool) else text}"
