from support.lsp_client import URI, Client, between

TEXT = """\
func.func @f(%x: i32) {
  %y = arith.addi %x, %x : i32
  "mine.use"(%y) : (i32) -> ()
  return
}
"""


def test_status_counts_dialects_and_follows_edits():
    with Client() as client:
        client.initialize(initializationOptions={"status": True}).open(TEXT)
        status = client.notified("mlirLsp/status", uri=URI, version=1)
        assert status["dialects"] == [
            {"name": "arith", "origin": "bundled", "ops": 1, "unchecked": 0},
            {"name": "func", "origin": "bundled", "ops": 2, "unchecked": 0},
            {"name": "mine", "origin": "unknown", "ops": 1, "unchecked": 1},
        ]
        assert status["missingPackages"] == []
        client.change(between(2, 0, 0, 3), "")
        assert [found["name"] for found in client.notified("mlirLsp/status", version=2)["dialects"]] == [
            "arith",
            "func",
        ]
