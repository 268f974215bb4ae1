"""The irdl dialect."""

from collections.abc import Sequence

from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.dialects.shared.expectations import has_readable_types
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, StringAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.syntax.draft import Use
from mlir_lsp.syntax.hooks import parses_directive, prints_directive
from mlir_lsp.syntax.literals.parser import parse_attribute
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer
from mlir_lsp.verify.rules import Findings, require, rule

_VARIADICITIES = ("single", "optional", "variadic")


@parses_directive("irdl.SingleBlockRegion")
def _parse_body(p: OpParser) -> Region:
    region = p.optional_region()
    if not region.blocks:
        region.append(Block())
    return region


@prints_directive("irdl.SingleBlockRegion")
def _print_body(p: Printer, op: Operation, region: Region) -> None:
    if region.blocks and region.blocks[0].ops:
        p.region(region)


def _parse_entries(p: OpParser, variadicities: Sequence[str]) -> tuple[Sequence[Use], Attribute, Sequence[str]]:
    names, kinds, uses = p.columns("()", p.keyword, ":", lambda: p.optional_keyword(variadicities), p.operand)
    return uses, ArrayAttr(tuple(map(StringAttr, names))), [kind or "single" for kind in kinds]


@parses_directive("irdl.NamedValueList")
def _parse_named(p: OpParser) -> tuple[Sequence[Use], Attribute]:
    return _parse_entries(p, ())[:2]


@prints_directive("irdl.NamedValueList")
def _print_named(p: Printer, op: Operation, values: Sequence[Value], names: ArrayAttr) -> None:
    entries = zip(items(op, "names"), values, strict=True)
    p.write(f"({', '.join(f'{name.value}: {p.value(value)}' for name, value in entries)})")


@parses_directive("irdl.NamedValueListWithVariadicity")
def _parse_with_variadicity(p: OpParser) -> tuple[Sequence[Use], Attribute, Attribute]:
    uses, names, kinds = _parse_entries(p, _VARIADICITIES)
    return uses, names, parse_attribute(f"#irdl<variadicity_array[{', '.join(kinds)}]>", p.registry)


@parses_directive("irdl.AttributesOp")
def _parse_attributes(p: OpParser) -> tuple[Sequence[Use], Attribute]:
    names, uses = p.columns("{}", p.attribute, "=", p.operand) if p.at("{") else ((), ())
    return uses, ArrayAttr(names)


@rule("irdl.parameters", "irdl.operands", "irdl.results", "irdl.regions", "irdl.attributes", when=has_readable_types)
def _one_name_each(op: Operation) -> Findings:
    names = [name.value for name in items(op, "names") or items(op, "attributeValueNames")]
    yield require(len(names) == len(op.operands), f"has {len(op.operands)} constraints, but {len(names)} names")
    if op.name != "irdl.attributes":
        yield require(len(set(names)) == len(names), "gives one name twice")
        if not all(name.replace("_", "a").isalnum() for name in names):
            yield "names may hold only letters, digits and '_'"


@rule("irdl.base", when=has_readable_types)
def _base(op: Operation) -> Findings:
    name = op.optional_attribute("base_name", StringAttr)
    if (name is None) != ("base_ref" in op.attributes):
        yield "the base must be given by either a name or a reference"
    yield require(name is None or name.value.startswith(("!", "#")), "the base's name must start with '!' or '#'")
