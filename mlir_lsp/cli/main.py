"""The `mlir-lsp` command. Only the chosen command's module is imported, so each starts quickly."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from mlir_lsp import __version__

#: Each is a module here, with `add_arguments(parser)` and `run(arguments)`, and perhaps `respell(word)`.
COMMANDS = {
    "check": "report what is wrong in files and folders",
    "opt": "run passes and print the result, as mlir-opt does",
    "fmt": "tidy the white space in files and folders",
    "explain": "show the page of a diagnostic's code",
    "run": "lower a program, compile it and run it",
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        return _command(words[0], words[1:]) if words and words[0] in COMMANDS else _serve(words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        # A reader that has gone, as `head` does, is no error.
        if not isinstance(error, BrokenPipeError):
            print(f"mlir-lsp: error: {error.filename or 'cannot go on'}: {error.strerror or error}", file=sys.stderr)
        # Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _command(name: str, words: Sequence[str]) -> int:
    # Imports leave no garbage, so collecting during them, and again at exit, would only slow the start.
    gc.disable()
    from mlir_lsp.cli.inputs import InputError

    module = import_module(f"mlir_lsp.cli.{name}")
    gc.freeze()
    gc.enable()
    sys.stdout = sys.stdout or io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    parser = argparse.ArgumentParser(prog=f"mlir-lsp {name}", description=COMMANDS[name], allow_abbrev=False)
    module.add_arguments(parser)
    words = list(map(getattr(module, "respell", str), words))
    try:
        status = int(module.run(parser.parse_intermixed_args(words)))
        sys.stdout.flush()
        return status
    except InputError as error:
        print(f"mlir-lsp: error: {error}", file=sys.stderr)
        return 1


def _serve(words: list[str]) -> int:
    listing = "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="mlir-lsp",
        usage="mlir-lsp [--stdio] [--opt-tool PATH] | mlir-lsp COMMAND ...",
        description=f"With no command, the language server, on stdio.\n\ncommands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mlir-lsp {__version__}")
    parser.add_argument("--stdio", action="store_true", help="the default")
    parser.add_argument("--opt-tool", default="", metavar="PATH", help="your mlir-opt, unless the editor names one")
    parser.add_argument("--opt-tool-timeout", type=float, metavar="SECONDS", help="its time limit (default 30)")
    # What clients pass to mlir-lsp-server, so that we can stand in for it.
    for flag in ("--log", "--input-style", "--clientProcessId"):
        parser.add_argument(flag, help=argparse.SUPPRESS)
    for flag in ("--pretty", "--lit-test"):
        parser.add_argument(flag, nargs="?", help=argparse.SUPPRESS)
    if words and words[0] != "help" and not words[0].startswith("-"):
        problem = "a command must come before" if os.path.exists(words[0]) else "unknown command"
        parser.error(f"{problem} '{words[0]}'; the commands are {', '.join(COMMANDS)}")
    arguments = parser.parse_args(["--help"] if words[:1] == ["help"] else words)
    if arguments.opt_tool_timeout is not None and not arguments.opt_tool_timeout > 0:
        parser.error("--opt-tool-timeout takes a positive number of seconds")
    if sys.stdin.isatty():
        print("mlir-lsp: waiting for an editor on stdin; see `mlir-lsp --help` for the commands", file=sys.stderr)
    from mlir_lsp.server.main import serve

    return serve(arguments.opt_tool, arguments.opt_tool_timeout)
