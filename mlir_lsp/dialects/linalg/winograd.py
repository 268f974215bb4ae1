"""The three Winograd transforms. F(m, r) makes m outputs with a filter of r, from a tile of m + r - 1 inputs."""

from collections.abc import Callable, Sequence

from mlir_lsp.dialects.linalg.reporting import blame, size_text, spelt
from mlir_lsp.dialects.shared.sizes import ranked, shapes_agree
from mlir_lsp.ir.attributes import IntegerAttr
from mlir_lsp.ir.operation import Operation
from mlir_lsp.ir.types import Shape
from mlir_lsp.verify.rules import Findings, rule

#: (m, r), in the order of the values of `fmr`.
_SCHEMES = ((2, 3), (4, 3), (2, 5))
_AXES = ("height", "width")


def _filter_transform(source: Shape, _output: Shape, m: int, r: int) -> Sequence[int | None] | str:
    filters, *sizes, channels = source
    for axis, size in zip(_AXES, sizes, strict=True):
        if size not in (r, 1):
            return f"expect filter {axis} either equals to r or 1: r is {r}, but got {size_text(size)}"
    if r not in sizes:
        return f"expect either filter height or width equals to r, which is {r}"
    return [*(m + r - 1 if size == r else 1 for size in sizes), channels, filters]


def _input_transform(source: Shape, output: Shape, m: int, r: int) -> Sequence[int | None] | str:
    batch, *sizes, channels = source

    def tile_and_count(size: int | None, stated_tile: int | None) -> tuple[int, int | None]:
        if size is None:
            return m + r - 1, None
        if stated_tile == 1:
            return 1, size
        room = size - (r - 1)
        return m + r - 1, room // m if room >= 0 else -(-room // m)

    (height, rows), (width, columns) = map(tile_and_count, sizes, output)
    return [height, width, rows, columns, batch, channels]


def _output_transform(source: Shape, _output: Shape, m: int, r: int) -> Sequence[int | None] | str:
    sizes: list[int | None] = []
    for axis, tile, count in zip(_AXES, source[:2], source[2:4], strict=True):
        if tile is None or count is None:
            sizes.append(None)
        elif tile in (1, m + r - 1):
            sizes.append(count if tile == 1 else count * m)
        else:
            return f"expect input {axis} equals to input tile size {m + r - 1}, or 1, but got {tile}"
    return [source[4], *sizes, source[5]]


#: Each gives the output's shape, or says what is wrong with the source's.
_TRANSFORMS: dict[str, Callable[[Shape, Shape, int, int], Sequence[int | None] | str]] = {
    "linalg.winograd_filter_transform": _filter_transform,
    "linalg.winograd_input_transform": _input_transform,
    "linalg.winograd_output_transform": _output_transform,
}


@rule(*_TRANSFORMS)
def _transform(op: Operation) -> Findings:
    source, output = map(ranked, op.operand_types)
    wanted = _TRANSFORMS[op.name](source.shape, output.shape, *_SCHEMES[op.attribute("fmr", IntegerAttr).value])
    if isinstance(wanted, str):
        yield blame(op, wanted, 0, "operand-type")
    elif not shapes_agree(tuple(wanted), output.shape):
        message = f"the output shape is not expected: it must be {spelt(wanted)}, but got {spelt(output.shape)}"
        yield blame(op, message, 1, "type-relation")
