"""The `mlir-opt` command that does what our passes did, and the list of what it cannot do."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.ir.operation import Operation
from mlir_lsp.pipeline.manager import Step, is_function
from mlir_lsp.pipeline.registry import DEFAULT_TILE_SIZE, LOOP, PASSES
from mlir_lsp.pipeline.shell import LENIENT, Command, Input, piped
from mlir_lsp.pipeline.upstream_gaps import gaps_of

MLIR_OPT = "mlir-opt"
#: MLIR 22 has no such passes.
OURS_ALONE = frozenset(
    (
        *("convert-gpu-to-cpu", "fix-vscale", "inline-alloca-scopes", "raise-scf-to-affine"),
        *("insert-runtime-checks", "insert-size-checks"),
    )
)
OUR_OPTIONS = frozenset(("strict", "rows-innermost", "distinct-arguments", "free-buffers", LOOP.name))
#: The defaults of ours that are not mlir-opt's. The command spells them out.
_OUR_DEFAULTS = {
    "one-shot-bufferize": "allow-return-allocs-from-loops",
    "affine-super-vectorize": "virtual-vector-size",
    "convert-vector-to-scf": "lower-tensors",
}
#: Our ways to say "not given", which mlir-opt cannot read or reads otherwise.
_NOT_GIVEN = (("max-nested", -1), ("unroll-full-threshold", -1), ("tile-size", 0), ("tile-sizes", ()))
#: mlir-opt takes these only when they are nested in a function.
_ON_FUNCTIONS = frozenset(
    (
        *("affine-loop-tile", "affine-loop-unroll", "affine-parallelize", "affine-super-vectorize"),
        *("affine-raise-from-memref", "convert-affine-for-to-gpu", "lower-vector-mask", "lower-vector-multi-reduction"),
    )
)
#: It takes these only when they are not.
_ON_MODULES = frozenset(
    (
        *("convert-tensor-to-linalg", "one-shot-bufferize", "gpu-kernel-outlining", "convert-cf-to-llvm"),
        *("convert-func-to-llvm", "finalize-memref-to-llvm", "convert-math-to-funcs", "convert-math-to-libm"),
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
    "memref-expand": {"memref.reshape"},
    "expand-realloc": {"memref.realloc"},
    "expand-strided-metadata": {"memref.realloc", "memref.extract_strided_metadata"},
    "convert-math-to-funcs": {"math.ipowi"},
    "lower-affine": {*_NEED_LOOPS, "memref.realloc"},
    "convert-scf-to-cf": {*_NEED_LOOPS, "memref.realloc"},
    "convert-complex-to-standard": {"complex"},
    "convert-vector-to-llvm": {"vector"},
    "arith-expand": {"arith.ceildivsi", "arith.ceildivui", "arith.floordivsi"},
    "convert-math-to-libm": {"math.erf", "math.erfc", "math.cbrt", "math.acosh", "math.asinh", "math.atanh"},
}
_ERASE_SCRIPTS = "test-transform-dialect-erase-schedule"
_AFTER_MLIR_OPT = {
    "llvm-ir": [["mlir-translate", "--mlir-to-llvmir"]],
    "asm": [["mlir-translate", "--mlir-to-llvmir"], ["opt", "-O3"], ["llc", "-O3"]],
}


class _Element(NamedTuple):
    """A pass in a pipeline."""

    nesting: tuple[str, ...]
    text: str


class CommandWriter:
    """Follows the passes that run on a module. What mlir-opt needs for each depends on the ops that it meets.

    `tool` is mlir-opt, or a project's own. `flags` are those that it needs beside the pipeline.
    """

    def __init__(self, given: Input, tool: str = MLIR_OPT, flags: Sequence[str] = ()) -> None:
        self._given = given
        self._tool = tool
        self._flags = list(flags)
        self._elements: list[_Element] = []
        self._omitted: list[str] = []
        #: What the step that is running will add to those two, if it succeeds.
        self._pending: tuple[list[_Element], list[str]] = [], []
        self._level: str | None = None
        #: The ops and dialects that have been present since planning began.
        self._met: set[str] = set()

    def start(self, root: Operation) -> None:
        """mlir-opt reads a project's own ops only in generic form."""
        dialects = sorted({op.definition.dialect for op in root.walk()})
        foreign = [dialect for dialect in dialects if not bundled_registry().knows(dialect)]
        if foreign and self._tool == MLIR_OPT and LENIENT not in self._flags:
            self._flags.append(LENIENT)
            self._omitted += [f"the dialect '{name}', which only your project's opt tool has" for name in foreign]

    def start_planning(self, level: str, drops_scripts: bool) -> None:
        self._level = level
        if drops_scripts:
            self._elements.append(_Element((), _ERASE_SCRIPTS))

    def before(self, step: Step, root: Operation) -> None:
        name = step.pass_.name
        if name in OURS_ALONE or PASSES.get(name) is not step.pass_:
            self._pending = [], [f"the pass '{name}'"]
            return
        present = {each for op in root.walk() for each in (op.name, op.definition.dialect)}
        self._met = self._met | present if self._level else present
        names = [*_SPELLED_OUT.get(name, [name])] if self._level else [name]
        if name == "convert-to-llvm":
            names[:0] = [needed for needed, ops in _BEFORE_LLVM.items() if ops & self._met]
        if name == "one-shot-bufferize" and "tensor.concat" in present and self._level not in (None, "affine"):
            # mlir-opt adds up dynamic sizes with affine.apply.
            names.append("lower-affine")
        elements = []
        gaps = list(gaps_of(step, root))
        for each in names:
            options = " ".join(_options(step)) if each == name else ""
            text = f"{each}{{{options}}}" if options else each
            elements += [_Element(nesting, text) for nesting in _nestings(each, step.nesting, root)]
        self._pending = elements, gaps

    def after(self) -> None:
        elements, omitted = self._pending
        # A pass that is spelled out may be the one that was planned next.
        is_repeated = self._level and elements[:1] == self._elements[-1:]
        self._elements += elements[1:] if is_repeated else elements
        self._omitted += omitted

    def command(self) -> Command:
        """For the passes that have run."""
        groups = (
            "".join(f"{op}(" for op in nesting) + ",".join(each.text for each in group) + ")" * len(nesting)
            for nesting, group in groupby(self._elements, key=lambda element: element.nesting)
        )
        run = [self._tool, *self._flags, f"--pass-pipeline=builtin.module({','.join(groups)})"]
        text, omitted = piped(self._given, [run, *_AFTER_MLIR_OPT.get(self._level or "", [])])
        return Command(text, list(dict.fromkeys([*omitted, *self._omitted])))


def _nestings(name: str, nesting: tuple[str, ...], root: Operation) -> list[tuple[str, ...]]:
    """Where mlir-opt must run a pass. Ours run on any op, and reach into nested modules."""
    if name in _ON_MODULES:
        return [tuple(op for op in nesting if op == "builtin.module")]
    if name not in _ON_FUNCTIONS:
        return [nesting]
    paths = (
        tuple(outer.name for outer in reversed([op, *op.ancestors()]))[1:]
        for op in root.walk()
        if is_function(op) and op.regions[0].blocks
    )
    reached = (path for path in paths if all(want in (op, "any") for want, op in zip(nesting, path, strict=False)))
    return list(dict.fromkeys(reached))


def _options(step: Step) -> Iterator[str]:
    options = {name: value for name, value in step.options.items() if (name, value) not in _NOT_GIVEN}
    if name := _OUR_DEFAULTS.get(step.pass_.name):
        options[name] = step.pass_.with_defaults(options)[name]
    if step.pass_.name == "affine-loop-tile" and not {"tile-size", "tile-sizes"} & set(options):
        # mlir-opt would choose sizes to fit a cache.
        options["tile-size"] = DEFAULT_TILE_SIZE
    for name, value in options.items():
        if name not in OUR_OPTIONS:
            text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
            yield f"{name}={text.lower() if isinstance(value, bool) else text}"
