"""Every pass. To add one, write its module and give it a line in the table below.

The module defines `run(root, rewriter, options)`, which rewrites `root` and all within it: a module, a function or, if
the pass's scope is "op", any one op. With `has_check`, it also defines `check(root, options)`, which changes nothing
and raises the PassError or Refusal that `run` would. The editor calls it on a document's own IR, which has no origins.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from mlir_lsp.ir.operation import Operation
    from mlir_lsp.passes.rewriter import Rewriter

Options = Mapping[str, Any]


class Option(NamedTuple):
    name: str
    #: Its type is the option's. A tuple is a list of integers.
    default: bool | int | str | tuple[int, ...]
    summary: str


@dataclass(frozen=True)
class Pass:
    #: As in MLIR.
    name: str
    #: In this package. It is imported when the pass first runs.
    module: str
    summary: str
    #: The ops that it rewrites, by name or as a whole dialect.
    applies_to: tuple[str, ...]
    #: Those whose ops it may build although the input has none.
    dependent_dialects: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    #: The least that it can run on. A pass of scope "function" is run on each function of what it is given.
    scope: Literal["op", "function", "module"] = "op"
    has_check: bool = False

    def applies(self, op: "Operation") -> bool:
        return op.name in self.applies_to or op.definition.dialect in self.applies_to

    def with_defaults(self, options: Options) -> Options:
        return {**{option.name: option.default for option in self.options}, **options}

    def run(self, root: "Operation", rewriter: "Rewriter", options: Options) -> None:
        import_module(f"{__package__}.{self.module}").run(root, rewriter, self.with_defaults(options))

    def check(self, root: "Operation", options: Options) -> None:
        if self.has_check:
            import_module(f"{__package__}.{self.module}").check(root, self.with_defaults(options))


_TABLE = (
    Pass(
        "lower-affine",
        "lower_affine",
        "Lower affine ops to scf, memref and arith",
        applies_to=("affine",),
        dependent_dialects=("arith", "memref", "scf", "vector"),
        has_check=True,
    ),
    Pass(
        "convert-scf-to-cf",
        "scf_to_cf",
        "Lower structured control flow to blocks and branches",
        applies_to=("scf",),
        dependent_dialects=("arith", "cf"),
        has_check=True,
    ),
    Pass(
        "expand-strided-metadata",
        "strided_metadata",
        "Spell out the offsets, sizes and strides of memref views",
        applies_to=("memref.subview", "memref.expand_shape", "memref.collapse_shape"),
        dependent_dialects=("arith", "memref"),
    ),
    Pass(
        "inline-alloca-scopes",
        "alloca_scopes",
        "Replace each memref.alloca_scope with its body, between saving and restoring the stack",
        applies_to=("memref.alloca_scope",),
        dependent_dialects=("llvm",),
    ),
    Pass(
        "insert-runtime-checks",
        "runtime_checks",
        "Stop at out-of-bounds accesses, divisions by zero and failed assertions, when run by mlir-lsp",
        applies_to=(),
        dependent_dialects=("arith", "func", "llvm", "memref"),
        scope="module",
    ),
    Pass(
        "convert-to-llvm",
        "to_llvm.driver",
        "Lower functions, arithmetic, branches and memrefs to the llvm dialect",
        applies_to=("arith", "cf", "func", "index", "math", "memref", "ub", "vector.print"),
        dependent_dialects=("llvm",),
        options=(Option("strict", False, "Fail, with the reason, at an op that is known but cannot be converted"),),
        scope="module",
    ),
    Pass(
        "reconcile-unrealized-casts",
        "reconcile_casts",
        "Remove the casts that undo one another",
        applies_to=("builtin.unrealized_conversion_cast",),
        scope="module",
    ),
)

PASSES = {pass_.name: pass_ for pass_ in _TABLE}
