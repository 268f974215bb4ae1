"""The syntax of affine.for, affine.if and affine.parallel."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NoReturn

from mlir_lsp.dialects.affine.operands import (
    Subscripts,
    applied_text,
    expression_texts,
    input_count,
    parse_form,
    parse_inputs,
)
from mlir_lsp.dialects.shared import structured
from mlir_lsp.dialects.shared.accessors import integers
from mlir_lsp.dialects.shared.enums import dialect_enum
from mlir_lsp.ir import dense
from mlir_lsp.ir.affine import AffineExpr, AffineMap, Const, Dim, IntegerSet, Symbol
from mlir_lsp.ir.attributes import ArrayAttr, DenseElementsAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I32, INDEX, TensorType
from mlir_lsp.syntax.cursor import Unreadable, token
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, prints
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_small_number = token(r"[0-9]{1,18}(?![\w.])")
_ONE_SYMBOL = AffineMap(0, 1, (Symbol(0),))
_UNIT_STEP = IntegerAttr(1, INDEX)
#: The keyword that picks among a bound's results, and that of the other side.
_KEYWORDS = {"lower": ("max", "min"), "upper": ("min", "max")}
#: A loop keeps within all its bounds, which is what keeps its iteration space convex.
_WHY = {
    "lower": "the counter must be at least each of the expressions, so it starts at the largest",
    "upper": "the counter must stay below each of the expressions, so it stops at the smallest",
}
_operator = token(r"[+*]|-(?!>)|(?:floordiv|ceildiv|mod)\b")


@lru_cache(maxsize=1024)
def _constant_map(value: int) -> AffineMap:
    return AffineMap(0, 0, (Const(value),))


def _accept_extremum(p: OpParser, side: str) -> bool:
    right, wrong = _KEYWORDS[side]
    if p.peek_keyword() == wrong:
        message = (
            f"{side} loop bound requires '{right}' prefix, not '{wrong}': {_WHY[side]}. "
            f"A '{wrong}' would mean one bound or the other, which affine constraints cannot say; "
            f"if you do mean that, compute it first with 'affine.{wrong}'"
        )
        p.fail(message, code="affine-bound")
    return p.accept_keyword(right)


def _refuse_expression(p: OpParser, side: str, start: int) -> NoReturn:
    example = "affine_map<()[s0] -> (s0 - 1)>()[%n]"
    message = (
        f"a bound is an integer, a value, or a map with its operands; put the expression in a map, as in {example}"
    )
    p.fail(f"expected valid affine map representation for {side} loop bound: {message}", start, code="affine-bound")


def _parse_bound(p: OpParser, side: str) -> tuple[AffineMap, list[Use]]:
    start = p.pos
    if number := p.match(_small_number):
        if p.match(_operator):
            _refuse_expression(p, side, start)
        return _constant_map(int(number[1])), []
    has_keyword = _accept_extremum(p, side)
    if p.at("("):
        _refuse_expression(p, side, start)
    if use := p.optional_operand():
        if p.at(","):
            message = "expected only one loop bound operand; to combine several, apply an affine map to them"
            p.fail(message, code="affine-bound")
        if p.match(_operator):
            _refuse_expression(p, side, start)
        return _ONE_SYMBOL, [use]
    start, bound = p.pos, p.attribute(INDEX)
    end = p.end
    if isinstance(bound, IntegerAttr):
        return _constant_map(bound.value), []
    if not isinstance(bound, AffineMap):
        p.fail("expected valid affine map representation for loop bounds: an integer, a value or a map", start)
    uses = parse_inputs(p, bound)
    if len(bound.results) > 1 and not has_keyword:
        message = f"{side} loop bound affine map with multiple results requires '{_KEYWORDS[side][0]}' prefix"
        p.fail(f"{message}: {_WHY[side]}", start, end, "affine-bound")
    return bound, uses


def _parse_step(p: OpParser) -> IntegerAttr:
    if p.at("%"):
        message = "the step of 'affine.for' is an attribute, fixed at compile time; 'scf.for' takes a value as its step"
        p.fail(f"expected attribute value: {message}", code="affine-bound")
    start, step = p.pos, p.attribute(INDEX)
    if not isinstance(step, IntegerAttr) or step.value < 0:
        p.fail("expected step to be representable as a positive signed integer", start, code="attribute-constraint")
    return step


@parses("affine.for")
def _parse_for(p: OpParser, draft: Draft) -> None:
    attributes, variable = draft.attributes, p.argument(INDEX)
    p.expect("=")
    attributes["lowerBoundMap"], lower = _parse_bound(p, "lower")
    p.expect_keyword("to", "between bounds")
    attributes["upperBoundMap"], upper = _parse_bound(p, "upper")
    attributes["step"] = _parse_step(p) if p.accept_keyword("step") else _UNIT_STEP
    if lower or upper:
        draft.add_operands(lower + upper, INDEX)
    carried, inits = structured.parse_iter_args(p, draft)
    draft.add_operands(inits, draft.result_types)
    draft.set_segments(len(lower), len(upper), len(inits))
    structured.parse_body(p, draft, [variable, *carried])
    p.attr_dict()


def _bound_text(p: Printer, op: Operation, side: str) -> str:
    map_, values = op.attribute(f"{side}BoundMap", AffineMap), op.operand_group(f"{side}BoundOperands")
    if len(map_.results) != 1:
        return f"{_KEYWORDS[side][0]} {applied_text(p, map_, values)}"
    if map_ is _ONE_SYMBOL and len(values) == 1:
        return p.value(values[0])
    if not values and not input_count(map_) and isinstance(map_.results[0], Const):
        return str(map_.results[0].value)
    return applied_text(p, map_, values)


@prints("affine.for")
def _print_for(p: Printer, op: Operation) -> None:
    step = op.attribute("step", IntegerAttr).value
    if step < 0:
        raise Unreadable
    variable = op.body.arguments[0]
    p.write(" ", p.value(variable), p.argument_location(variable))
    p.write(f" = {_bound_text(p, op, 'lower')} to {_bound_text(p, op, 'upper')}")
    p.write(f" step {step}" if step != 1 else "")
    structured.print_iter_args(p, op, op.operand_group("inits"))
    structured.print_body(p, op.regions[0])
    p.attr_dict(op, ("lowerBoundMap", "upperBoundMap", "step"))


@parses("affine.if")
def _parse_if(p: OpParser, draft: Draft) -> None:
    condition = draft.attributes["condition"] = parse_form(p, IntegerSet)
    draft.add_operands(parse_inputs(p, condition), INDEX)
    structured.parse_branches(p, draft)


@prints("affine.if")
def _print_if(p: Printer, op: Operation) -> None:
    p.write(" ", applied_text(p, op.attribute("condition", IntegerSet), op.operands))
    p.write(f" {p.arrow_types(op.result_types)}" if op.results else "")
    structured.print_branches(p, op)
    p.attr_dict(op, ("condition",))


def reduction_kinds(op: Operation) -> list[str]:
    """Returns how an affine.parallel combines each of its results, such as "addf". An invalid kind is empty."""
    names = {value: name for name, value in dialect_enum("arith", "AtomicRMWKind").cases.items()}
    return [names.get(value, "") for value in integers(op, "reductions")]


def _parse_bounds(p: OpParser, draft: Draft, side: str) -> None:
    """`(bound, ...)`, where each is an expression, or `max(expression, ...)`."""
    dims: dict[str, tuple[int, Use]] = {}
    symbols: dict[str, tuple[int, Use]] = {}

    def bound() -> list[AffineExpr]:
        reader = Subscripts(p)
        results = p.delimited("()", reader.expression) if _accept_extremum(p, side) else [reader.expression()]
        shared_dims = [Dim(dims.setdefault(use.name, (len(dims), use))[0]) for use in reader.dims]
        shared_symbols = [Symbol(symbols.setdefault(use.name, (len(symbols), use))[0]) for use in reader.symbols]
        return [result.substitute(shared_dims, shared_symbols) for result in results]

    groups = p.delimited("()", bound)
    results = tuple(result for group in groups for result in group)
    draft.attributes[f"{side}BoundsMap"] = AffineMap(len(dims), len(symbols), results)
    draft.attributes[f"{side}BoundsGroups"] = dense.from_stored(TensorType(I32, (len(groups),)), [*map(len, groups)])
    draft.add_operands([use for _, use in (*dims.values(), *symbols.values())], INDEX)


def _parse_constant_step(p: OpParser) -> IntegerAttr:
    start, step = p.pos, Subscripts(p).expression()
    return IntegerAttr(step.value) if isinstance(step, Const) else p.fail("steps must be constant integers", start)


def _parse_reduction(p: OpParser) -> IntegerAttr:
    start, name, kinds = p.pos, p.string(), dialect_enum("arith", "AtomicRMWKind").cases
    if name not in kinds:
        p.fail(f'invalid reduction value: "{name}" is none of {", ".join(kinds)}', start, code="attribute-constraint")
    return IntegerAttr(kinds[name])


@parses("affine.parallel")
def _parse_parallel(p: OpParser, draft: Draft) -> None:
    variables = p.delimited("()", lambda: p.argument(INDEX))
    p.expect("=")
    _parse_bounds(p, draft, "lower")
    p.expect_keyword("to")
    _parse_bounds(p, draft, "upper")
    steps = [IntegerAttr(1)] * len(variables)
    if p.accept_keyword("step"):
        steps = p.delimited("()", lambda: _parse_constant_step(p))
    reductions = []
    if p.accept_keyword("reduce"):
        reductions = p.enclosed("()", lambda: p.separated(lambda: _parse_reduction(p)))
    draft.attributes.update(steps=ArrayAttr(tuple(steps)), reductions=ArrayAttr(tuple(reductions)))
    draft.result_types += p.optional_arrow_types()
    structured.parse_body(p, draft, variables)
    p.attr_dict()


def _bounds_text(p: Printer, op: Operation, side: str, values: Sequence[Value]) -> str:
    texts, bounds = iter(expression_texts(p, op.attribute(f"{side}BoundsMap", AffineMap), values)), []
    for size in dense.elements(op.attribute(f"{side}BoundsGroups", DenseElementsAttr)):
        group = ", ".join([next(texts) for _ in range(size)])
        bounds.append(group if size == 1 else f"{_KEYWORDS[side][0]}({group})")
    return f"({', '.join(bounds)})"


@prints("affine.parallel")
def _print_parallel(p: Printer, op: Operation) -> None:
    if any(argument.type is not INDEX for argument in op.body.arguments):
        raise Unreadable
    split = input_count(op.attribute("lowerBoundsMap", AffineMap))
    p.write(f" ({p.values(op.body.arguments)}) = ", _bounds_text(p, op, "lower", op.operands[:split]))
    p.write(" to ", _bounds_text(p, op, "upper", op.operands[split:]))
    if set(steps := integers(op, "steps")) - {1}:
        p.write(f" step ({', '.join(map(str, steps))})")
    if op.results:
        kinds = ", ".join(map(p.string, reduction_kinds(op)))
        p.write(f" reduce ({kinds}) -> ({p.types(op.result_types)})")
    structured.print_body(p, op.regions[0])
    p.attr_dict(op, op.definition.attributes)
