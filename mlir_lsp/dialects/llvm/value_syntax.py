"""The syntax of comparisons, allocas, and the ops that reach into aggregates and vectors."""

from collections.abc import Sequence

from mlir_lsp.dialects.llvm.aggregates import DYNAMIC_INDEX, reach
from mlir_lsp.dialects.llvm.compatibility import is_compatible, is_unread, is_vector
from mlir_lsp.dialects.shared.enums import case_of, enum_of
from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr, TypeAttr, wrap_integer
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import I1, I32, Type, VectorType, shaped_like
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer


@parses("llvm.icmp", "llvm.fcmp")
def _parse_comparison(p: OpParser, draft: Draft) -> None:
    predicates = enum_of(draft.definition, "predicate")
    if not p.at('"'):
        p.expected(f'a predicate in quotes, such as "{list(predicates.cases)[1]}"')
    draft.attributes["predicate"] = IntegerAttr(p.enum(predicates))
    left = p.operand()
    p.expect(",")
    right = p.operand()
    p.attr_dict()
    p.expect(":", "and a type")
    start, type_ = p.pos, p.type()
    if not is_compatible(type_):
        p.fail(f"expected LLVM dialect-compatible type, found '{type_}'", start, code="operand-type")
    draft.add_operands([left, right], type_)
    draft.result_types.append(shaped_like(type_, I1))


@prints("llvm.icmp", "llvm.fcmp")
def _print_comparison(p: Printer, op: Operation) -> None:
    p.write(f' "{case_of(op, "predicate")}" ', p.values(op.operands))
    p.attr_dict(op, ("predicate",))
    p.write(" : ", p.type(op.operands[0].type))


@parses("llvm.alloca")
def _parse_alloca(p: OpParser, draft: Draft) -> None:
    p.unit_keyword("inalloca")
    size = p.operand()
    p.expect_keyword("x", "and the element type")
    draft.attributes["elem_type"] = TypeAttr(p.type())
    p.attr_dict()
    if isinstance(alignment := draft.attributes.get("alignment"), IntegerAttr) and not alignment.value:
        del draft.attributes["alignment"]
    p.expect(":", "and a type")
    start, signature = p.pos, p.function_type()
    if len(signature.inputs) != 1 or len(signature.results) != 1:
        p.fail("expected trailing function type with one argument and one result", start, code="arity")
    draft.add_operands([size], signature.inputs)
    draft.result_types += signature.results


@prints("llvm.alloca")
def _print_alloca(p: Printer, op: Operation) -> None:
    p.write(" inalloca" * ("inalloca" in op.attributes), f" {p.value(op.operands[0])} x ")
    p.write(p.attribute(op.attributes["elem_type"]))
    p.attr_dict(op, ("inalloca", "elem_type"))
    p.write(" : ", p.functional_type(op.operand_types, op.result_types))


@parses_directive("llvm.GEPIndices")
def _parse_indices(p: OpParser) -> tuple[list[Use], Attribute]:
    uses: list[Use] = []

    def index() -> int:
        start, constant = p.pos, p.optional_integer()
        if constant is None:
            uses.append(p.operand())
            return DYNAMIC_INDEX
        if not -(2**31) <= constant < 2**32:
            p.fail("integer value too large: a constant index must fit in 32 bits", start)
        return wrap_integer(constant, I32)

    return uses, DenseArrayAttr(I32, tuple(p.separated(index)))


@prints_directive("llvm.GEPIndices")
def _print_indices(p: Printer, op: Operation, values: Sequence[Value], indices: DenseArrayAttr) -> None:
    if not indices.values:
        raise Unreadable
    dynamic = iter(values)
    p.write(", ".join([p.value(next(dynamic)) if index == DYNAMIC_INDEX else str(index) for index in indices.values]))


@parses_directive("llvm.InsertExtractValueElementType")
def _member_type(p: OpParser, container: Type, position: Attribute) -> Type:
    if not isinstance(position, DenseArrayAttr):
        p.fail_op("expects a position such as [0, 1]")
    member = reach(container, position.values)
    if isinstance(member, str):
        # MLIR blames whatever follows the op, which is seldom on its line.
        p.fail_op(member, "invalid-op")
    return member


@parses_directive("llvm.ShuffleType")
def _shuffled_type(p: OpParser, source: Type, mask: Attribute) -> Type:
    if is_unread(source):
        raise Unreadable
    if not isinstance(source, VectorType) or not is_vector(source):
        p.fail_op(f"expected an LLVM compatible vector type, but got '{source}'", "operand-type")
    if not isinstance(mask, DenseArrayAttr):
        raise Unreadable
    return VectorType(source.element, (len(mask.values),), source.scalable)


@prints_directive("llvm.ShuffleType")
def _print_shuffled_type(p: Printer, op: Operation, *_: object) -> None:
    """It follows from the mask, although the generic form may state any other."""
    source, count = op.operands[0].type, len(op.attribute("mask", DenseArrayAttr).values)
    if not isinstance(source, VectorType) or op.result.type is not VectorType(
        source.element, (count,), source.scalable
    ):
        raise Unreadable


@prints_directive("llvm.InsertExtractValueElementType")
def _print_nothing(p: Printer, op: Operation, *_: object) -> None:
    """This type follows from the others."""
