"""Advice on an unknown op, type, attribute or dialect: the known ones that may have been meant."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from mlir_lsp.document.advice import Advice, Suggestion, advises, guessing, underlined
from mlir_lsp.document.part import Part
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.problems import Problem, Undefined
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.similarity import closest, either, is_slip
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.old_names import new_names
from mlir_lsp.verify.store import Holder

_DIALECTS_OF = {
    "MLIR's Toy tutorial": "toy",
    "MLIR's own tests": "test",
    "MLIR's standalone example": "standalone",
    "StableHLO": "stablehlo chlo vhlo",
    "XLA": "mhlo lmhlo xla",
    "Shardy": "sdy",
    "TensorFlow": "tf tfl tf_executor tf_device tf_saved_model tf_type tfg",
    "Torch-MLIR": "torch torch_c tm_tensor",
    "ONNX-MLIR": "onnx krnl",
    "IREE": "flow hal stream util vm iree_codegen iree_gpu iree_linalg_ext iree_encoding",
    "Triton": "tt ttg ttng triton_gpu",
    "CIRCT": "hw comb seq sv firrtl llhd calyx handshake moore fsm esi arc",
    "Flang": "fir hlfir cuf",
    "ClangIR": "cir",
    "Polygeist": "polygeist",
    "Enzyme": "enzyme",
    "HEIR": "secret lwe bgv ckks cggi",
    "MLIR-AIE": "aie aiex aievec",
    "CUDA-Q": "quake",
    "xDSL": "riscv stencil snitch",
}
PROJECTS = {dialect: project for project, dialects in _DIALECTS_OF.items() for dialect in dialects.split()}
#: Where an op is looked for when its own dialect lacks it. Searching all would load all.
_EVERYDAY = ("arith", "math", "func", "scf", "cf", "memref", "tensor", "affine", "vector", "linalg")
_MOST_GUESSES = 4
_dotted_name = re.compile(r"([!#]?)([\w$.]+)").match


def underlined_name(problem: Problem, node: Holder, part: Part) -> tuple[str, str] | None:
    """Returns the underlined name in two pieces: its `!` or `#`, if any, and the rest."""
    found = _dotted_name(underlined(problem, node, part))
    return (found[1], found[2]) if found else None


def members(registry: Registry, dialect: str, sigil: str) -> Collection[str]:
    found = registry.dialect(dialect)
    if found is None or not sigil:
        return found.ops if found else ()
    with_hooks = [name[1:] for name in hooks.parser if name.startswith(f"{sigil}{dialect}.")]
    return dict.fromkeys([*(found.types if sigil == "!" else found.attributes), *with_hooks])


@lru_cache(maxsize=256)
def _guesses(registry: Registry, sigil: str, name: str) -> Sequence[str]:
    dialect, dot, short = name.partition(".") if "." in name else ("", "", name)
    own = [member.partition(".")[2] for member in members(registry, dialect, sigil)]
    near = closest(short, own, _MOST_GUESSES)
    elsewhere = [] if sigil else [f"{other}.{short}" for other in _EVERYDAY if registry.op(f"{other}.{short}")]
    if not dot and not elsewhere and not sigil:
        # The dot itself may be what is mistyped.
        dialects = [other for other in _EVERYDAY if name.startswith(other)]
        return closest(name, [op for other in dialects for op in members(registry, other, "")])
    # linalg has an op for tensors under most of the names that others have for numbers.
    if near or len(elsewhere) > 1:
        elsewhere = [other for other in elsewhere if not other.startswith("linalg.")]
    return [*elsewhere, *(f"{sigil}{dialect}.{other}" for other in near)][:_MOST_GUESSES]


@advises("unknown-op", "unknown-type", "unknown-attribute", "unknown-extension")
def _misspelt_member(problem: Problem, node: Holder, part: Part) -> Advice | None:
    written = underlined_name(problem, node, part)
    names = _guesses(part.registry, *written) if written else ()
    if written and written[1] in ("call", "call_indirect"):
        return Advice(f"write '{names[0]}'", (), (Suggestion(names[0], is_safe=True),)) if names else None
    return guessing(names)


@advises("unknown-op")
def _misspelt_bare_op(problem: Problem, node: Holder, part: Part) -> Advice | None:
    """Advises on an op that is both misspelt and written without its dialect, such as `retrun`."""
    region = node.parent.parent if isinstance(node, Operation) and node.parent else None
    if not isinstance(node, Operation) or region is None or "." in node.name:
        return None
    default = region.default_dialect or ""
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys((default, "builtin", "func", *_EVERYDAY)):
        dialect = part.registry.dialect(name) if name else None
        for op in dialect.ops if dialect else ():
            short = op.partition(".")[2]
            # A function's `constant` is not the one that most people mean.
            is_bare = name == default and short != "constant"
            spellings.setdefault(short, []).append(short if is_bare else op)
    guesses = [spelling for short in closest(node.name, spellings) for spelling in spellings[short]]
    guesses = [guess for guess in guesses if "." not in guess] or guesses
    # The ops around it tell which `yield` is meant.
    around = region.parent.definition.dialect if region.parent else ""
    guesses.sort(key=lambda guess: around == "func" or not guess.startswith(f"{around}."))
    return guessing(guesses[:_MOST_GUESSES])


@lru_cache(maxsize=256)
def _in_similar_dialects(registry: Registry, sigil: str, name: str) -> Sequence[str]:
    dialect, _, short = name.partition(".")
    known = registry.dialect_names()
    similar = [*closest(dialect, known), *(other for other in known if len(other) > 3 and dialect.startswith(other))]
    similar += (other for other in known if is_slip(dialect, other))
    names = [f"{other}.{short}" for other in dict.fromkeys(similar)]
    return [sigil + name for name in names if name in members(registry, name.partition(".")[0], sigil)]


@advises("unknown-dialect")
def _whose_dialect(problem: Problem, node: Holder, part: Part) -> Advice:
    dialect = problem.reason_as(Undefined).name
    sigil, name = underlined_name(problem, node, part) or ("", dialect)
    if renamed := [new for new in new_names(name) if new in members(part.registry, new.partition(".")[0], sigil)]:
        names = [sigil + new for new in renamed]
        return Advice(f"this is an old spelling of {either(names)}", (), tuple(map(Suggestion, names)))
    if dialect not in PROJECTS and (guess := guessing(_in_similar_dialects(part.registry, sigil, name))):
        return guess
    origin = f"it comes from {PROJECTS[dialect]}, and is no part of mlir-opt. " if dialect in PROJECTS else ""
    return Advice(
        f"{origin}{'To' if origin else 'to'} have it checked here, keep its .td files in the workspace. "
        "A tool such as mlir-opt must have the dialect registered and loaded; "
        "failing that, it reads only the generic form, with --allow-unregistered-dialect"
    )
