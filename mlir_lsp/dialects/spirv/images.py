"""Rules for images."""

from mlir_lsp.dialects.shared.accessors import named, part
from mlir_lsp.dialects.shared.enums import flags_of
from mlir_lsp.dialects.shared.expectations import equal, has_readable_types
from mlir_lsp.dialects.spirv import types
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import FloatType, IntegerType, Type, element_or_self
from mlir_lsp.verify.rules import Findings, require, rule

_MIPMAPPED = ("Dim1D", "Dim2D", "Dim3D", "Cube")
_SINGLE = {"image_sampling_info": ("SingleSampled",)}
_STORAGE = {"image_sampler_use_info": ("SamplerUnknown", "NoSampler")}
_COORDINATES = {"Dim1D": 1, "Buffer": 1, "Dim2D": 2, "Cube": 2, "Rect": 2, "Dim3D": 3}
#: What each op allows in the fields of its image's type.
_ALLOWED: dict[str, dict[str, tuple[str, ...]]] = {
    "ImageDrefGather": {"dim": ("Dim2D", "Cube", "Rect"), **_SINGLE},
    "ImageRead": {**_STORAGE},
    "ImageWrite": {"dim": tuple(_COORDINATES), **_STORAGE},
    "ImageFetch": {
        "dim": ("Dim1D", "Dim2D", "Dim3D", "Rect", "Buffer", "SubpassData"),
        "image_sampler_use_info": ("NeedSampler",),
    },
    "ImageSampleExplicitLod": {**_SINGLE},
    "ImageSampleImplicitLod": {**_SINGLE},
    "ImageSampleProjDrefImplicitLod": {**_SINGLE},
}
#: How many arguments the image operands that MLIR checks take.
_ARGUMENTS = {"Bias": 1, "Lod": 1, "Grad": 2}


def _image(op: Operation) -> Type:
    found: Type = part(op.operands[0].type, "imageType") or op.operands[0].type
    return found


@rule(*named("spirv", " ".join(_ALLOWED)), when=has_readable_types)
def _access(op: Operation) -> Findings:
    image = _image(op)
    for field, allowed in _ALLOWED[op.name.removeprefix("spirv.")].items():
        if part(image, field) not in allowed:
            yield f"needs an image that is {' or '.join(allowed)}, not {part(image, field)}"
    texel = op.result.type if op.results else op.operand("texel").type
    yield equal("texel component", element_or_self(texel), part(image, "elementType"))
    yield from _image_operands(op, image)


def _image_operands(op: Operation, image: Type) -> Findings:
    flags, given = flags_of(op, "image_operands"), [value.type for value in op.operand_group("operand_arguments")]
    if not set(flags) <= set(_ARGUMENTS):
        return
    yield require(not {"Lod", "Grad"} <= set(flags), "cannot set both the Lod and Grad bits")
    count = sum(map(_ARGUMENTS.__getitem__, flags))
    yield require(len(given) == count, f"needs {count} image operand arguments, but has {len(given)}")
    is_fetch = op.name == "spirv.ImageFetch"
    for flag in flags:
        needed = "ImplicitLod" if flag == "Bias" else "ExplicitLod"
        if not op.name.endswith(needed) and not (is_fetch and flag == "Lod"):
            yield f"{flag} is only valid with {needed} ops"
        yield require(part(image, "image_sampling_info") == "SingleSampled", f"{flag} needs a single-sampled image")
        if flag != "Grad":
            kind, noun = (IntegerType, "an integer") if is_fetch else (FloatType, "a floating-point")
            yield require(isinstance(given[0], kind), f"{flag} must be {noun} type scalar")
            yield require(part(image, "dim") in _MIPMAPPED, f"{flag} needs an image that is 1D, 2D, 3D, or Cube")
            continue
        wanted = types.lanes(op.operands[1].type) - (part(image, "image_arrayed_info") == "Arrayed")
        for type_ in given:
            if not isinstance(element_or_self(type_), FloatType):
                yield "Grad arguments must be of floating-point type"
            yield require(types.lanes(type_) == wanted, f"each Grad argument must have {wanted} components")


@rule("spirv.ImageQuerySize", when=has_readable_types)
def _query_size(op: Operation) -> Findings:
    image = _image(op)
    dim = part(image, "dim")
    yield require(dim in _COORDINATES, "the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect")
    is_sampled = part(image, "image_sampler_use_info") == "NeedSampler"
    is_single = part(image, "image_sampling_info") == "SingleSampled"
    if dim in _MIPMAPPED and is_sampled and is_single:
        yield f"needs a {dim} image to be multisampled or unsampled"
    wanted, found = _COORDINATES[dim] + (part(image, "image_arrayed_info") == "Arrayed"), types.lanes(op.result.type)
    yield require(wanted == found, f"expected the result to have {wanted} component(s), but found {found}")
