"""Finds the op at which a program crashed. The parent process does this, as the child's memory may be damaged by then.

Before it runs, the child reports a `CodeMap`. On a fatal signal it reports the addresses on its call stack.
"""

import struct
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from mlir_lsp.source.diagnostics import Span

#: The opcodes of a DWARF line program.
_EXTENDED = 0
_COPY = 1
_ADVANCE_ADDRESS = 2
_ADVANCE_LINE = 3
_CONSTANT_ADVANCE = 8
_FIXED_ADVANCE = 9
_END_SEQUENCE = 1


class CodeMap(NamedTuple):
    """What is needed to map an address in the compiled program to the source of its op."""

    #: The address of the program's first function.
    start: int
    #: Its DWARF 4 line table, in hex. Line n stands for `origins[n - 1]`.
    line_table: str
    origins: list[Span]


def crash_site(code: CodeMap, frames: Sequence[int]) -> Span | None:
    """Returns the source of the innermost frame that is in the program. `frames` starts in the signal handler."""
    if not code.line_table:
        return None
    *rows, (end, _) = _rows(bytes.fromhex(code.line_table))
    # An instruction that LLVM made from several ops has no line, and counts with the one before it.
    rows = [(offset, line) for offset, line in rows if line]
    for inner, address in pairwise(frames):
        # A frame that a signal interrupted has the faulting instruction. Any other has the one after a call.
        offset = address - code.start - (inner != frames[1])
        if offset < end and (after := bisect_right(rows, offset, key=lambda row: row[0])):
            return code.origins[rows[after - 1][1] - 1]
    return None


def _rows(table: bytes) -> Iterator[tuple[int, int]]:
    """The offset and line of each row of the first sequence. The last row is its end."""
    step, _, _, line_base, line_range, opcode_base = struct.unpack_from("BBBbBB", table, 10)
    program = iter(table[10 + int.from_bytes(table[6:10], sys.byteorder) :])
    offset = 0
    line = 1
    for opcode in program:
        if opcode >= opcode_base:
            distance, change = divmod(opcode - opcode_base, line_range)
            offset += step * distance
            line += line_base + change
            yield offset, line
        elif opcode == _EXTENDED:
            if bytes(islice(program, _leb128(program)))[0] == _END_SEQUENCE:
                break
        elif opcode == _COPY:
            yield offset, line
        elif opcode == _ADVANCE_ADDRESS:
            offset += step * _leb128(program)
        elif opcode == _ADVANCE_LINE:
            line += _leb128(program, signed=True)
        elif opcode == _CONSTANT_ADVANCE:
            offset += step * ((255 - opcode_base) // line_range)
        elif opcode == _FIXED_ADVANCE:
            offset += int.from_bytes(bytes(islice(program, 2)), sys.byteorder)
        else:
            # The header says how many operands each of the others has.
            for _ in range(table[15 + opcode]):
                _leb128(program)
    yield offset, 0


def _leb128(data: Iterator[int], signed: bool = False) -> int:
    number = bits = 0
    for byte in data:
        number |= (byte & 0x7F) << bits
        bits += 7
        if byte < 0x80:
            break
    return number - (1 << bits) if signed and number >> (bits - 1) else number
