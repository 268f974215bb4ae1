"""The transform ops and directives that MLIR parses in C++."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.index_lists import parse_index_list, print_index_list
from mlir_lsp.ir.attributes import (
    DYNAMIC,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DialectAttr,
    DictionaryAttr,
    IntegerAttr,
    SymbolRefAttr,
)
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I64, INDEX, FunctionType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_NO_INTEGERS = DenseArrayAttr(I64, ())
_PARAM_OPERAND = "transform.param_operand"

functions.add_syntax("transform.named_sequence")


@parses("transform.structured.split")
def _parse_split(p: OpParser, draft: Draft) -> None:
    target = p.operand()
    p.expect_keyword("after")
    sizes = p.optional_operand()
    draft.attributes["static_chunk_sizes"] = IntegerAttr(DYNAMIC if sizes else p.integer64())
    p.attr_dict()
    draft.add_operand(target, p.colon_type())
    draft.result_types.append(draft.operand_types[0])
    if sizes:
        p.expect(",", "and the type of the sizes")
        draft.add_operand(sizes, p.type())


@prints("transform.structured.split")
def _print_split(p: Printer, op: Operation) -> None:
    target, *sizes = op.operands
    if target.type is not op.result.type:
        raise Unreadable
    p.write(
        " ", p.value(target), " after ", p.values(sizes) or str(op.attribute("static_chunk_sizes", IntegerAttr).value)
    )
    p.attr_dict(op, ("static_chunk_sizes",))
    p.write(" : ", p.types(op.operand_types))


@parses_directive("transform.SequenceOpOperands")
def _parse_sequence_operands(p: OpParser) -> tuple[Use | None, Type | None, list[Use], list[Type]]:
    root = p.optional_operand()
    if root is None:
        return None, None, [], []
    extras = p.operands() if p.accept(",") else []
    p.expect(":", "and a type")
    p.accept("(")
    root_type, types = p.type(), []
    if extras:
        p.expect(",", "and the other operands' types")
        types = p.type_list()
    if len(types) != len(extras):
        p.fail_op("expected types to be provided for all operands", "arity")
    p.accept(")")
    return root, root_type, extras, types


@prints_directive("transform.SequenceOpOperands")
def _print_sequence_operands(p: Printer, op: Operation, *_: object) -> None:
    if op.operands:
        types = p.types(op.operand_types)
        p.write(p.values(op.operands), " : ", f"({types})" if len(op.operands) > 1 else types)


@parses_directive("transform.SemiFunctionType")
def _parse_semi_function(p: OpParser, result_is_optional: str = "true") -> tuple[Type, Type | list[Type] | None]:
    """`type`, or `(type) -> results`"""
    is_variadic = p.draft.definition.results[0].arity == "variadic"
    if not p.at("(") and result_is_optional == "true":
        return p.type(), None
    argument = p.enclosed("()", p.type)
    p.expect("->")
    if not is_variadic:
        return argument, p.type()
    return argument, p.enclosed("()", p.type_list) if p.at("(") else [p.type()]


@prints_directive("transform.SemiFunctionType")
def _print_semi_function(p: Printer, op: Operation, argument: Type, *_: object) -> None:
    p.write(p.functional_type([argument], op.result_types) if op.results else p.type(argument))


@parses_directive("transform.MultitileSizesTypes", "transform.ContinuousTileSizeTypes")
def _parse_shared_result_type(p: OpParser) -> tuple[Type, ...]:
    start, signature = p.pos, p.type()
    if not isinstance(signature, FunctionType) or (len(signature.inputs), len(signature.results)) != (1, 1):
        p.fail("expects a trailing functional type with one argument and one result", start)
    return signature.inputs + signature.results * len(p.draft.definition.results)


@prints_directive("transform.MultitileSizesTypes", "transform.ContinuousTileSizeTypes")
def _print_shared_result_type(p: Printer, op: Operation, target: Type, *results: Type) -> None:
    p.write(p.functional_type([target], results[:1]))


@parses_directive("transform.TransformMatchDims")
def _parse_positions(p: OpParser) -> tuple[DenseArrayAttr, Attribute | None, Attribute | None]:
    """`all`, `0, 1` or `except(0, 1)`"""
    if p.accept_keyword("all"):
        return _NO_INTEGERS, None, UNIT
    is_inverted = p.accept_keyword("except")
    positions = p.delimited("()", p.integer64) if is_inverted else p.separated(p.integer64)
    return DenseArrayAttr(I64, tuple(positions)), UNIT if is_inverted else None, None


@prints_directive("transform.TransformMatchDims")
def _print_positions(
    p: Printer, op: Operation, positions: DenseArrayAttr, is_inverted: Attribute | None, is_all: Attribute | None
) -> None:
    listed = ", ".join(map(str, positions.values))
    p.write("all" if is_all else f"except({listed})" if is_inverted else listed)


@parses_directive("transform.ForeachMatchSymbols")
def _parse_pairs(p: OpParser) -> tuple[ArrayAttr, ArrayAttr]:
    def pair() -> tuple[SymbolRefAttr, SymbolRefAttr]:
        matcher = p.symbol_name()
        p.expect("->", "and an action")
        return SymbolRefAttr((matcher,)), SymbolRefAttr((p.symbol_name(),))

    matchers, actions = zip(*p.separated(pair), strict=True)
    return ArrayAttr(matchers), ArrayAttr(actions)


@prints_directive("transform.ForeachMatchSymbols")
def _print_pairs(p: Printer, op: Operation, matchers: ArrayAttr, actions: ArrayAttr) -> None:
    if any(isinstance(name, SymbolRefAttr) and len(name.path) > 1 for name in matchers.items + actions.items):
        raise Unreadable
    pairs = zip(matchers.items, actions.items, strict=True)
    p.write(", ".join(f"{p.attribute(matcher)} -> {p.attribute(action)}" for matcher, action in pairs))


def option_index(option: Attribute) -> int | None:
    """Which of the op's parameters stands in a pass's options here."""
    index = option.get("index") if isinstance(option, DialectAttr) and option.name == _PARAM_OPERAND else None
    return index.value if isinstance(index, IntegerAttr) else None


@parses_directive("transform.ApplyRegisteredPassOptions")
def _parse_options(p: OpParser) -> tuple[DictionaryAttr, list[Use]]:
    options: dict[str, Attribute] = {}
    uses: list[Use] = []

    def value(_: object = None) -> Attribute:
        if p.accept("["):
            items = p.separated(lambda: p.nested(value))
            p.expect("]")
            return ArrayAttr(tuple(items))
        if use := p.optional_operand():
            uses.append(use)
            return DialectAttr(_PARAM_OPERAND, (("index", IntegerAttr(len(uses) - 1)),))
        start, found = p.pos, p.attribute()
        if option_index(found) is not None:
            p.fail("the param_operand attribute is a marker reserved for the generic form: write the value", start)
        return found

    def entry() -> None:
        start = p.pos
        key = p.optional_keyword() or p.optional_string()
        if not key:
            p.fail("expected key to either be an identifier or a string", start)
        if key in options:
            p.fail(f"duplicate keys found in options dictionary: '{key}'", start)
        p.expect("=", "after key in key-value pair")
        options[key] = value()

    p.delimited("{}", entry)
    return DictionaryAttr.of(options), uses


@prints_directive("transform.ApplyRegisteredPassOptions")
def _print_options(p: Printer, op: Operation, options: DictionaryAttr | None, values: Sequence[Value]) -> None:
    order: list[int] = []

    def text(option: Attribute) -> str:
        if (index := option_index(option)) is not None:
            order.append(index)
            return p.value(values[index])
        if isinstance(option, ArrayAttr) and not option.items:
            raise Unreadable
        return f"[{', '.join(map(text, option.items))}]" if isinstance(option, ArrayAttr) else p.attribute(option)

    # Operands are numbered as they are read, so the entries go in the order of theirs.
    entries = sorted(options.entries if options else (), key=lambda entry: option_indices(entry[1]))
    written = ", ".join(f"{p.string(key)} = {text(option)}" for key, option in entries)
    if order != sorted(order):
        raise Unreadable
    p.write("{", written, "}")


def option_indices(option: Attribute) -> list[int]:
    if isinstance(option, ArrayAttr):
        return [index for item in option.items for index in option_indices(item)]
    return [] if (found := option_index(option)) is None else [found]


@parses_directive("transform.PackedOrDynamicIndexList")
def _parse_packed(p: OpParser) -> tuple[Use | None, list[Use], DenseArrayAttr]:
    if not p.accept("*"):
        return None, *parse_index_list(p)
    return p.enclosed("()", p.operand), [], _NO_INTEGERS


@prints_directive("transform.PackedOrDynamicIndexList")
def _print_packed(
    p: Printer, op: Operation, packed: Value | None, values: Sequence[Value], static: DenseArrayAttr | None
) -> None:
    if packed:
        p.write("*(", p.value(packed), ")")
    else:
        print_index_list(p, values, static or _NO_INTEGERS)


@parses_directive("transform.AlternativesOpSelectedRegion")
def _parse_selection(p: OpParser) -> tuple[IntegerAttr | None, Use | None]:
    use = p.optional_operand()
    return None if use else IntegerAttr(p.integer64(), INDEX), use


@prints_directive("transform.AlternativesOpSelectedRegion")
def _print_selection(p: Printer, op: Operation, index: IntegerAttr | None, value: Value | None) -> None:
    if index and (value or index.type is not INDEX):
        raise Unreadable
    p.write(str(index.value) if index else p.value(value) if value else "")
