"""Finds the memref that covers the whole buffer under a view. A descriptor does not say how large its buffer is."""

from collections import defaultdict
from functools import cached_property

from mlir_lsp.analysis.aliases import CASTS
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.transforms.reachability import symbols_used

_BUFFERS = ("memref.alloc", "memref.alloca", "memref.realloc", "memref.get_global")
#: The ops whose results count their offsets from the same address as their sources do.
_VIEWS = (
    *(*CASTS, "memref.subview", "memref.expand_shape", "memref.collapse_shape", "memref.transpose"),
    *("memref.reinterpret_cast", "memref.extract_strided_metadata"),
)


class WholeBuffers:
    """Finds whole buffers. It relies on our runner giving each argument of the entry function a buffer of its own."""

    def __init__(self, root: Operation) -> None:
        self._root = root
        self._verdicts: dict[Value, bool] = {}

    def under(self, view: Value) -> Value | None:
        """Returns the memref that covers the view's whole buffer, or None if that cannot be told."""
        buffer = _source(view, _VIEWS)
        if buffer not in self._verdicts:
            self._verdicts[buffer] = self._is_whole(buffer)
        return buffer if self._verdicts[buffer] else None

    def _is_whole(self, memref: Value) -> bool:
        """Whether it is a dense allocation, or an argument to which every call passes one."""
        pending = [memref]
        seen = {memref}
        while pending:
            value = pending.pop()
            maker = value.defining_op
            if getattr(value.type, "layout", None) is not None or (maker and maker.name not in _BUFFERS):
                return False
            if maker:
                continue
            function = value.block.parent_op if value.block else None
            if function is None or function.name != "func.func" or function.body is not value.block:
                return False
            for call in self._references[function.symbol_name]:
                if call.name != "func.call" or value.index >= len(call.operands):
                    return False
                if (passed := _source(call.operands[value.index], CASTS)) not in seen:
                    seen.add(passed)
                    pending.append(passed)
        return True

    @cached_property
    def _references(self) -> dict[str | None, list[Operation]]:
        found: dict[str | None, list[Operation]] = defaultdict(list)
        for op in self._root.walk():
            for name in () if op.regions else symbols_used(op):
                found[name].append(op)
        return found


def _source(view: Value, through: tuple[str, ...]) -> Value:
    while (op := view.defining_op) and op.name in through:
        view = op.operands[0]
    return view
