"""Chains of slices, with static and dynamic entries and dropped dimensions, hold what NumPy says once bufferized."""

from itertools import count

import numpy
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support.running import output_of

SHAPE = (3, 4, 3)
KERNELS, STEPS = 8, 4


class Tensor:
    def __init__(self, name, values, sizes):
        self.name, self.values = name, values
        self.type = "tensor<" + "".join(f"{size}x" for size in sizes) + "index>"


class Writer:
    def __init__(self, random):
        self.random, self.numbers, self.printed = random, count(), []
        self.lines = [f"%c{n} = arith.constant {n} : index" for n in range(100)]

    def define(self, text, values, sizes):
        tensor = Tensor(f"%t{next(self.numbers)}", values, sizes)
        self.lines.append(f"{tensor.name} = {text} {tensor.type}")
        return tensor

    def entry(self, number):
        return self.random.choice((number, number, f"%c{number}"))

    def slice(self, whole):
        """Its three lists, the sizes of its type, and the elements that it takes."""
        lists, sizes, places = ([], [], []), [], []
        for extent in whole.values.shape:
            size = self.random.choice((1, self.random.randint(1, extent)))
            stride = self.random.choice([step for step in (1, 2) if (size - 1) * step < extent])
            offset = self.random.randrange(extent - (size - 1) * stride)
            for entries, number in zip(lists, (offset, size, stride), strict=True):
                entries.append(self.entry(number))
            is_dropped = lists[1][-1] == 1 and self.random.random() < 0.5
            sizes += [] if is_dropped else [size if lists[1][-1] == size else "?"]
            places.append(offset if is_dropped else slice(offset, offset + size * stride, stride))
        return " ".join(f"[{', '.join(map(str, entries))}]" for entries in lists), sizes, tuple(places)

    def updated(self, whole, sizes, depth):
        """Changes one element, within slices of slices, and puts each slice back."""
        values = numpy.array(whole.values)
        if depth and values.ndim:
            lists, inner, places = self.slice(whole)
            text = f"tensor.extract_slice {whole.name}{lists} : {whole.type} to"
            part = self.updated(self.define(text, numpy.array(values[places]), inner), inner, depth - 1)
            values[places] = part.values
            text = f"tensor.insert_slice {part.name} into {whole.name}{lists} : {part.type} into"
        else:
            place = tuple(map(self.random.randrange, values.shape))
            values[place] = self.random.randrange(50, 100)
            text = f"tensor.insert %c{values[place]} into {whole.name}[{indices(place)}] :"
        result = self.define(text, values, sizes)
        # While the old tensor is still needed, the write cannot be in place.
        if self.random.random() < 0.2:
            self.show(whole)
        return result

    def show(self, tensor):
        for place, value in numpy.ndenumerate(tensor.values):
            name = f"%x{next(self.numbers)}"
            self.lines.append(f"{name} = tensor.extract {tensor.name}[{indices(place)}] : {tensor.type}")
            self.lines.append(f"vector.print {name} : index")
            self.printed.append(str(value))

    def kernel(self):
        values = numpy.arange(numpy.prod(SHAPE)).reshape(SHAPE)
        tensor = self.define(f"arith.constant dense<{values.tolist()}> :", values, SHAPE)
        for _ in range(STEPS):
            tensor = self.updated(tensor, SHAPE, self.random.randint(1, 3))
        self.show(tensor)


def indices(place):
    return ", ".join(f"%c{index}" for index in place)


@settings(max_examples=2, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_slices_hold_what_numpy_says(random):
    writer = Writer(random)
    for _ in range(KERNELS):
        writer.kernel()
    text = "\n".join(["func.func @main() {", *writer.lines, "return\n}"])
    assert output_of(text).split() == writer.printed
