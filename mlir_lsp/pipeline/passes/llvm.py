"""The passes that lower to the llvm dialect."""

from collections.abc import Iterator
from typing import Literal

from mlir_lsp.dialects.shared.enums import enum_attribute, flags_of
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, MemRefType, element_or_self
from mlir_lsp.pipeline.base import Option, Pass, Stage, Upstream
from mlir_lsp.rewrite.rewriter import Rewriter

_MATH_LEFT_UPSTREAM = ("math.isinf", "math.isnormal")
_NEED_LOOPS = {"vector.print", "vector.transfer_read", "vector.transfer_write"}
_NEED_LIBM = {"math.erf", "math.erfc", "math.cbrt", "math.acosh", "math.asinh", "math.atanh"}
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
    # The next pass would also take ops that have an intrinsic, and call any function of the user's with libm's name.
    "convert-math-to-llvm": _NEED_LIBM,
    "convert-math-to-libm": _NEED_LIBM,
}


class ConvertComplexToStandard(Pass):
    name = "convert-complex-to-standard"
    summary = "Lower complex arithmetic to arith and math ops on the two parts"
    applies_to = ("complex",)
    dependent_dialects = ("arith", "math")
    implementation = "mlir_lsp.conversions.complex_to_standard.convert_complex_to_standard"


def _form_that_upstream_leaves(op: Operation) -> str | None:
    """Describes the op, if mlir-opt lowers only other forms of it."""
    elements = {element_or_self(type_) for type_ in (*op.operand_types, *op.result_types)}
    floats = [element for element in elements if isinstance(element, FloatType)]
    if op.name == "memref.generic_atomic_rmw" and floats:
        return "on floats"
    if op.definition.dialect == "arith" and op.name != "arith.constant" and any(each.width < 16 for each in floats):
        return "on floats of fewer than 16 bits"
    if op.name == "vector.contract" and (len(elements) > 1 or set(flags_of(op, "kind")) - {"add"}):
        return "with mixed types, or of another kind than 'add'"
    if op.name in ("vector.gather", "vector.scatter") and isinstance(base := op.operands[0].type, MemRefType):
        layout = strides_and_offset(base)
        return "on a memref whose last stride may not be 1" if layout and layout[0][-1] != 1 else None
    return None


class _LlvmConversion(Pass):
    dependent_dialects: tuple[str, ...] = ("arith", "llvm", "math", "memref")
    scope = "module"
    #: The one dialect that it converts, or None for all.
    dialect: str | None = None

    strict = Option(False, "Fail, with the reason, at an op that is known but cannot be converted", upstream="never")

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        from mlir_lsp.conversions.to_llvm.driver import convert_to_llvm

        return convert_to_llvm(rewriter, root, self.dialect, self.strict)

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        yield from super().upstream_gaps(root)
        for op in root.walk():
            if self.dialect in (None, op.definition.dialect) and (form := _form_that_upstream_leaves(op)):
                yield f"the lowering of '{op.name}' {form}"
            for type_ in (*op.operand_types, *op.result_types) if self.dialect in (None, "memref") else ():
                if isinstance(type_, MemRefType) and not isinstance(type_.space, IntegerAttr | None):
                    yield f"the lowering of memrefs in the memory space {type_.space}"


class ConvertDialectToLlvm(_LlvmConversion):
    """One dialect's part of convert-to-llvm. The editor offers only the whole."""

    def __init__(self, dialect: str, anchor: Literal["any", "module"] = "any", leaves: tuple[str, ...] = ()) -> None:
        self.name = "finalize-memref-to-llvm" if dialect == "memref" else f"convert-{dialect}-to-llvm"
        self.summary = f"Lower {dialect} ops to the llvm dialect"
        self.dialect = dialect
        self.upstream = Upstream(anchor, leaves=leaves)


class ConvertVectorToLlvm(_LlvmConversion):
    name = "convert-vector-to-llvm"
    summary = "Lower vector ops to the llvm dialect"
    applies_to = ("vector",)
    dependent_dialects = ("arith", "llvm", "memref")
    dialect = "vector"
    upstream = Upstream(leaves=("vector.scan",))

    reassociate_fp_reductions = Option(False, "Let floats be reduced in any order")

    def run(self, rewriter: Rewriter, root: Operation) -> object:
        for op in root.walk() if self.reassociate_fp_reductions else ():
            if op.name == "vector.reduction":
                flags = enum_attribute(op.definition, "fastmath", [*flags_of(op, "fastmath"), "reassoc"])
                rewriter.set_attributes(op, {"fastmath": flags})
        return super().run(rewriter, root)


class ConvertToLlvm(_LlvmConversion):
    name = "convert-to-llvm"
    summary = "Lower functions, arithmetic, branches, memrefs and vectors to the llvm dialect"
    applies_to = ("arith", "cf", "func", "index", "math", "memref", "ub", "vector", "complex", "gpu.printf")
    stages = (Stage(170, "llvm", options={"strict": True}),)
    upstream = Upstream(
        after=("reconcile-unrealized-casts",),
        leaves=(
            *("arith.scaling_extf", "arith.scaling_truncf", "complex.bitcast", "memref.dma_start", "vector.scan"),
            *_MATH_LEFT_UPSTREAM,
        ),
    )

    def upstream_passes(self, level: str | None, met: set[str]) -> list[str]:
        return [name for name, ops in _BEFORE_LLVM.items() if ops & met] + super().upstream_passes(level, met)


PASSES = (
    ConvertComplexToStandard(),
    ConvertDialectToLlvm("arith"),
    ConvertDialectToLlvm("cf", "module"),
    ConvertDialectToLlvm("complex"),
    ConvertDialectToLlvm("func", "module"),
    ConvertDialectToLlvm("index"),
    ConvertDialectToLlvm("math", leaves=_MATH_LEFT_UPSTREAM),
    ConvertDialectToLlvm("ub"),
    ConvertDialectToLlvm("memref", "module"),
    ConvertVectorToLlvm(),
    ConvertToLlvm(),
)
