"""The choices that bufferization leaves to its caller."""

from typing import NamedTuple

INFERRED = "infer-layout-map"
IDENTITY = "identity-layout-map"
DYNAMIC = "fully-dynamic-layout-map"
LAYOUTS = (INFERRED, IDENTITY, DYNAMIC)


class BufferizationOptions(NamedTuple):
    """The options of the pass one-shot-bufferize, which describes each."""

    bufferize_function_boundaries: bool
    function_boundary_type_conversion: str
    unknown_type_conversion: str
    allow_unknown_ops: bool
    allow_return_allocs_from_loops: bool
    copy_before_write: bool
    buffer_alignment: int
    free_buffers: bool
