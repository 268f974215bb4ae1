"""Results and buffers as text. For an editor, large ones are shortened and floats have all the digits they need."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from mlir_lsp.execution.formatting import list_text, number_text, vector_text
from mlir_lsp.execution.memory import Number, View, bits_of, number_of, read, size_of
from mlir_lsp.ir.types import ComplexType, ShapedType, Type, VectorType, element_or_self

#: A buffer with more elements is shortened, to at most this many.
MOST_ELEMENTS = 1_000
#: How many entries are kept at each end of a dimension.
_EDGE = 3
#: This many significant digits tell any two f64 apart.
_MOST_DIGITS = 17


class Display:
    """Turns the values of one run into text, and remembers whether it left anything out."""

    def __init__(self, for_editor: bool) -> None:
        self._for_editor = for_editor
        self.has_shortened = False

    def result_text(self, slots: Iterator[int], type_: Type) -> str:
        """Takes from `slots` the scalars of one result."""
        if isinstance(type_, VectorType):
            lanes = [number_of(bits, type_.element) for bits in islice(slots, type_.count)]
            return vector_text([self._number_text(lane, type_.element) for lane in lanes], type_.shape)
        if isinstance(type_, ShapedType):
            return self.buffer_text(View.returned(slots, type_), type_)
        if isinstance(type_, ComplexType):
            return f"({self.result_text(slots, type_.element)},{self.result_text(slots, type_.element)})"
        return self._number_text(number_of(next(slots), type_), type_, "e")

    def _number_text(self, number: Number, element: Type, form: str = "g") -> str:
        return exact_text(number, element, form) if self._for_editor else number_text(number, form)

    def buffer_text(self, view: View, type_: Type) -> str:
        """Returns a buffer as nested lists. Only the elements that are shown are read."""
        element = element_or_self(type_)
        if not self._for_editor:
            return list_text([number_text(number) for number in view.numbers(element)], view.sizes)
        is_large = math.prod(size or 1 for size in view.sizes) > MOST_ELEMENTS
        kept = _kept_indices(view.sizes) if is_large else [range(size) for size in view.sizes]

        def text_at(offset: int, dimension: int) -> str:
            if dimension == len(kept):
                return exact_text(read(view.data + offset * size_of(element), element), element)
            stride = view.strides[dimension]
            entries = ["..." if at is None else text_at(offset + at * stride, dimension + 1) for at in kept[dimension]]
            has_rows = is_large and dimension + 1 < len(kept)
            return "[" + (",\n" + " " * (dimension + 1) if has_rows else ", ").join(entries) + "]"

        text = text_at(view.offset, 0)
        if not is_large:
            return text
        self.has_shortened = True
        shape = "x".join(map(str, (*view.sizes, element)))
        return f"{shape}, shortened:\n{text}"


def _kept_indices(sizes: Sequence[int]) -> Sequence[Sequence[int | None]]:
    """The indices to show in each dimension, with None for a gap. At a high rank, outer dimensions keep only one."""
    kept: list[Sequence[int | None]] = []
    count = 1
    for size in reversed(sizes):
        shown = max(1, min(size, 2 * _EDGE))
        if count * shown > MOST_ELEMENTS:
            kept.append([0, None])
            continue
        count *= shown
        kept.append(range(size) if size <= shown else [*range(_EDGE), None, *range(size - _EDGE, size)])
    return kept[::-1]


def exact_text(number: Number, element: Type, form: str = "g") -> str:
    """Returns the number as `mlir-lsp run` prints it, with more digits if it would be read back as another number."""
    if isinstance(element, ComplexType):
        return f"({exact_text(number.real, element.element)},{exact_text(number.imag, element.element)})"
    if not isinstance(number, float) or not math.isfinite(number):
        return number_text(number)
    texts = (format(number, f".{digits}{form}") for digits in range(6, _MOST_DIGITS + 1))
    return next((text for text in texts if bits_of(text, element) == bits_of(number, element)), repr(number))
