"""A copy gives its target what the source held before, however the two overlap."""

import numpy
from support.running import output_of

TYPE = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
#: The offset and strides of each side, for a 3x3 view of 20 elements.
LAYOUTS = [
    ((0, 3, 1), (1, 3, 1)),
    ((1, 3, 1), (0, 3, 1)),
    ((0, 3, 1), (0, 1, 3)),
    ((8, -3, -1), (0, 3, 1)),
    ((0, 3, 1), (8, 3, 1)),
    ((0, 3, 1), (10, 3, 1)),
]


def places(offset, *strides):
    return [offset + row * strides[0] + column * strides[1] for row in range(3) for column in range(3)]


def test_overlapping_views():
    text = f"""func.func @view(%m: memref<20xi32>, %layout: vector<3xindex>) -> {TYPE} {{
      %c3 = arith.constant 3 : index
      %parts:3 = vector.to_elements %layout : vector<3xindex>
      %view = memref.reinterpret_cast %m to offset: [%parts#0], sizes: [%c3, %c3], strides: [%parts#1, %parts#2]
        : memref<20xi32> to {TYPE}
      return %view : {TYPE}
    }}
    func.func @main(%layouts: memref<?x2x3xindex>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %count = memref.dim %layouts, %c0 : memref<?x2x3xindex>
      %numbers = arith.constant dense<{list(range(20))}> : vector<20xi32>
      %m = memref.alloca() : memref<20xi32>
      scf.for %i = %c0 to %count step %c1 {{
        %from = vector.load %layouts[%i, %c0, %c0] : memref<?x2x3xindex>, vector<3xindex>
        %to = vector.load %layouts[%i, %c1, %c0] : memref<?x2x3xindex>, vector<3xindex>
        %a = func.call @view(%m, %from) : (memref<20xi32>, vector<3xindex>) -> {TYPE}
        %b = func.call @view(%m, %to) : (memref<20xi32>, vector<3xindex>) -> {TYPE}
        vector.store %numbers, %m[%c0] : memref<20xi32>, vector<20xi32>
        memref.copy %a, %b : {TYPE} to {TYPE}
        %ranked = vector.load %m[%c0] : memref<20xi32>, vector<20xi32>
        vector.print %ranked : vector<20xi32>
        vector.store %numbers, %m[%c0] : memref<20xi32>, vector<20xi32>
        %u = memref.cast %a : {TYPE} to memref<*xi32>
        memref.copy %u, %b : memref<*xi32> to {TYPE}
        %unranked = vector.load %m[%c0] : memref<20xi32>, vector<20xi32>
        vector.print %unranked : vector<20xi32>
      }}
      return
    }}"""
    wanted = []
    for source, target in LAYOUTS:
        numbers = numpy.arange(20)
        numbers[places(*target)] = places(*source)
        wanted += [f"( {', '.join(map(str, numbers))} )"] * 2
    assert output_of(text, str(numpy.array(LAYOUTS).tolist())).splitlines() == wanted
