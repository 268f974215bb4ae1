"""Follows a memref that exposes a tensor's buffer, to tell whether the buffer may be freed after its last use."""

from collections.abc import Sequence

from mlir_lsp.analysis.accesses import is_memref
from mlir_lsp.conversions.bufferize.liveness import CHOICES, LOOPS, may_run_late, path_to
from mlir_lsp.dialects.memref.view_types import AnyMemRef
from mlir_lsp.interfaces.calls import callee_of
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import element_or_self
from mlir_lsp.transforms.tensor_ops import is_structured

_VIEWS = (
    *("memref.cast", "memref.subview", "memref.expand_shape", "memref.collapse_shape", "memref.reshape"),
    *("memref.reinterpret_cast", "memref.view", "memref.transpose", "memref.memory_space_cast"),
    *("memref.assume_alignment", "memref.distinct_objects", "memref.extract_strided_metadata"),
    *("arith.select", "vector.type_cast"),
)
_ACCESSES = (
    *("memref.load", "memref.store", "memref.copy", "memref.dim", "memref.rank", "memref.prefetch"),
    *("memref.atomic_rmw", "memref.generic_atomic_rmw", "linalg.softmax"),
    *("affine.load", "affine.store", "affine.vector_load", "affine.vector_store", "affine.prefetch"),
    *("vector.load", "vector.store", "vector.transfer_read", "vector.transfer_write", "vector.gather"),
    *("vector.scatter", "vector.maskedload", "vector.maskedstore", "vector.expandload", "vector.compressstore"),
    *("bufferization.clone", "bufferization.materialize_in_destination"),
)
_RUNTIME_FUNCTIONS = ("printMemref", "verifyMemRef", "memrefCopy")


class _Escapes(Exception):
    """Raised when an op may keep or free the memref."""


def local_views(memref: Value) -> list[Value]:
    """The memref and all views of it, if they are only read and written. Empty if one may be kept or freed."""
    try:
        views, is_returned = _Follower().follow(memref)
    except _Escapes:
        return []
    return [] if is_returned else views


class _Follower:
    def __init__(self) -> None:
        #: For each argument of a callee that was followed, whether the callee may return a view of it.
        self._is_returned: dict[Value, bool] = {}

    def follow(self, memref: Value) -> tuple[list[Value], bool]:
        """Returns the memref's views within its function, and whether that function returns one."""
        views = [memref]
        seen = {memref}
        is_returned = False
        for view in views:
            for user in view.users:
                if any(map(may_run_late, path_to(user, view)[:-1])):
                    raise _Escapes
                is_returned |= user.name == "func.return"
                new = [value for value in self._made_by(user, view, memref) if is_memref(value) and value not in seen]
                views += new
                seen.update(new)
        return views, is_returned

    def _made_by(self, user: Operation, view: Value, memref: Value) -> Sequence[Value]:
        """The values that may be views of `view` because of this use."""
        holder = user.parent_op
        if user.name in _VIEWS:
            return user.results
        if user.name == "func.call":
            return user.results if self._may_return(user, view) else []
        if user.name == "bufferization.to_tensor":
            # With `restrict` the tensor shares the buffer. The analysis follows it, but not into a callee.
            if "restrict" in user.attributes and memref in self._is_returned:
                raise _Escapes
            return []
        if user.name in LOOPS:
            return [*user.body.arguments, *user.results]
        if user.name in ("scf.yield", "affine.yield") and holder and path_to(holder, memref):
            if holder.name in (*CHOICES, *LOOPS):
                return [*(holder.body.arguments if holder.name in LOOPS else ()), *holder.results]
        elif user.name == "func.return" or _only_accesses(user):
            return []
        raise _Escapes

    def _may_return(self, call: Operation, view: Value) -> bool:
        callee = callee_of(call)
        if not callee.regions[0].blocks:
            if (callee.symbol_name or "").removeprefix("_mlir_ciface_").startswith(_RUNTIME_FUNCTIONS):
                return False
            raise _Escapes
        passed = zip(call.operands, callee.body.arguments, strict=True)
        arguments = [argument for operand, argument in passed if operand is view]
        for argument in arguments:
            if argument not in self._is_returned:
                # A recursive call must assume the worst until the answer is known.
                self._is_returned[argument] = True
                self._is_returned[argument] = self.follow(argument)[1]
        return any(self._is_returned[argument] for argument in arguments)


def _only_accesses(op: Operation) -> bool:
    """Whether the op only reads and writes elements. With a memref of memrefs, it may store a memref itself."""
    is_nested = any(isinstance(element_or_self(type_), AnyMemRef) for type_ in op.operand_types)
    return (op.name in _ACCESSES or is_structured(op)) and not is_nested
