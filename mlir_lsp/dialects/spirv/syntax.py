"""The C++ syntax of the spirv ops that stand in functions."""

from collections.abc import Sequence
from typing import Any

from mlir_lsp.dialects.shared import branches
from mlir_lsp.dialects.shared.accessors import integer, is_a, items, named, part
from mlir_lsp.dialects.shared.enums import enum_attribute, enum_cases, flags_of
from mlir_lsp.dialects.shared.printing import no_other_attributes
from mlir_lsp.dialects.spirv import types, words
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DenseElementsAttr, IntegerAttr, StringAttr, type_of
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import I1, I32, UNKNOWN, NoneType, TensorType, Type, VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.draft import Draft, Use
from mlir_lsp.syntax.hooks import parses, parses_directive, prints, prints_directive
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.printer import Printer

WIDENING = "IAddCarry ISubBorrow SMulExtended UMulExtended"
_TERNARY = named("spirv", "GL.FClamp GL.SClamp GL.UClamp GL.Fma")
_CONTROLS = {"spirv.mlir.loop": "loop_control", "spirv.mlir.selection": "selection_control"}


def _readable_type(p: OpParser) -> Type:
    return types.readable(p.colon_type())


def pointer_type(p: OpParser) -> Type:
    start, found = p.pos, _readable_type(p)
    if not is_a(found, "spirv.ptr"):
        p.fail(f"expected spirv.ptr type, found '{found}'", start, code="invalid-type")
    return found


def _stored_at(p: OpParser) -> tuple[str, Use]:
    return words.read_word(p, "storage_class", quoted=True), p.operand()


def _parse_access(p: OpParser, draft: Draft, prefix: str = "") -> None:
    if p.accept("["):
        access = draft.attributes[f"{prefix}memory_access"] = words.read_attribute(p, "memory_access", quoted=True)
        if access.get("value") & enum_cases(access.name)["Aligned"].get("value"):
            p.expect(",", "and the alignment")
            draft.attributes[f"{prefix}alignment"] = p.attribute(I32)
        p.expect("]")


def quoted_flags(op: Operation, name: str) -> str:
    return f'"{"|".join(flags_of(op, name)) or "None"}"'


def _access_text(op: Operation, prefix: str = "") -> str:
    if f"{prefix}memory_access" not in op.attributes:
        return ""
    alignment = integer(op, f"{prefix}alignment")
    return f" [{quoted_flags(op, f'{prefix}memory_access')}{'' if alignment is None else f', {alignment}'}]"


def _pointer_text(p: Printer, op: Operation, index: int = 0) -> str:
    if not is_a(op.operands[index].type, "spirv.ptr"):
        raise Unreadable
    return f' "{part(op.operands[index].type, "storage")}" {p.value(op.operands[index])}'


@parses("spirv.Load")
def _parse_load(p: OpParser, draft: Draft) -> None:
    storage, address = _stored_at(p)
    _parse_access(p, draft)
    p.attr_dict()
    draft.result_types.append(_readable_type(p))
    draft.add_operand(address, types.pointer(draft.result_types[0], storage))


@prints("spirv.Load")
def _print_load(p: Printer, op: Operation) -> None:
    p.write(_pointer_text(p, op), _access_text(op))
    p.attr_dict(op, op.definition.attributes)
    p.write(" : ", p.type(op.result.type))


@parses("spirv.Store", "spirv.INTEL.SubgroupBlockWrite")
def _parse_store(p: OpParser, draft: Draft) -> None:
    storage, address = _stored_at(p)
    p.expect(",", "and the value to store")
    value, is_plain = p.operand(), draft.definition.name == "spirv.Store"
    if is_plain:
        _parse_access(p, draft)
    type_ = _readable_type(p)
    pointee = type_.element if isinstance(type_, VectorType) and not is_plain else type_
    draft.add_operands([address, value], [types.pointer(pointee, storage), type_])


@prints("spirv.Store", "spirv.INTEL.SubgroupBlockWrite")
def _print_store(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(_pointer_text(p, op), ", ", p.value(op.operands[1]), _access_text(op), " : ", p.type(op.operands[1].type))


@parses("spirv.CopyMemory")
def _parse_copy(p: OpParser, draft: Draft) -> None:
    target = _stored_at(p)
    p.expect(",")
    source = _stored_at(p)
    _parse_access(p, draft)
    if p.accept(","):
        _parse_access(p, draft, "source_")
    pointee = _readable_type(p)
    p.attr_dict()
    for storage, address in (target, source):
        draft.add_operand(address, types.pointer(pointee, storage))


@prints("spirv.CopyMemory")
def _print_copy(p: Printer, op: Operation) -> None:
    source_access = _access_text(op, "source_")
    p.write(_pointer_text(p, op), ",", _pointer_text(p, op, 1), _access_text(op), source_access and f",{source_access}")
    p.write(" : ", p.type(part(op.operands[0].type, "pointeeType")))
    p.attr_dict(op, op.definition.attributes)


def parse_decorations(p: OpParser, draft: Draft) -> None:
    if p.accept_keyword("bind"):
        for opener, name in (("(", "descriptor_set"), (",", "binding")):
            p.expect(opener)
            draft.attributes[name] = p.attribute(I32)
        p.expect(")")
    elif p.accept_keyword("built_in"):
        draft.attributes["built_in"] = StringAttr(p.enclosed("()", p.string))
    p.attr_dict()


@parses("spirv.Variable")
def _parse_variable(p: OpParser, draft: Draft) -> None:
    initial = p.operands("()") if p.accept_keyword("init") else []
    parse_decorations(p, draft)
    type_ = pointer_type(p)
    draft.result_types.append(type_)
    draft.add_operands(initial, part(type_, "pointeeType"))
    draft.attributes["storage_class"] = enum_cases("spirv.storage_class")[part(type_, "storage")]


@prints("spirv.Variable")
def _print_variable(p: Printer, op: Operation) -> None:
    if any(type_ is not part(op.result.type, "pointeeType") for type_ in op.operand_types):
        raise Unreadable
    p.write(f" init({p.values(op.operands)})" if op.operands else "")
    p.attr_dict(op, ("storage_class",))
    p.write(" : ", p.type(op.result.type))


@parses("spirv.Constant")
def _parse_constant(p: OpParser, draft: Draft) -> None:
    value = draft.attributes["value"] = p.attribute()
    type_ = type_of(value)
    if type_ is UNKNOWN:
        raise Unreadable
    if type_ is None or isinstance(type_, NoneType | TensorType) or (is_a(type_, "spirv.arm.tensor") and p.at(":")):
        type_ = p.colon_type()
    draft.result_types.append(type_)


@prints("spirv.Constant")
def _print_constant(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    value = op.attributes["value"]
    p.write(" ", p.attribute(value))
    if type_of(value) is not op.result.type:
        p.write(" : ", p.type(op.result.type))


def indexed_member(composite: Type, indices: Attribute | None) -> Type | str:
    if not isinstance(indices, ArrayAttr) or not all(isinstance(index, IntegerAttr) for index in indices.items):
        return "expected an array of 32-bit integers for 'indices'"
    path = [index.value for index in indices.items if isinstance(index, IntegerAttr)]
    return types.descend(composite, path) if path else "expected at least one index"


@parses("spirv.CompositeExtract")
def _parse_extract(p: OpParser, draft: Draft) -> None:
    composite = p.operand()
    indices = draft.attributes["indices"] = p.attribute()
    draft.add_operand(composite, _readable_type(p))
    found = indexed_member(draft.operand_types[0], indices)
    draft.result_types.append(p.fail_op(found, "invalid-op") if isinstance(found, str) else found)


@parses("spirv.CompositeInsert")
def _parse_insert(p: OpParser, draft: Draft) -> None:
    uses = p.operands()
    draft.attributes["indices"] = p.attribute()
    inserted = p.colon_type()
    p.expect_keyword("into")
    draft.result_types.append(p.type())
    draft.add_operands(uses, [inserted, *draft.result_types])


@prints("spirv.CompositeExtract", "spirv.CompositeInsert")
def _print_composite_access(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(" ", p.values(op.operands), p.attribute(op.attributes["indices"]))
    p.write(" : ", " into ".join(map(p.type, op.operand_types)))


@parses(*_TERNARY)
def _parse_ternary(p: OpParser, draft: Draft) -> None:
    has_signature = p.at("(")
    uses = p.operands("()" if has_signature else "")
    p.attr_dict()
    p.expect(":")
    if has_signature:
        signature = p.function_type()
        draft.add_operands(uses, signature.inputs)
        draft.result_types += signature.results
    else:
        draft.result_types.append(p.type())
        draft.add_operands(uses, draft.result_types[0])


@parses(*named("spirv", WIDENING))
def _parse_widening(p: OpParser, draft: Draft) -> None:
    p.attr_dict()
    uses, struct = p.operands(), _readable_type(p)
    if len(part(struct, "members") or ()) != 2:
        p.fail_op(f"expected spirv.struct type with two members, found '{struct}'", "result-type")
    draft.add_operands(uses, types.member(struct))
    draft.result_types.append(struct)


@prints(*_TERNARY, *named("spirv", WIDENING))
def _print_operands_and_type(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    p.write(" ", p.values(op.operands), " : ", p.type(op.result.type))


@parses("spirv.BranchConditional")
def _parse_branch(p: OpParser, draft: Draft) -> None:
    draft.add_operand(p.operand(), I1)
    if p.at("["):
        draft.attributes["branch_weights"] = ArrayAttr(tuple(p.delimited("[]", lambda: p.attribute(I32))))
    sizes = []
    for _ in range(2):
        p.expect(",", "and a block to branch to")
        label, uses, types_ = branches.parse_destination(p)
        draft.successors.append(label)
        draft.add_operands(uses, types_)
        sizes.append(len(uses))
    draft.set_segments(1, *sizes)


def _destinations(p: Printer, op: Operation) -> list[str]:
    passed = zip(op.successors, branches.successor_operands(op), strict=True)
    return [branches.destination_text(p, block, op.operands[operands]) for block, operands in passed]


@prints("spirv.BranchConditional")
def _print_branch(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    weights = [weight.value for weight in items(op, "branch_weights")]
    p.write(" ", p.value(op.operands[0]), f" {weights}" if weights else "", ", ", ", ".join(_destinations(p, op)))


@parses_directive("spirv.SwitchOpCases")
def _parse_cases(p: OpParser, selector: Type) -> tuple[Any, ...]:
    p.expect_keyword("default")
    p.expect(":")
    default, cases = branches.parse_destination(p), []
    while p.accept(","):
        cases.append(branches.parse_case(p))
    return *default, *branches.gather_cases(p, selector, cases)


@prints_directive("spirv.SwitchOpCases")
def _print_cases(p: Printer, op: Operation, *_: object) -> None:
    literals = op.optional_attribute("literals", DenseElementsAttr)
    labels: Sequence[object] = ["default", *(dense.elements(literals) if literals else ())]
    p.write(", ".join(f"{label}: {target}" for label, target in zip(labels, _destinations(p, op), strict=True)))


@parses(*_CONTROLS)
def _parse_construct(p: OpParser, draft: Draft) -> None:
    kind = _CONTROLS[draft.definition.name]
    draft.attributes[kind] = enum_attribute(draft.definition, kind, ["None"])
    p.attribute_clause("control", lambda: words.read_attribute(p, kind), kind)
    if p.accept("->"):
        draft.result_types += p.type_list()
    draft.regions.append(p.region())


@prints(*_CONTROLS)
def _print_construct(p: Printer, op: Operation) -> None:
    no_other_attributes(op)
    controls = flags_of(op, _CONTROLS[op.name])
    if len(controls) > 1:
        raise Unreadable
    p.write(
        f" control({controls[0]})" if controls else "", f" -> {p.types(op.result_types)}" if op.results else "", " "
    )
    p.region(op.regions[0])


@parses_directive("spirv.ImageOperands")
def _parse_image_operands(p: OpParser) -> Attribute | None:
    return p.enclosed("[]", lambda: words.read_attribute(p, "image_operands", quoted=True)) if p.at("[") else None


@prints_directive("spirv.ImageOperands")
def _print_image_operands(p: Printer, op: Operation, held: Attribute | None) -> None:
    p.write(f"[{quoted_flags(op, 'image_operands')}]" if held else "")
