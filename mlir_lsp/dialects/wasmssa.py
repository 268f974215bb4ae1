"""The wasmssa dialect."""

from collections.abc import Mapping, Sequence

from mlir_lsp.dialects.shared import functions
from mlir_lsp.dialects.shared.accessors import is_a
from mlir_lsp.ir.attributes import UNIT, Attribute, StringAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Region
from mlir_lsp.ir.types import DialectType, FunctionType, Type
from mlir_lsp.syntax.draft import Draft
from mlir_lsp.syntax.hooks import infers, parses, parses_directive, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

_LOCAL = "wasmssa.local"


def _referents(types: Sequence[Type]) -> tuple[Type, ...] | None:
    held = tuple(type_.get("elementType") for type_ in types if is_a(type_, _LOCAL))
    return held if len(held) == len(types) else None


def _parse_name(p: OpParser, draft: Draft) -> None:
    p.unit_keyword("exported")
    p.symbol_definition()


@parses("wasmssa.func")
def _parse_function(p: OpParser, draft: Draft) -> None:
    _parse_name(p, draft)
    signature = functions.parse_signature(p, draft)
    inputs = _referents(signature.inputs)
    if inputs is None:
        p.fail_op("has an invalid type for an argument: each must be a !wasmssa<local ref to T>", "invalid-type")
    draft.attributes["functionType"] = TypeAttr(FunctionType(inputs, signature.results))
    functions.parse_body(p, draft, signature.arguments)


@parses("wasmssa.global")
def _parse_global(p: OpParser, draft: Draft) -> None:
    _parse_name(p, draft)
    draft.attributes["type"] = TypeAttr(p.type())
    if p.optional_keyword() == "mutable":
        draft.attributes["isMutable"] = UNIT
    p.expect(":", "and the initializer")
    draft.regions.append(p.region())


@parses("wasmssa.import_global")
def _parse_imported_global(p: OpParser, draft: Draft) -> None:
    draft.attributes["importName"] = StringAttr(p.string())
    p.expect_keyword("from")
    draft.attributes["moduleName"] = StringAttr(p.string())
    p.expect_keyword("as")
    p.symbol_definition()
    # Any other word here is allowed, and means nothing.
    if p.optional_keyword() == "mutable":
        draft.attributes["isMutable"] = UNIT
    draft.attributes["type"] = TypeAttr(p.colon_type())


@parses_directive("wasmssa.ElseRegion")
def _parse_else(p: OpParser) -> Region:
    return p.region() if p.accept_keyword("else") else Region()


@prints_directive("wasmssa.ElseRegion")
def _print_else(p: Printer, op: Operation, region: Region) -> None:
    if region.blocks:
        p.write("else ")
        p.region(region)


@infers("wasmssa.local")
def _reference(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    held = attributes.get("type")
    return [DialectType(_LOCAL, (("elementType", held.value),))] if isinstance(held, TypeAttr) else None


@infers("wasmssa.local_get", "wasmssa.local_tee")
def _referent(operands: Sequence[Type], attributes: Mapping[str, Attribute]) -> Sequence[Type] | None:
    return _referents(operands[:1])
