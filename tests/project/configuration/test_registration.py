"""Known, registered and loaded."""

import pytest
from support.lsp_client import Client, between

from mlir_lsp.cli.main import main
from mlir_lsp.dialects import bundled_registry
from mlir_lsp.document.document import Document
from mlir_lsp.ide.fixes import fixes_for
from mlir_lsp.project.config import FILE_NAME, read_config
from mlir_lsp.source.diagnostics import apply_edits

TEXT = """func.func @main() {
  %x = arith.constant 1 : i32
  %y = arith.addi %x, %x : i32
  "mine.show"(%y) : (i32) -> ()
  return
}
"""


def analysed(folder, settings, text=TEXT):
    (folder / FILE_NAME).write_text(settings)
    return Document(text, bundled_registry(), config=read_config(folder / FILE_NAME)).analyse()


def test_each_missing_step_is_named_and_fixed(tmp_path):
    settings = 'registered_dialects = ["func"]  # as in main.cpp\n'
    document = analysed(tmp_path, settings)
    known, unknown = document.diagnostics()
    assert (known.code, TEXT[slice(*known.span)]) == ("unregistered-dialect", "arith.constant")
    assert all(words in known.message for words in ("known but not registered", "DialectRegistry", "getDependent"))
    assert "is not registered" in unknown.message and "and not known" in unknown.message
    for diagnostic, name in ((known, "arith"), (unknown, "mine")):
        (fix,) = [fix for fix in fixes_for(document, diagnostic) if fix.other_file]
        assert fix.other_file.path == tmp_path / FILE_NAME
        assert apply_edits(settings, fix.edits) == settings.replace('"func"', f'"func", "{name}"')
    (only,) = analysed(tmp_path, 'registered_dialects = ["func", "arith", "mine"]').diagnostics()
    assert "registered in mlir-lsp.toml but not known" in only.message


def test_an_unregistered_op_is_still_checked(tmp_path):
    document = analysed(tmp_path, "registered_dialects = []", "%x = arith.addi %y, %y : i32")
    assert [d.code for d in document.diagnostics()] == ["unregistered-dialect", "undefined-value"]


def test_without_a_list_every_known_dialect_is_registered(tmp_path):
    document = analysed(tmp_path, "")
    (unknown,) = document.diagnostics()
    assert not any(fix.other_file for fix in fixes_for(document, unknown))


@pytest.mark.parametrize("command", [["check", "--fix"], ["opt"]])
def test_the_command_line_fails_and_changes_no_file(tmp_path, capsys, command):
    settings, text = 'registered_dialects = ["func"]', "%x = arith.constant 1 : i32\n"
    (tmp_path / FILE_NAME).write_text(settings)
    (tmp_path / "in.mlir").write_text(text)
    assert main([*command, str(tmp_path / "in.mlir")]) == 1
    assert "error[unregistered-dialect]" in "".join(capsys.readouterr())
    assert ((tmp_path / FILE_NAME).read_text(), (tmp_path / "in.mlir").read_text()) == (settings, text)


def test_the_editor_is_led_from_a_wrong_configuration_to_a_run(tmp_path):
    path, uri = tmp_path / FILE_NAME, (tmp_path / "in.mlir").as_uri()
    lines = ['registered_dialects = ["func", "mine"]', "[lowerings.mine]", 'rename."mine.show" = "vector.print"']

    def save():
        path.write_bytes("\r\n".join(lines).encode())
        client.tell("workspace/didChangeWatchedFiles", {"changes": [{"uri": path.as_uri(), "type": 2}]})

    def action(line, title):
        offered = client.about("codeAction", uri, range=between(line, 9, 9), context={"diagnostics": []})["result"]
        return next(each for each in offered if title in each["title"])

    def take(fix):
        (edit,) = fix["edit"]["changes"][path.as_uri()]
        line, column = edit["range"]["start"]["line"], edit["range"]["start"]["character"]
        lines[line] = lines[line][:column] + edit["newText"] + lines[line][column:]
        save()

    def mistakes():
        return client.notified("textDocument/publishDiagnostics", uri=path.as_uri())["diagnostics"]

    with Client() as client:
        client.initialize(initializationOptions={"runOutput": True})
        lines.append("summery = ''")
        save()
        client.open(TEXT, uri)
        assert [(d["code"], d["range"]) for d in mistakes()] == [("invalid-configuration", between(3, 0, 7))]
        lines.pop()
        take(action(1, "Register the dialect 'arith'"))
        assert mistakes() == []
        assert "'vector' is not loaded" in action(3, "Apply mine")["disabled"]["reason"]
        take(action(3, "Add 'vector' to the dependent dialects"))
        assert lines == [
            'registered_dialects = ["func", "mine", "arith"]',
            "[lowerings.mine]",
            'rename."mine.show" = "vector.print"\r\ndependent_dialects = ["vector"]\r\n',
        ]
        resolved = client.ask("codeAction/resolve", action(3, "Apply mine"))["result"]
        assert "vector.print %y" in str(resolved["edit"])
        done = client.ask("workspace/executeCommand", {"command": "mlirLsp.run", "arguments": [{"uri": uri}]})
        assert done["result"]["status"] == "ok"
        assert client.notified("mlirLsp/runOutput")["text"].strip() == "2"
