"""Runs the user's opt tool, and turns its failures into messages for the user."""

import os
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from mlir_lsp.external.supervisor import LimitReached, Supervisor, ending

LENIENT = "--allow-unregistered-dialect"
_LONGEST_QUOTE = 500


class ToolError(Exception):
    """A failure of the tool. Its text is for the user, and may quote the tool below the headline."""

    def __init__(self, headline: str, messages: str = "") -> None:
        super().__init__(f"{headline}\n{excerpt(messages)}".strip())
        self.headline = headline


class Output(NamedTuple):
    #: False if the tool rejected its input or its flags.
    ok: bool
    data: bytes
    messages: str

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").replace("\r\n", "\n")


def excerpt(messages: str) -> str:
    """Returns the start of the tool's messages, up to LLVM's stack dump. A failed assertion comes before that."""
    return messages.partition("PLEASE submit a bug report")[0].strip()[:_LONGEST_QUOTE]


class Tool(Supervisor):
    """The opt tool of one job, which may run it several times."""

    seconds: float

    def __init__(self, path: str, seconds: float) -> None:
        super().__init__(seconds)
        self.path = path
        self.name = os.path.basename(path)

    @property
    def typed_name(self) -> str:
        """The word that starts the tool in a shell."""
        return self.name if shutil.which(self.name) == self.path else self.path

    def run(self, flags: Sequence[str], source: str | bytes = b"") -> Output:
        """Runs the tool on the source. Raises ToolError unless it exits by itself with status 0 or 1."""
        data = source.encode(errors="replace") if isinstance(source, str) else source
        try:
            code, stdout, stderr = self.run_program([self.path, *flags], data)
        except LimitReached as limit:
            raise ToolError(f"{self.name} {limit}") from None
        except (OSError, ValueError) as error:
            raise ToolError(f"cannot run {self.path}: {getattr(error, 'strerror', None) or error}") from None
        messages = stderr.decode(errors="replace")
        if code not in (0, 1):
            raise ToolError(f"{self.name} {ending(code)}", messages)
        return Output(code == 0, stdout, messages)


def required(tool: Tool, output: Output) -> Output:
    if not output.ok:
        raise ToolError(f"{tool.name} failed: {excerpt(output.messages) or 'it gave no reason'}")
    return output
