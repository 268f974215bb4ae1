"""The gpu ops, and the parts of ops, whose syntax is not declarative."""

from collections.abc import Sequence

from mlir_lsp.dialects.gpu import layout
from mlir_lsp.dialects.gpu.literals import ASYNC_TOKEN
from mlir_lsp.dialects.shared import functions, structured
from mlir_lsp.dialects.shared.enums import enum_case, enum_cases
from mlir_lsp.ir.attributes import (
    ArrayAttr,
    Attribute,
    DialectAttr,
    DictionaryAttr,
    IntegerAttr,
    SymbolRefAttr,
    TypeAttr,
)
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I32, INDEX, FunctionType, Type
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_REDUCTION = "gpu.all_reduce_op"
_DEFAULT_HANDLER = DialectAttr("gpu.select_object")
_OUTLINED_NAMES = ("module", "function")
_BUFFER_ATTRIBUTES = {"workgroup": "workgroup_attrib_attrs", "private": "private_attrib_attrs"}


@parses_directive("gpu.AsyncDependencies")
def _parse_async(p: OpParser) -> tuple[Type | None, list[Use]]:
    """`async [%token, ...]`"""
    start = p.pos
    is_async = p.accept_keyword("async")
    if is_async and not p.draft.result_names:
        p.fail("needs to be named when marked 'async': write '%token = ' before the op", start)
    return ASYNC_TOKEN if is_async else None, p.optional_operands("[]")


@prints_directive("gpu.AsyncDependencies")
def _print_async(p: Printer, op: Operation, token: Type | None, dependencies: Sequence[Value]) -> None:
    if token:
        p.write("async")
    if dependencies:
        p.space()
        p.write("[", p.values(dependencies), "]")


@parses_directive("gpu.AllReduceOperation")
def _parse_reduction(p: OpParser) -> Attribute | None:
    start = p.pos
    word = p.optional_keyword()
    cases = enum_cases(_REDUCTION)
    if word and word not in cases:
        p.not_one_of(f"invalid op kind '{word}':", cases, start)
    return cases[word] if word else None


@prints_directive("gpu.AllReduceOperation")
def _print_reduction(p: Printer, op: Operation, reduction: Attribute | None) -> None:
    p.write(enum_case(reduction, _REDUCTION) or "")


@parses_directive("gpu.LaunchDimType")
def _parse_size_type(p: OpParser, cluster: Use | None) -> tuple[Type | None, ...]:
    type_ = p.type() if p.accept(":") else INDEX
    return type_, *[type_ if cluster else None] * 3


@prints_directive("gpu.LaunchDimType")
def _print_size_type(p: Printer, op: Operation, type_: Type, *_: object) -> None:
    if [size.type for size in layout.size_operands(op, layout.CLUSTERS)] not in ([], [type_] * 3):
        raise Unreadable
    if type_ is not INDEX:
        p.write(": ", p.type(type_))


@parses_directive("gpu.LaunchFuncOperands")
def _parse_kernel_operands(p: OpParser) -> Sequence[Sequence[Use | Type]]:
    return p.columns("()", p.operand, p.colon_type) if p.accept_keyword("args") else ((), ())


@prints_directive("gpu.LaunchFuncOperands")
def _print_kernel_operands(p: Printer, op: Operation, operands: Sequence[Value], types: Sequence[Type]) -> None:
    if operands:
        p.write("args(", ", ".join(p.typed_values([value]) for value in operands), ")")


@parses_directive("gpu.OffloadingHandler")
def _parse_handler(p: OpParser) -> Attribute:
    return p.enclosed("<>", p.attribute) if p.at("<") else _DEFAULT_HANDLER


@prints_directive("gpu.OffloadingHandler")
def _print_handler(p: Printer, op: Operation, handler: Attribute | None) -> None:
    if handler is None:
        raise Unreadable
    if handler is not _DEFAULT_HANDLER:
        p.write("<", p.attribute(handler), ">")


def _parse_attributions(p: OpParser, draft: Draft, with_attributes: bool) -> list[Argument]:
    """`workgroup(%buffer : type, ...) private(...)`"""
    arguments: list[Argument] = []
    for keyword, attribute in _BUFFER_ATTRIBUTES.items():
        buffers = p.delimited("()", lambda: p.typed_argument(with_attributes)) if p.accept_keyword(keyword) else []
        if any(buffer.attributes for buffer in buffers):
            draft.attributes[attribute] = ArrayAttr(tuple(DictionaryAttr.of(buffer.attributes) for buffer in buffers))
        draft.attributes.setdefault(layout.WORKGROUP_COUNT, IntegerAttr(len(buffers)))
        arguments += buffers
    return arguments


def _print_attributions(p: Printer, op: Operation) -> None:
    for keyword, buffers in layout.attributions(op).items():
        texts = [p.typed_values([buffer]) for buffer in buffers]
        lists = op.optional_attribute(_BUFFER_ATTRIBUTES[keyword], ArrayAttr) if op.name == "gpu.func" else None
        for index, extra in enumerate(lists.items[: len(texts)] if lists else ()):
            if extra is not DictionaryAttr(()):
                texts[index] += f" {p.attribute(extra)}"
        if texts:
            p.write(f" {keyword}(", ", ".join(texts), ")")


@parses("gpu.launch")
def _parse_launch(p: OpParser, draft: Draft) -> None:
    start = p.pos
    token, dependencies = _parse_async(p)
    if token:
        draft.result_types.append(token)
    elif dependencies or draft.result_names:
        p.fail("gpu.launch requires 'async' keyword to return a value or to wait for tokens", start)
    draft.add_operands(dependencies, ASYNC_TOKEN)
    clusters = [_parse_level(p, layout.CLUSTERS)] if p.peek_keyword() == layout.CLUSTERS.keyword else []
    blocks = _parse_level(p, layout.BLOCKS)
    threads = _parse_level(p, layout.THREADS)
    arguments = [*blocks[0], *threads[0], *blocks[1], *threads[1]]
    for ids, sizes, _ in clusters:
        arguments += ids + sizes
    for _, _, uses in (blocks, threads, *clusters):
        draft.add_operands(uses, INDEX)
    has_shared_memory = p.accept_keyword("dynamic_shared_memory_size")
    if has_shared_memory:
        draft.add_operand(p.operand(), I32)
    draft.set_segments(len(dependencies), *[1] * 6, *[len(clusters)] * 3, int(has_shared_memory))
    for name in _OUTLINED_NAMES:
        p.attribute_clause(name, lambda: SymbolRefAttr((p.symbol_name(),)))
    draft.regions.append(p.region(arguments + _parse_attributions(p, draft, with_attributes=False)))
    p.attr_dict()


def _parse_level(p: OpParser, level: layout.Level) -> tuple[list[Argument], list[Argument], list[Use]]:
    """`blocks(%x, %y, %z) in (%size_x = %a, %size_y = %b, %size_z = %c)`"""
    p.expect_keyword(level.keyword)
    start = p.pos
    ids = p.delimited("()", lambda: Argument(p.new_name(), INDEX))
    if len(ids) == 2:
        # MLIR lets one index go without a name, which our arguments cannot.
        raise Unreadable
    if len(ids) != 3:
        p.fail(f"{level.keyword} expects 3 arguments, for x, y and z, but got {len(ids)}", start, code="arity")
    p.expect_keyword("in")
    start = p.pos
    sizes, uses = p.assignments()
    if len(sizes) != 3:
        p.fail(f"{level.keyword} expects 3 sizes, for x, y and z, but got {len(sizes)}", start, code="arity")
    for size in sizes:
        size.type = INDEX
    return ids, sizes, uses


@prints("gpu.launch")
def _print_launch(p: Printer, op: Operation) -> None:
    dependencies = op.operand_group("asyncDependencies")
    arguments = op.body.arguments
    leading = op.body.argument_types[: layout.leading_argument_count(op)]
    if (dependencies and not op.results) or leading != (INDEX,) * layout.leading_argument_count(op):
        raise Unreadable
    if op.results:
        p.space()
        _print_async(p, op, ASYNC_TOKEN, dependencies)
    for level in layout.levels(op):
        sizes = p.assignments(arguments[level.sizes], layout.size_operands(op, level))
        p.write(f" {level.keyword}({p.values(arguments[level.ids])}) in {sizes}")
    if size := op.optional_operand("dynamicSharedMemorySize"):
        p.write(" dynamic_shared_memory_size ", p.value(size))
    for name in _OUTLINED_NAMES:
        p.attribute_clause(op, name)
    _print_attributions(p, op)
    functions.print_body(p, op.regions[0])
    p.attr_dict(op, (layout.WORKGROUP_COUNT, *_OUTLINED_NAMES))


@parses("gpu.func")
def _parse_function(p: OpParser, draft: Draft) -> None:
    p.symbol_definition()
    start = p.pos
    signature = functions.parse_signature(p, draft)
    if signature.inputs and not signature.arguments:
        p.fail("gpu.func requires named arguments", start)
    draft.attributes["function_type"] = TypeAttr(FunctionType(signature.inputs, signature.results))
    buffers = _parse_attributions(p, draft, with_attributes=True)
    p.unit_keyword("kernel", layout.KERNEL)
    p.attr_dict_with_keyword()
    draft.regions.append(p.region(signature.arguments + buffers))


@prints("gpu.func")
def _print_function(p: Printer, op: Operation) -> None:
    spelled = ["sym_name", "function_type", "arg_attrs", "res_attrs", layout.WORKGROUP_COUNT]
    functions.print_name_and_signature(p, op)
    _print_attributions(p, op)
    if layout.is_kernel(op):
        p.write(" kernel")
        spelled.append(layout.KERNEL)
    p.attr_dict(op, [*spelled, *_BUFFER_ATTRIBUTES.values()], keyword=True)
    functions.print_body(p, op.regions[0])


@parses("gpu.warp_execute_on_lane_0")
def _parse_warp(p: OpParser, draft: Draft) -> None:
    draft.add_operand(p.enclosed("()", p.operand), INDEX)
    p.expect("[", "and the warp's size")
    draft.attributes["warp_size"] = IntegerAttr(p.integer64())
    p.expect("]")
    if p.accept_keyword("args"):
        draft.add_operands(*p.typed_operands())
    draft.result_types += p.optional_arrow_types()
    structured.parse_body(p, draft)
    p.attr_dict()


@prints("gpu.warp_execute_on_lane_0")
def _print_warp(p: Printer, op: Operation) -> None:
    lane, *arguments = op.operands
    p.write(f"({p.value(lane)})[{op.attribute('warp_size', IntegerAttr).value}]")
    if arguments:
        p.write(f" args({p.typed_values(arguments)})")
    if op.results:
        p.write(f" -> ({p.types(op.result_types)})")
    p.space()
    p.region(op.regions[0], terminator=not p.is_implicit_terminator(op.regions[0]))
    p.attr_dict(op, ("warp_size",))
