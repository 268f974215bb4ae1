from support import analysed

from mlir_lsp.ide.outline import outline

SOURCE = """
#map = affine_map<(d0) -> (d0)>
#loc1 = loc(unknown)
!t = i32
module @outer {
  memref.global "private" @g : memref<f32>
  module { func.func private @f(i32) -> i1 }
  func.func @broken(%a: oops) {
    x.call @g
  }
}
// -----
x.func @opaque() {
  x.call @opaque
}
"""


def test_outline():
    def shape(entries):
        return [(SOURCE[slice(*entry.name_span)], entry.kind, *shape(entry.children)) for entry in entries]

    entries = outline(analysed(SOURCE))
    assert shape(entries) == [
        ("#map", "attribute alias"),
        ("!t", "type alias"),
        ("@outer", "module", ("@g", "variable"), ("module", "module", ("@f", "function")), ("@broken", "function")),
        ("@opaque", "function"),
    ]
    assert entries[2].children[1].children[0].detail == "(i32) -> i1"
