"""The gpu dialect's types, and the attributes that have syntax or rules of their own."""

from collections import Counter
from typing import Any

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.dialects.shared.enums import dialect_enum, enum_case
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DialectAttr, DictionaryAttr, IntegerAttr, StringAttr
from mlir_lsp.ir.base import Opaque, Parametric, Unknown
from mlir_lsp.ir.types import F16, F32, F64, DialectType, IntegerType, MemRefType, dialect_name
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

ASYNC_TOKEN = DialectType("gpu.async.token")

_HANDLES = ("async.token", "sparse.dntensor_handle", "sparse.spmat_handle", "sparse.spgemmop_handle")
_MATRIX_ELEMENTS = (
    *(F16, F32, F64, IntegerType(8, "s"), IntegerType(8, "u")),
    *(IntegerType(32), IntegerType(32, "s"), IntegerType(32, "u")),
)
#: These implement the interface of a compilation target in C++, so no definition says so.
_TARGETS = frozenset({"nvvm.target", "rocdl.target", "spirv.target_env", "xevm.target"})
_SPACE_NUMBERS = {"global": 1, "workgroup": 3}
_DEFAULT_FORMAT = "fatbin"


def address_space(memref: MemRefType) -> str | None:
    """The name of its `#gpu.address_space`, if it has one: global, workgroup or private."""
    return enum_case(memref.space, "gpu.address_space")


def is_in_space(memref: MemRefType, space: str) -> bool:
    """Whether it is in "global" or "workgroup" memory, by name or by the number that NVIDIA and AMD give it."""
    if isinstance(memref.space, IntegerAttr):
        return memref.space.value == _SPACE_NUMBERS[space]
    return space == ("global" if memref.space is None else address_space(memref))


@hooks.parser("!gpu")
def _parse_type(p: LiteralParser, head: hooks.Head) -> DialectType | None:
    if head.name != "gpu.mma_matrix":
        return DialectType(head.name) if head.name.removeprefix("gpu.") in _HANDLES else None
    p.expect("<")
    shape, element = tuple(p.dimensions(allow_dynamic=False)), p.type()
    p.expect(",", 'and "AOp", "BOp" or "COp"')
    operand = p.string()
    p.expect(">")
    return DialectType(head.name, (("shape", shape), ("elementType", element), ("operand", operand)))


@hooks.printer("!gpu")
def _print_type(p: LiteralPrinter, type_: DialectType) -> str:
    if not type_.parameters:
        return ""
    sizes = "".join(f"{size}x" for size in type_.get("shape"))
    return f"<{sizes}{p.type(type_.get('elementType'))}, {p.string(type_.get('operand'))}>"


@hooks.verifier("!gpu.mma_matrix")
def _matrix(type_: DialectType) -> str | None:
    if type_.get("operand") not in ("AOp", "BOp", "COp"):
        return f"operand expected to be one of AOp, BOp or COp, but got '{type_.get('operand')}'"
    if len(type_.get("shape")) != 2:
        return f"an mma_matrix must have exactly two dimensions, but has {len(type_.get('shape'))}"
    if type_.get("elementType") not in _MATRIX_ELEMENTS:
        return f"mma_matrix elements must be si8, ui8, i32, f16, f32 or f64, but got '{type_.get('elementType')}'"
    return None


@hooks.directive_parser("gpu.Object")
def _parse_object(p: LiteralParser) -> tuple[Any, ...]:
    """`assembly = "..."`"""
    formats = dialect_enum("gpu", "CompilationTarget")
    format_ = formats.cases[_DEFAULT_FORMAT]
    if p.peek_keyword():
        format_ = p.enum(formats)
        p.expect("=")
    start, data = p.pos, p.attribute()
    if not isinstance(data, StringAttr):
        p.fail("expected the object as a string", start)
    return format_, data


@hooks.directive_printer("gpu.Object")
def _print_object(p: LiteralPrinter, format_: int | None, data: StringAttr) -> str:
    formats = dialect_enum("gpu", "CompilationTarget")
    if format_ is None or format_ == formats.cases[_DEFAULT_FORMAT]:
        return p.attribute(data)
    return f"{p.enum(formats, format_)} = {p.attribute(data)}"


def may_be_target(attribute: Attribute) -> bool:
    if not isinstance(attribute, Opaque | Parametric):
        return isinstance(attribute, Unknown)
    name = dialect_name(attribute) or ""
    return name in _TARGETS or not bundled_registry().knows(name.partition(".")[0])


@hooks.verifier("#gpu.object")
def _object(attribute: DialectAttr) -> str | None:
    target = attribute.get("target")
    if may_be_target(target):
        return None
    return f"the target attribute must implement or promise the `gpu::TargetAttrInterface`, but got '{target}'"


@hooks.verifier("#gpu.select_object")
def _select_object(attribute: DialectAttr) -> str | None:
    target = attribute.get("target")
    if isinstance(target, IntegerAttr):
        return f"the object index must be positive, but is {target.value}" if target.value < 0 else None
    if target is None or may_be_target(target):
        return None
    return f"the target attribute must be a GPU Target attribute or an index, but got '{target}'"


@hooks.verifier("#gpu.kernel_metadata")
def _kernel_metadata(attribute: DialectAttr) -> str | None:
    if attribute.get("name") is StringAttr(""):
        return "the kernel name can't be empty"
    arguments = attribute.get("arg_attrs", ArrayAttr(()))
    if not all(isinstance(item, DictionaryAttr | Unknown) for item in arguments.items):
        return "all attributes in the array must be a dictionary attribute"
    return None


@hooks.verifier("#gpu.kernel_table")
def _kernel_table(attribute: DialectAttr) -> str | None:
    kernels = attribute.get("kernel_table", ())
    names = Counter(kernel.get("name") for kernel in kernels if isinstance(kernel, DialectAttr))
    repeated = next((name for name, count in names.items() if count > 1), None)
    return repeated and f"expected all kernels to be uniquely named, but {repeated} is repeated"
