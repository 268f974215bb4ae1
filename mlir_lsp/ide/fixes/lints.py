"""Fixes for what the lints find."""

from collections.abc import Iterator

from mlir_lsp.analysis.lints.uninitialised import Accumulation
from mlir_lsp.ide.fixes.base import Fix, Site, fixes
from mlir_lsp.ide.rewriting.edits import removal
from mlir_lsp.ir.problems import At
from mlir_lsp.ir.types import ComplexType, FloatType, IntegerType, TensorType, Type
from mlir_lsp.source.diagnostics import TextEdit

_INFINITIES = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F80_0000, "f64": 0x7FF0_0000_0000_0000}


def _neutral(combiner: str, type_: Type) -> tuple[str, str] | None:
    """A name and the defining op of the value that `combiner` leaves others unchanged by; zero for one unknown."""
    kind = combiner.partition(".")[2]
    if isinstance(type_, ComplexType):
        name, real = ("one", "1.0") if kind == "mul" else ("zero", "0.0")
        return name, f"complex.constant [{real} : {type_.element}, 0.0 : {type_.element}] : {type_}"
    if isinstance(type_, FloatType):
        name, number = ("one", "1.0") if kind == "mulf" else ("zero", "0.0")
        if kind.startswith(("max", "min")):
            if str(type_) not in _INFINITIES:
                return None
            name, sign = ("lowest", 1 << type_.width - 1) if kind.startswith("max") else ("highest", 0)
            number = f"0x{_INFINITIES[str(type_)] | sign:X}"
        return name, f"arith.constant {number} : {type_}"
    half = 1 << max(0, (type_.width if isinstance(type_, IntegerType) else 64) - 1)
    neutrals = {"muli": ("one", 1), "andi": ("ones", -1), "minui": ("highest", -1)}
    name, value = {**neutrals, "maxsi": ("lowest", -half), "minsi": ("highest", half - 1)}.get(kind, ("zero", 0))
    return name, f"arith.constant {value} : {type_}"


@fixes("uninitialised-accumulator")
def _fill(site: Site) -> Iterator[Fix]:
    found = site.problem.reason_as(Accumulation)
    empty = found.user.operands[found.position]
    if not isinstance(empty.type, TensorType) or not (neutral := _neutral(found.combiner, empty.type.element)):
        return
    scalar, filled = site.fresh_name(neutral[0]), site.fresh_name("filled")
    fill = f"linalg.fill ins({scalar} : {empty.type.element}) outs({empty.name} : {empty.type}) -> {empty.type}"
    use = site.locate(At("operand", found.position, found.user))
    edits = [site.insert_before(found.user, f"{scalar} = {neutral[1]}", f"{filled} = {fill}"), TextEdit(use, filled)]
    yield Fix(f"Initialise {empty.name} with linalg.fill", edits)


@fixes("unused-result", "empty-loop")
def _remove(site: Site) -> Iterator[Fix]:
    if not any(result.users for result in site.op.results):
        edit = removal(site.document.buffer, site.places.span(site.op))
        yield Fix(f"Remove this '{site.op.name}'", [edit], needs_trial=False, removes_op=True)
