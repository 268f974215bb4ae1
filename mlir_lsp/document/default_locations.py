"""Gives ops and block arguments that have no `loc(...)` the one that MLIR would: their place in the file."""

import re

from mlir_lsp.dialects.linalg.bodies import WITH_PAYLOAD
from mlir_lsp.document.part import Part
from mlir_lsp.document.splitting import MARKER
from mlir_lsp.ir.attributes import UNKNOWN_LOCATION, LocationAttr
from mlir_lsp.ir.operation import IMPLICIT, Operation
from mlir_lsp.source.buffer import TextBuffer
from mlir_lsp.syntax.cursor import TRIVIA
from mlir_lsp.verify.places import Places

_result_names = re.compile(rf"%(?:[^=/]|//[^\n]*\n)*={TRIVIA}").match


class DefaultLocations:
    """The default locations in one part. `buffer` holds the whole file, as lines are counted from its start."""

    def __init__(self, part: Part, file_name: str, buffer: TextBuffer) -> None:
        self._part = part
        self._file_name = file_name
        self._buffer = buffer
        self._text = buffer.text

    def add(self) -> None:
        part = self._part
        places = Places(part)
        # The implicit module is at 0:0 or, in a file that is split, just after its marker.
        start = part.start + len(MARKER) if self._text.startswith(MARKER, part.start) else part.start
        part.root.location = self._at(start) if part.start else LocationAttr.at(self._file_name, 0, 0)
        for op in part.root.walk():
            op.location = op.location or self._default(op, places)
            for argument in op.block_arguments():
                if argument.location is None:
                    name = places.definition(argument) if op.length else None
                    argument.location = self._at(name.start) if name else UNKNOWN_LOCATION

    def _default(self, op: Operation, places: Places) -> LocationAttr:
        """Returns the location of the op's name. An implicit op gets the location of its parent."""
        parent = op.parent_op
        if parent and not op.length:
            # The exception is the body of a named linalg op, which MLIR builds without locations.
            if op.source is not IMPLICIT and parent.name not in WITH_PAYLOAD:
                return UNKNOWN_LOCATION
            op = parent
        start = places.start(op)
        names = _result_names(self._text, start)
        return self._at(names.end() if names else start)

    def _at(self, offset: int) -> LocationAttr:
        line, column = self._buffer.position(offset)
        if not self._text.isascii():
            # MLIR counts columns in bytes.
            column = len(self._text[offset - column : offset].encode(errors="surrogateescape"))
        return LocationAttr.at(self._file_name, line + 1, column + 1)
