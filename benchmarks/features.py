"""Times each request that an editor makes, on generated files. docs/measurements.md has the figures.

python benchmarks/features.py [--lines 100000] [--only WORD...]
"""

import argparse
import random
import shlex
import statistics
import sys
from collections import defaultdict

from session import URI, Refused, Session
from shapes import SHAPES

ACTIONS = {
    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}},
    "resolveSupport": {"properties": ["edit"]},
    "disabledSupport": True,
}
CAPABILITIES = {"textDocument": {"codeAction": ACTIONS, "hover": {"contentFormat": ["markdown"]}}}
OPTIONS = {"tabSize": 2, "insertSpaces": True}
SCREEN = 60
#: By a word of an action's title, the first that fits.
ACTIONS = {
    "whole module": "A pass on the module",
    "to the function": "A pass on the function",
    "Apply": "A pass on an op or a loop",
    "Write": "To generic form",
    "Extract": "Extracting an alias",
    "Renumber": "Renumbering",
}


def point(line, column=0):
    return {"line": line, "character": column}


def requests_at(session, line):
    """By name: the method, and its parameters. The line has an `arith.mulf`."""
    text = session.lines[line]
    op, value = point(line, text.index("mulf")), point(line, text.index("mulf %") + len("mulf %"))
    screen = {"start": point(line), "end": point(line + SCREEN)}
    return {
        "Hover on an op": ("hover", {"position": op}),
        "Hover on a value": ("hover", {"position": value}),
        "Signature help": ("signatureHelp", {"position": value}),
        "Definition": ("definition", {"position": value}),
        "References": ("references", {"position": value, "context": {"includeDeclaration": True}}),
        "Highlight": ("documentHighlight", {"position": value}),
        "Rename": ("rename", {"position": value, "newName": "%renamed"}),
        "Selection ranges": ("selectionRange", {"positions": [value]}),
        "Inlay hints, a screen": ("inlayHint", {"range": screen}),
        "Semantic tokens, a screen": ("semanticTokens/range", {"range": screen}),
        "Formatting, a screen": ("rangeFormatting", {"range": screen, "options": OPTIONS}),
        "Listing actions": ("codeAction", {"range": {"start": op, "end": op}, "context": {"diagnostics": []}}),
        "Outline": ("documentSymbol", {}),
        "Folding": ("foldingRange", {}),
        "Lenses": ("codeLens", {}),
        "Links": ("documentLink", {}),
        "Formatting, all": ("formatting", {"options": OPTIONS}),
    }


def time_requests(session, lines, is_wanted, times):
    """Each round follows an edit, as an editor's requests do."""
    tokens = None
    for line in lines:
        session.insert_and_remove(line, 0, "%new = arith.constant 1 : i8\n", is_error=False)
        for name, (method, params) in requests_at(session, line).items():
            if is_wanted(name):
                times[name].append(session.ask(method, **params)[0])
        if is_wanted("Semantic tokens") and tokens is None:
            elapsed, tokens = session.ask("semanticTokens/full")
            times["Semantic tokens, all"].append(elapsed)
        elif is_wanted("Semantic tokens"):
            elapsed, tokens = session.ask("semanticTokens/full/delta", previousResultId=tokens["resultId"])
            times["Semantic tokens, delta"].append(elapsed)


def time_actions(session, first, is_wanted, times):
    """Those of an op and of the ops around it, and of the nearest shaped type. Of each kind, the slowest."""
    seen = set()
    for line in range(first, first - 4, -1):
        text = session.lines[line]
        for column in {len(text) - len(text.lstrip()), max(0, text.rfind("x"))}:
            at = {"start": point(line, column), "end": point(line, column)}
            for action in session.ask("codeAction", range=at, context={"diagnostics": []})[1]:
                title = action["title"]
                kind = next((kind for word, kind in ACTIONS.items() if word in title), title)
                if "data" in action and title not in seen and is_wanted(kind):
                    seen.add(title)
                    try:
                        elapsed = session.exchange("codeAction/resolve", action, request=True)[0]
                        times[kind] = [max([elapsed, *times[kind]])]
                    except Refused as reason:
                        print(f"{title}: {reason}", file=sys.stderr)
                    # The next action should not pay for collecting this one's garbage.
                    session.ask("hover", position=point(0))


def time_pipeline(session, line, is_wanted, times):
    """Only where the file has many functions, as it takes the function at the cursor."""
    name = "Pipeline view of a function, to cf"
    if is_wanted(name) and sum("func.func" in text for text in session.lines) > 1:
        params = {"command": "mlirLsp.lowerTo", "arguments": [{"uri": URI, "line": line, "level": "cf"}]}
        elapsed, answer = session.exchange("workspace/executeCommand", params, request=True)
        assert answer["ok"]
        times[name].append(elapsed)


def measure(command, text, is_wanted):
    times = defaultdict(list)
    with Session(command, CAPABILITIES) as session:
        session.open(text)
        lines = random.Random(0).choices([n for n, line in enumerate(session.lines) if "arith.mulf %" in line], k=3)
        time_requests(session, lines, is_wanted, times)
        time_pipeline(session, lines[0], is_wanted, times)
        time_actions(session, lines[0], is_wanted, times)
    return {name: statistics.median(found) for name, found in times.items() if found}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--only", nargs="+", default=[""], help="take the rows that have one of these words")
    parser.add_argument("--server", type=shlex.split, default=[sys.executable, "-m", "mlir_lsp"])
    arguments = parser.parse_args()

    def is_wanted(name):
        return any(word in name for word in arguments.only)

    texts = (shape(arguments.lines, random.Random(0)) for shape in SHAPES.values())
    columns = [measure(arguments.server, text, is_wanted) for text in texts]
    print(f"| Request | {' | '.join(SHAPES)} |\n|---|{'---:|' * len(SHAPES)}")
    for name in {name: None for column in columns for name in column}:
        print(
            f"| {name} | {' | '.join(f'{max(1, column[name]):,.0f}' if name in column else '' for column in columns)} |"
        )


if __name__ == "__main__":
    main()
