from support import analysed, rewriter_for

from mlir_lsp.transforms.reachability import rename_symbols, symbols_used


def test_renaming_reaches_references_in_arrays_and_dictionaries():
    text = """module {
      func.func private @f()
      func.func private @g() attributes {my.plain = @f, my.list = [@f], my.table = {inner = [@f], other = @g}}
    }"""
    table = [op for op in analysed(text).parts[0].root.walk() if op.name == "builtin.module"][-1]
    rename_symbols(rewriter_for(), table, {"f": "h"})
    renamed, user = table.body.ops
    assert renamed.symbol_name == "h"
    assert sorted(symbols_used(user)) == ["g", "h", "h", "h"]
