"""Ops that MLIR has renamed or removed since 2020, which tutorials and posts still show."""


def _moved(dialect: str, names: str) -> dict[str, str]:
    return {name: f"{dialect}.{name}" for name in names.split()}


#: The standard dialect's ops, written bare or after `std.`. Of several successors, the types decide.
_STANDARD = {
    **_moved("arith", "addf addi subf subi mulf muli divf remf negf cmpf cmpi select index_cast bitcast trunci"),
    **_moved("arith", "sitofp uitofp fptosi fptoui maxsi maxui minsi minui"),
    **_moved("math", "cos sin tanh exp exp2 log log10 log2 log1p sqrt rsqrt atan atan2 powf copysign"),
    **_moved("memref", "alloc alloca dealloc load store view subview prefetch transpose assume_alignment"),
    **_moved("memref", "dma_start dma_wait atomic_rmw generic_atomic_rmw atomic_yield"),
    **_moved("cf", "br cond_br switch assert"),
    **_moved("func", "call call_indirect return"),
    "constant": "arith.constant func.constant",
    "dim": "memref.dim tensor.dim",
    "rank": "memref.rank tensor.rank",
    "splat": "vector.broadcast tensor.splat",
    "and": "arith.andi",
    "or": "arith.ori",
    "xor": "arith.xori",
    "divi_signed": "arith.divsi",
    "divi_unsigned": "arith.divui",
    "remi_signed": "arith.remsi",
    "remi_unsigned": "arith.remui",
    "ceildivi_signed": "arith.ceildivsi",
    "floordivi_signed": "arith.floordivsi",
    "shift_left": "arith.shli",
    "shift_right_signed": "arith.shrsi",
    "shift_right_unsigned": "arith.shrui",
    "sexti": "arith.extsi",
    "zexti": "arith.extui",
    "fpext": "arith.extf",
    "fptrunc": "arith.truncf",
    "maxf": "arith.maximumf",
    "minf": "arith.minimumf",
    "absf": "math.absf",
    "ceilf": "math.ceil",
    "floorf": "math.floor",
    "fmaf": "math.fma",
    "create_complex": "complex.create",
    "re": "complex.re",
    "im": "complex.im",
    "addcf": "complex.add",
    "subcf": "complex.sub",
    "memref_cast": "memref.cast",
    "memref_reshape": "memref.reshape",
    "memref_reinterpret_cast": "memref.reinterpret_cast",
    "global_memref": "memref.global",
    "get_global_memref": "memref.get_global",
    "extract_element": "tensor.extract",
    "tensor_cast": "tensor.cast",
    "tensor_from_elements": "tensor.from_elements",
    "dynamic_tensor_from_elements": "tensor.generate",
    "subtensor": "tensor.extract_slice",
    "subtensor_insert": "tensor.insert_slice",
    "tensor_load": "bufferization.to_tensor",
    "tensor_to_memref": "bufferization.to_buffer",
    "tensor_store": "bufferization.materialize_in_destination",
}

_RENAMED = {
    **_STANDARD,
    **{f"std.{name}": new for name, new in _STANDARD.items()},
    **{f"loop.{name}": f"scf.{name}" for name in ("for", "if", "parallel", "reduce", "reduce.return", "yield")},
    "func": "func.func",
    "builtin.func": "func.func",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    "affine.terminator": "affine.yield",
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "arith.addui_carry": "arith.addui_extended",
    "math.abs": "math.absf",
    "scf.foreach_thread": "scf.forall",
    "scf.foreach_thread.perform_concurrently": "scf.forall.in_parallel",
    "memref.buffer_cast": "bufferization.to_buffer",
    "memref.tensor_load": "bufferization.to_tensor",
    "memref.tensor_store": "bufferization.materialize_in_destination",
    "memref.clone": "bufferization.clone",
    "bufferization.to_memref": "bufferization.to_buffer",
    "tensor.pack": "linalg.pack",
    "tensor.unpack": "linalg.unpack",
    "linalg.init_tensor": "tensor.empty",
    "linalg.pad_tensor": "tensor.pad",
    "linalg.tensor_expand_shape": "tensor.expand_shape",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "linalg.expand_shape": "memref.expand_shape",
    "linalg.collapse_shape": "memref.collapse_shape",
    "linalg.reshape": "memref.collapse_shape memref.expand_shape",
    "linalg.tensor_reshape": "tensor.collapse_shape tensor.expand_shape",
    "linalg.conv_2d_input_nhwc_filter_hwcf": "linalg.conv_2d_nhwc_hwcf",
    "linalg.conv_2d_nchw": "linalg.conv_2d_nchw_fchw",
    "vector.splat": "vector.broadcast",
    "vector.extractelement": "vector.extract",
    "vector.insertelement": "vector.insert",
    "vector.matrix_multiply": "llvm.intr.matrix.multiply",
    "vector.flat_transpose": "llvm.intr.matrix.transpose",
    "vector.warp_execute_on_lane_0": "gpu.warp_execute_on_lane_0",
    "tosa.div": "tosa.intdiv",
    "tosa.int_div": "tosa.intdiv",
    "tosa.reduce_prod": "tosa.reduce_product",
    "llvm.mlir.null": "llvm.mlir.zero",
    "llvm.mlir.cast": "builtin.unrealized_conversion_cast",
}

_WITH_MAPS = "write 'linalg.{}' with 'indexing_maps' that transpose the operand"
_WITH_CAST = "write 'linalg.{}' with {{cast = #linalg.type_fn<cast_unsigned>}}"
_ELEMENTWISE = "write 'linalg.elementwise', or a named op such as 'linalg.add' or 'linalg.exp'"
#: Removed ops that have no single successor, with advice on what to write.
_REMOVED = {
    "linalg.indexed_generic": "write 'linalg.generic', and get the indices from 'linalg.index'",
    "linalg.tiled_loop": "write 'scf.forall' or 'scf.for' over slices",
    "linalg.range": "give offsets, sizes and strides to 'memref.subview'",
    "linalg.slice": "write 'memref.subview'",
    "linalg.conv": "write a named convolution, such as 'linalg.conv_2d_nhwc_hwcf'",
    "linalg.elemwise_unary": _ELEMENTWISE,
    "linalg.elemwise_binary": _ELEMENTWISE,
    "linalg.matmul_unsigned": _WITH_CAST.format("matmul"),
    **{f"linalg.{op}_transpose_{side}": _WITH_MAPS.format(op) for op in ("matmul", "batch_matmul") for side in "ab"},
    "vector.reshape": "write 'vector.shape_cast'",
    "vector.tuple": "pass the vectors one by one",
    "vector.extract_slices": "write 'vector.extract_strided_slice' for each slice",
    "vector.insert_slices": "write 'vector.insert_strided_slice' for each slice",
    "tosa.fully_connected": "write 'tosa.conv2d' with a 1x1 kernel, or 'tosa.matmul' and 'tosa.add'",
    "gpu.module_end": "delete it, as 'gpu.module' needs no terminator",
    "module_terminator": "delete it, as a module needs no terminator",
}

_RENAMED_DIALECTS = {"spv": "spirv", "mesh": "shard"}


def new_names(name: str) -> list[str]:
    """Returns today's names for a renamed op. Where there are several, the op's types decide."""
    dialect, _, rest = name.partition(".")
    if dialect in _RENAMED_DIALECTS:
        return [f"{_RENAMED_DIALECTS[dialect]}.{rest}"]
    return _RENAMED.get(name, "").split()


def is_old(name: str) -> bool:
    return name in _RENAMED


def instead_of(name: str) -> str | None:
    """Returns advice on what to write in place of a removed op."""
    return _REMOVED.get(name)
