"""The parts of the extension that need no VS Code, run in Node."""

import json
import shutil
import subprocess
from pathlib import Path

from support import require

EXTENSION = Path(__file__).parents[2] / "vscode-extension"


def evaluated(module, expression, cases):
    """`expression` for each of the cases, which it sees as `given`; or the message of what it throws."""
    require(shutil.which("node") and (EXTENSION / "node_modules").is_dir(), "the extension's npm packages (npm ci)")
    source = f"""import * as tested from "./src/{module}";
    const attempt = (given) => {{ try {{ return {expression}; }} catch (error) {{ return error.message; }} }};
    console.log(JSON.stringify({json.dumps(cases)}.map(attempt)));"""
    bundle = [EXTENSION / "node_modules/.bin/esbuild", "--bundle"]
    script = subprocess.check_output(bundle, input=source, text=True, cwd=EXTENSION)
    return json.loads(subprocess.check_output(["node"], input=script, text=True))


def test_passes_are_split_as_a_shell_would():
    cases = {
        "--cse  -canonicalize": ["cse", "canonicalize"],
        "--tile='a=1 b=2' \"--x=c d\" e\\ f": ["tile=a=1 b=2", "x=c d", "e f"],
        """a='b="c, d"' e="f=\\"g\\"" """: ['a=b="c, d"', 'e=f="g"'],
        "func.func(cse, tile{a=1 b='c }'}) d, e": ["func.func(cse, tile{a=1 b='c }'})", "d,e"],
        "--a \\ --b ''": ["a", "b"],
        "--pass-pipeline='a(b)' --pass-pipeline 'c, d'": ["a(b)", "c, d"],
        "a='b": "A ' is not closed.",
        "a{b c": "A bracket is not closed.",
    }
    assert evaluated("flags", "tested.splitFlags(given)", [*cases]) == [*cases.values()]


def parts(*names):
    return "// -----\n".join(f"func.func @{name}() {{\n  call @for_{name}()\n}}\n" for name in names)


def test_a_bookmark_stays_on_its_part_and_function():
    def change(start, end, text):
        return {"range": {"start": {"line": start, "character": 0}, "end": {"line": end, "character": 0}}, "text": text}

    def replaced(text, name=None):
        return {"changes": [change(0, 7, text)], "text": text, "name": name}

    cases = [
        ({"changes": [change(0, 0, "\n\n")], "text": "\n\n" + parts("a", "b")}, 7),
        (replaced(parts("new", "a", "b")), 9),
        (replaced(parts("b", "a")), 1),
        (replaced(parts("a", "renamed")), 5),
        (replaced(parts("a", "b").replace("func.func @b", "func.func private @c()\n\nfunc.func @b"), "b"), 6),
        (replaced(parts("a")), "The part that was lowered is gone. Choose Lower to… again."),
    ]
    find = f"""((mark) => (mark.follow(given.changes), mark.findPart(given.text, given.name)))
        (new tested.Bookmark({json.dumps(parts("a", "b"))}, 5))"""
    assert evaluated("bookmark", find, [given for given, _ in cases]) == [found for _, found in cases]
