"""SPIR-V's types. Enums in them are held as their spellings."""

from typing import Any
from weakref import WeakKeyDictionary

from mlir_lsp.dialects.shared.accessors import is_a, named
from mlir_lsp.dialects.shared.parameters import Parameters, parses_parameters
from mlir_lsp.dialects.spirv.words import read_word
from mlir_lsp.ir.attributes import Attribute
from mlir_lsp.ir.types import UNKNOWN, DialectType, FloatType, IntegerType, OpaqueType, Type, VectorType
from mlir_lsp.syntax.cursor import Unreadable
from mlir_lsp.syntax.literals import hooks
from mlir_lsp.syntax.literals.parser import LiteralParser
from mlir_lsp.syntax.literals.printer import LiteralPrinter

Decorations = tuple[tuple[str, Attribute | None], ...]

_IMAGE_FIELDS = (
    "dim",
    "image_depth_info",
    "image_arrayed_info",
    "image_sampling_info",
    "image_sampler_use_info",
    "image_format",
)
#: The names of the structs that each parser is inside.
_open_structs: WeakKeyDictionary[LiteralParser, list[str]] = WeakKeyDictionary()


def pointer(pointee: Type, storage: str) -> DialectType:
    return DialectType("spirv.ptr", (("pointeeType", pointee), ("storage", storage)))


def is_scalar(type_: Type) -> bool:
    if isinstance(type_, FloatType):
        return type_.width in (16, 32, 64)
    return isinstance(type_, IntegerType) and type_.width in (1, 8, 16, 32, 64)


def is_composite(type_: Type) -> bool:
    if isinstance(type_, VectorType):
        return type_.shape in ((2,), (3,), (4,), (8,), (16,)) and is_scalar(type_.element)
    return is_a(
        type_, "spirv.array", "spirv.rtarray", "spirv.struct", "spirv.matrix", "spirv.coopmatrix", "spirv.arm.tensor"
    )


def member_count(composite: Any) -> int | None:
    """None where it is not fixed."""
    if isinstance(composite, VectorType):
        return composite.count
    count: int | None = len(composite.get("members")) if composite.name == "spirv.struct" else composite.get("count")
    return count


def member(composite: Any, index: int = 0) -> Type:
    if isinstance(composite, VectorType):
        return composite.element
    found: Type = composite.get("columnType") or composite.get("elementType") or composite.get("members")[index]
    return found


def component(type_: Type) -> Type:
    """The scalar that a vector or a matrix is made of."""
    if isinstance(type_, VectorType) or is_a(type_, "spirv.matrix", "spirv.coopmatrix", "spirv.arm.tensor"):
        return component(member(type_))
    return type_


def lanes(type_: Type) -> int:
    return type_.shape[0] if isinstance(type_, VectorType) and type_.shape else 1


def descend(type_: Type, indices: list[int]) -> Type | str:
    """The member at a path, or what is wrong with the path."""
    for index in indices:
        if type_ is UNKNOWN or isinstance(type_, OpaqueType):
            return UNKNOWN
        if not is_composite(type_):
            return f"cannot extract from non-composite type '{type_}' with index {index}"
        count = member_count(type_)
        if count is not None and not 0 <= index < count:
            return f"index {index} out of bounds for '{type_}'"
        type_ = member(type_, index)
    return type_


# The dialect has no types but those below.
hooks.parser("!spirv")(lambda p, head: None)


def _demand(p: LiteralParser, holds: object, message: str, start: int) -> None:
    if not holds:
        p.fail(message, start, code="invalid-type")


def readable(found: Type) -> Type:
    if found is UNKNOWN or isinstance(found, OpaqueType):
        raise Unreadable
    return found


def _element(p: LiteralParser) -> Type:
    start, found = p.pos, readable(p.type())
    if isinstance(found, IntegerType):
        _demand(p, is_scalar(found), f"only 1/8/16/32/64-bit integer type allowed but found '{found}'", start)
    elif isinstance(found, VectorType):
        _demand(p, found.rank == 1, f"only 1-D vector allowed but found '{found}'", start)
        _demand(p, lanes(found) <= 4, f"vector length has to be at most 4 but found {lanes(found)}", start)
    elif not isinstance(found, FloatType):
        is_own = isinstance(found, DialectType) and found.name.startswith("spirv.")
        _demand(p, is_own, f"cannot use '{found}' to compose SPIR-V types", start)
    return found


def _next_word(p: LiteralParser, kind: str) -> str:
    p.expect(",")
    return read_word(p, kind)


def _stride(p: LiteralParser) -> int:
    if not p.accept(","):
        return 0
    p.expect_keyword("stride")
    p.expect("=")
    start, stride = p.pos, p.integer()
    _demand(p, stride, "ArrayStride must be greater than zero", start)
    return stride


@parses_parameters("!spirv.array")
def _array(p: LiteralParser) -> Parameters:
    start, sizes = p.pos, p.dimensions(allow_dynamic=False)
    _demand(p, len(sizes) == 1, "expected single integer for array element count", start)
    _demand(p, sizes[0], "expected array length greater than 0", start)
    return {"count": sizes[0], "elementType": _element(p), "stride": _stride(p)}


@parses_parameters("!spirv.rtarray")
def _runtime_array(p: LiteralParser) -> Parameters:
    return {"elementType": _element(p), "stride": _stride(p)}


@parses_parameters("!spirv.ptr")
def _pointer(p: LiteralParser) -> Parameters:
    return dict(pointer(_element(p), _next_word(p, "storage_class")).parameters)


@parses_parameters("!spirv.coopmatrix")
def _cooperative_matrix(p: LiteralParser) -> Parameters:
    start, sizes = p.pos, p.dimensions(allow_dynamic=False)
    _demand(p, len(sizes) == 2, "expected row and column count", start)
    element, scope, use = _element(p), _next_word(p, "scope"), _next_word(p, "coop_matrix_use_khr")
    return {"shape": tuple(sizes), "elementType": element, "scope": scope, "use": use}


@parses_parameters("!spirv.matrix")
def _matrix(p: LiteralParser) -> Parameters:
    start, sizes = p.pos, p.dimensions(allow_dynamic=False)
    _demand(p, len(sizes) == 1, "expected single unsigned integer for number of columns", start)
    _demand(p, sizes[0] in (2, 3, 4), "matrix is expected to have 2, 3, or 4 columns", start)
    start, column = p.pos, readable(p.type())
    fits = (
        isinstance(column, VectorType) and column.shape in ((2,), (3,), (4,)) and isinstance(column.element, FloatType)
    )
    _demand(p, fits, f"matrix must be composed using vector type of 2, 3 or 4 floats, got '{column}'", start)
    return {"count": sizes[0], "columnType": column, "elementType": component(column)}


@parses_parameters("!spirv.image")
def _image(p: LiteralParser) -> Parameters:
    return {"elementType": _element(p)} | {kind: _next_word(p, kind) for kind in _IMAGE_FIELDS}


@parses_parameters("!spirv.sampled_image")
def _sampled_image(p: LiteralParser) -> Parameters:
    start, image = p.pos, readable(p.type())
    if not is_a(image, "spirv.image"):
        p.fail(f"sampled image must be composed using image type, got '{image}'", start, code="invalid-type")
    dim = image.get("dim")
    _demand(p, dim not in ("SubpassData", "Buffer"), f"sampled image Dim must not be {dim}", start)
    return {"imageType": image}


@parses_parameters("!spirv.arm.tensor")
def _tensor(p: LiteralParser) -> Parameters:
    start = p.pos
    if p.accept("*"):
        p.expect("x")
        return {"shape": (), "elementType": _element(p)}
    sizes = p.dimensions()
    _demand(p, sizes, "arm.tensors do not support rank zero", start)
    _demand(p, 0 not in sizes, "arm.tensors do not support zero dimensions", start)
    _demand(p, all(sizes) or not any(sizes), "arm.tensor dimensions must be all dynamic or all static", start)
    return {"shape": tuple(sizes), "elementType": _element(p)}


@parses_parameters("!spirv.struct")
def _struct(p: LiteralParser) -> Parameters:
    start, name = p.pos, p.optional_keyword() or ""
    enclosing = _open_structs.setdefault(p, [])
    if name:
        # What a name means depends on the structs around it, so this text cannot be memoised.
        p.side_effects += 1
        if p.at(">"):
            _demand(p, name in enclosing, "recursive struct reference not nested in struct definition", start)
            raise Unreadable
        _demand(p, name not in enclosing, "identifier already used for an enclosing struct", start)
        p.expect(",")
    enclosing.append(name)
    try:
        members = p.delimited("()", lambda: _struct_member(p))
    finally:
        enclosing.pop()
    has_offsets = {offset is not None for _, offset, _ in members}
    _demand(p, len(has_offsets) < 2, "offset specification must be given for all members", start)
    return {
        "identifier": name,
        "members": tuple(entry[0] for entry in members),
        "layout": tuple(entry[1:] for entry in members),
        "decorations": _decorations(p) if members and p.accept(",") else (),
    }


def _struct_member(p: LiteralParser) -> tuple[Type, int | None, Decorations]:
    type_ = readable(p.type())
    if not p.accept("["):
        return type_, None, ()
    offset = p.optional_integer()
    if p.accept("]"):
        return type_, offset, ()
    if offset is not None:
        p.expect(",")
    decorations = _decorations(p)
    p.expect("]")
    return type_, offset, decorations


def _decorations(p: LiteralParser) -> Decorations:
    found = p.separated(lambda: (read_word(p, "decoration"), p.attribute() if p.accept("=") else None))
    return tuple(sorted(found, key=lambda decoration: decoration[0]))


def _decoration_texts(p: LiteralPrinter, decorations: Decorations) -> list[str]:
    return [name if value is None else f"{name}={p.attribute(value)}" for name, value in decorations]


@hooks.printer("!spirv.struct")
def _print_struct(p: LiteralPrinter, struct: DialectType) -> str:
    members = []
    for type_, (offset, decorations) in zip(struct.get("members"), struct.get("layout"), strict=True):
        notes = [str(offset)] * (offset is not None) + _decoration_texts(p, decorations)
        members.append(p.type(type_) + (f" [{', '.join(notes)}]" if notes else ""))
    pieces = [struct.get("identifier"), f"({', '.join(members)})", *_decoration_texts(p, struct.get("decorations"))]
    return f"<{', '.join(filter(None, pieces))}>"


@hooks.printer(*named("!spirv", "array rtarray ptr coopmatrix matrix image sampled_image arm.tensor"))
def _print(p: LiteralPrinter, type_: DialectType) -> str:
    fields = dict(type_.parameters)
    inner = next(value for value in fields.values() if isinstance(value, Type))
    sizes = f"{fields['count']} x " if "count" in fields else ""
    if "shape" in fields:
        sizes = "".join(f"{'?' if size is None else size}x" for size in fields["shape"]) or "*x"
    rest = [value for value in fields.values() if isinstance(value, str)]
    if fields.get("stride"):
        rest.append(f"stride={fields['stride']}")
    return f"<{', '.join([sizes + p.type(inner), *rest])}>"
