"""Times the server, over the protocol, on generated files. docs/measurements.md has the figures.

python benchmarks/editing.py [--lines 1000 100000] [--server mlir-lsp-server-22]
"""

import argparse
import random
import shlex
import statistics
import sys

from session import Session
from shapes import SHAPES

FIGURES = ("open", "keystroke", "new line", "stray brace", "completion")


def measure(command, text, edits):
    times = {figure: [] for figure in FIGURES}
    with Session(command) as session:
        times["open"].append(session.open(text))
        places = [n for n, line in enumerate(session.lines) if "arith.mulf %" in line]
        for line in random.Random(0).choices(places, k=edits):
            column = session.lines[line].index("mulf %") + len("mulf %")
            times["keystroke"] += session.insert_and_remove(line, column, "Z", is_error=True)
            times["new line"] += session.insert_and_remove(line, 0, "%new = arith.constant 1 : i8\n", is_error=False)
            times["stray brace"] += session.insert_and_remove(line, 0, "}", is_error=True)
            times["completion"].append(session.ask("completion", position={"line": line, "character": column})[0])
        return [*(f"{statistics.median(times[figure]):,.1f}" for figure in FIGURES), str(session.peak_megabytes())]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lines", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--edits", type=int, default=10, help="places to edit at")
    parser.add_argument("--server", type=shlex.split, default=[sys.executable, "-m", "mlir_lsp"])
    arguments = parser.parse_args()
    print(f"| Shape | Lines | {' | '.join(figure.capitalize() for figure in FIGURES)} | Peak MB |\n|---|{'---:|' * 7}")
    for name, shape in SHAPES.items():
        for lines in arguments.lines:
            row = measure(arguments.server, shape(lines, random.Random(0)), arguments.edits)
            print(f"| {name} | {lines:,} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
