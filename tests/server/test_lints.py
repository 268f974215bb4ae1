from support.lsp_client import between

TEXT = """func.func @f(%m: memref<4xf32>, %x: f32) {
  %c = arith.constant 1 : i8
  affine.store %x, %m[4] : memref<4xf32>
  return
}
"""


def test_lints_follow_the_errors_and_an_edit_renews_them(client):
    client.open(TEXT)
    assert client.diagnostics() == []
    assert [(d["code"], d.get("tags")) for d in client.diagnostics()] == [
        ("unused-result", [1]),
        ("out-of-bounds", None),
    ]
    client.change(between(2, 22, 23), "3")
    assert client.diagnostics() == []
    assert [d["code"] for d in client.diagnostics()] == ["unused-result"]
