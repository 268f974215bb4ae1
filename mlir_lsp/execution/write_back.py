"""Copies what a function wrote to its memrefs into the objects that a Python caller passed for them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from numbers import Number
from typing import Any

import numpy

from mlir_lsp.analysis.accesses import accesses_of, is_memref
from mlir_lsp.execution.signatures import functions_in
from mlir_lsp.interfaces.calls import callee_name
from mlir_lsp.ir.operation import Operation


def write_back(arguments: Sequence[Any], changed: Mapping[int, Any], has_write: Callable[[int], bool]) -> None:
    """Updates all the changed arguments, or raises and updates none. Arguments are numbered from 1.

    The function worked on separate copies. If two arguments share memory, even a write that it undid later would have
    been seen through the other, so `has_write` is asked about those that did not change.
    """
    given = {number: each for number, each in enumerate(arguments, 1) if not isinstance(each, Number | numpy.generic)}
    pieces = {number: list(_pieces(each)) for number, each in given.items()}
    for number in given:
        written = f"the function writes to argument {number}"
        for piece in pieces[number] if number in changed else ():
            _check_writable(piece, changed[number].dtype, written)
        sharers = (other for other in given if other != number and _share(pieces[number], pieces[other]))
        if (other := next(sharers, None)) and (number in changed or has_write(number)):
            raise ValueError(f"{written}, which shares memory with argument {other}")
        if _repeats_elements(pieces[number]) and (number in changed or has_write(number)):
            raise ValueError(f"{written}, whose elements share memory with one another")
    for number in given.keys() & changed.keys():
        _update(given[number], changed[number])


def _is_nested(given: Any) -> bool:
    return isinstance(given, list | tuple) and not any(isinstance(item, Number | numpy.generic) for item in given)


def _pieces(given: Any) -> Iterator[Any]:
    """Yields the objects that hold the numbers: the innermost lists, or the array."""
    if _is_nested(given):
        for row in given:
            yield from _pieces(row)
    else:
        yield given


def _check_writable(piece: Any, dtype: Any, written: str) -> None:
    if isinstance(piece, list):
        return
    array = numpy.asarray(piece)
    if not numpy.may_share_memory(array, numpy.asarray(piece)):
        raise TypeError(f"{written}, so that must be an array or a list, not a {type(piece).__name__}")
    differs_in_sign = array.dtype.itemsize == dtype.itemsize and {array.dtype.kind, dtype.kind} <= {"i", "u"}
    if array.dtype.name != dtype.name and not differs_in_sign:
        raise TypeError(f"{written}, so that must be an array of {dtype}, not of {array.dtype}")
    if not array.flags.writeable:
        raise ValueError(f"{written}, which is read-only")


def _share(first: Sequence[Any], second: Sequence[Any]) -> bool:
    if not set(map(id, first)).isdisjoint(map(id, second)):
        return True
    arrays, others = ([piece for piece in side if not isinstance(piece, list | tuple)] for side in (first, second))
    return any(numpy.shares_memory(array, other) for array in arrays for other in others)


def _repeats_elements(pieces: Sequence[Any]) -> bool:
    """Whether two elements share memory, as in `[[0, 0]] * 2` or a sliding window."""
    if len(pieces) != 1 or isinstance(pieces[0], list | tuple):
        return len(set(map(id, pieces))) < len(pieces)
    array = numpy.asarray(pieces[0])
    if array.flags.forc:
        return False
    steps = (numpy.arange(size) * stride for size, stride in zip(array.shape, array.strides, strict=True))
    return bool(numpy.unique(sum(numpy.ix_(*steps))).size < array.size)


def _update(given: Any, new: Any) -> None:
    if _is_nested(given):
        for row, new_row in zip(given, new, strict=True):
            _update(row, new_row)
    elif isinstance(given, list):
        given[:] = new.tolist()
    else:
        numpy.copyto(numpy.asarray(given), new, casting="unsafe")


def has_write_to_argument(module: Operation, entry: str, position: int) -> bool:
    """Whether some op writes to that argument of the function, to a view of it, or to it in a callee."""
    functions = {function.symbol_name: function for function in reversed(list(functions_in(module)))}
    pending = list(filter(is_memref, functions[entry].body.arguments[position : position + 1]))
    seen = set(pending)
    while pending:
        memref = pending.pop()
        for user in memref.users:
            if any(access.is_write and access.memref is memref for access in accesses_of(user)):
                return True
            reached = list(user.results)
            if user.name == "func.call" and (callee := functions.get(callee_name(user))):
                reached = [
                    inner for outer, inner in zip(user.operands, callee.body.arguments, strict=False) if outer is memref
                ]
            elif not (user.has_trait("ViewLikeOpInterface") or user.name == "arith.select"):
                continue
            pending += [value for value in reached if is_memref(value) and value not in seen]
            seen.update(reached)
    return False
