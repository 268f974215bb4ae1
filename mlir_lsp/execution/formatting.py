"""Values as text, in the forms that mlir-runner and its support library use."""

import math
from collections.abc import Callable, Sequence

from mlir_lsp.execution.memory import Number, View


def number_text(number: Number, form: str = "g") -> str:
    if isinstance(number, complex):
        return f"({number_text(number.real, form)},{number_text(number.imag, form)})"
    if isinstance(number, int):
        return str(number)
    return "-nan" if math.isnan(number) and math.copysign(1, number) < 0 else format(number, form)


def _nested(items: Sequence[str], sizes: Sequence[int], join: Callable[[Sequence[str], int], str]) -> str:
    """Joins the items from the innermost dimension outwards. `join` takes one row and the number of its dimension."""
    for dimension in reversed(range(len(sizes))):
        size = sizes[dimension]
        groups = math.prod(sizes[:dimension])
        items = [join(items[group * size : (group + 1) * size], dimension) for group in range(groups)]
    return items[0]


def vector_text(items: Sequence[str], sizes: Sequence[int]) -> str:
    return _nested(items, sizes or (1,), lambda row, _: f"( {', '.join(row)} )")


def list_text(items: Sequence[str], sizes: Sequence[int]) -> str:
    return _nested(items, sizes, lambda row, _: f"[{', '.join(row)}]")


def shape_text(view: View) -> str:
    address = hex(view.data) if view.data else "0"
    return (
        f"base@ = {address} rank = {len(view.sizes)} offset = {view.offset} "
        f"sizes = {list(view.sizes)} strides = {list(view.strides)}"
    )


def memref_text(view: View, items: Sequence[str]) -> str:
    def join(row: Sequence[str], dimension: int) -> str:
        line_end = "\n" if dimension + 1 < len(view.sizes) else ""
        return "[" + f", {line_end}{' ' * (dimension + 1)}".join(row) + "]"

    return f"{shape_text(view)} data = \n{_nested(items, view.sizes or (1,), join)}\n"
