"""Which memrefs may share memory.

Distinct arguments of a function are taken to be distinct memory, apart from each other and from globals, unless a call
in the same file may pass it otherwise. The elements of one argument are taken to be distinct unless its type says not.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from mlir_lsp.analysis.accesses import is_memref
from mlir_lsp.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DictionaryAttr, SymbolRefAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import FunctionType, MemRefType

#: These give the same elements under the same indices.
_CASTS = ("memref.cast", "memref.assume_alignment", "memref.memory_space_cast")
_ALLOCATIONS = ("memref.alloc", "memref.alloca", "gpu.alloc")
#: Views that give distinct elements distinct indices, if their source does.
_RESHAPES = ("memref.expand_shape", "memref.collapse_shape", "memref.transpose")

#: An allocation's result, a function's argument, a global's name, or None for anything.
Origin = Value | SymbolRefAttr | None


def uncast(memref: Value) -> Value:
    seen = set()
    while (op := memref.defining_op) and op.is_read and op.name in _CASTS and op not in seen:
        seen.add(op)
        memref = op.operands[0]
    return memref


def identity(memref: Value) -> Value | SymbolRefAttr:
    """The same for memrefs that are certain to be the same."""
    memref = uncast(memref)
    op = memref.defining_op
    return op.attribute("name", SymbolRefAttr) if op and op.is_read and op.name == "memref.get_global" else memref


def origins(memref: Value) -> set[Origin]:
    found: set[Origin] = set()
    pending, seen = [memref], set()
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        op = value.defining_op
        if op is None or not op.is_read:
            found.add(value if _function_of(value) else None)
        elif op.name in _ALLOCATIONS or op.name == "memref.get_global":
            found.add(identity(value))
        elif op.name in (*_CASTS, *_RESHAPES, "arith.select") or op.has_trait("ViewLikeOpInterface"):
            sources = list(filter(is_memref, op.operands))
            pending += sources
            found |= set() if sources else {None}
        else:
            found.add(None)
    return found


def _function_of(value: Value) -> Operation | None:
    block = value.owner
    op = block.parent_op if isinstance(block, Block) else None
    return op if op and op.has_trait("FunctionOpInterface") and op.body is block else None


def has_distinct_elements(memref: Value) -> bool:
    """Whether different indices always mean different memory. A stride of 0, for one, defeats that."""
    type_ = memref.type
    if not isinstance(type_, MemRefType):
        return False
    if type_.layout is None:
        return True
    if (layout := strides_and_offset(type_)) is None or 0 in layout[0]:
        return False
    if None not in layout[0] and _do_not_interleave(type_.shape, layout[0]):
        return True
    op = memref.defining_op
    if op is None or not op.is_read:
        return _function_of(memref) is not None and (None in layout[0] or None in type_.shape)
    if op.name == "memref.subview":
        is_spread = not op.operand_group("strides") and 0 not in op.attribute("static_strides", DenseArrayAttr).values
        return is_spread and has_distinct_elements(op.operands[0])
    return op.name in (*_CASTS, *_RESHAPES) and has_distinct_elements(op.operands[0])


def _do_not_interleave(shape: tuple[int | None, ...], strides: tuple[int | None, ...]) -> bool:
    reach: int | None = 0
    for stride, size in sorted(zip((abs(s or 0) for s in strides), shape, strict=True), key=lambda pair: pair[0]):
        if size != 1:
            if reach is None or stride <= reach:
                return False
            reach = None if size is None else reach + stride * (size - 1)
    return True


class _Call(NamedTuple):
    operands: Sequence[Value]
    #: Otherwise, as with an unknown op that names the function, any of them may be any argument.
    is_in_order: bool = True

    def passed(self, argument: Value) -> Sequence[Value]:
        return self.operands[argument.index : argument.index + 1] if self.is_in_order else self.operands

    def origins(self, origin: Origin) -> set[Origin]:
        """In the caller, for one in the function that it calls."""
        if not isinstance(origin, Value):
            return {origin}
        return {found for value in self.passed(origin) for found in origins(value)}


class Aliases:
    """For the file that `op` is in. Take a new one once the IR changes."""

    def __init__(self, op: Operation) -> None:
        self._top = [op, *op.ancestors()][-1]

    def may_alias(self, first: Value, second: Value) -> bool:
        pending, seen = list(product(origins(first), origins(second))), set()
        while pending:
            if (pair := pending.pop()) in seen:
                continue
            seen.add(pair)
            if None in pair or pair[0] is pair[1]:
                return True
            functions = [_function_of(origin) if isinstance(origin, Value) else origin for origin in pair]
            function = next((each for each in functions if isinstance(each, Operation)), None)
            # What a function allocates is none of its arguments.
            if function and None not in functions:
                for call in self._calls.get(function.symbol_name, ()):
                    pending += product(call.origins(pair[0]), call.origins(pair[1]))
        return False

    def may_repeat_elements(self, memref: Value) -> bool:
        """Like `has_distinct_elements`, the other way round, and with a look at what the callers pass."""
        pending, seen = [memref], set()
        while pending:
            if (value := pending.pop()) in seen:
                continue
            seen.add(value)
            if not has_distinct_elements(value):
                return True
            if isinstance(value.type, MemRefType) and value.type.layout is not None:
                for origin in origins(value):
                    if isinstance(origin, Value) and (function := _function_of(origin)):
                        calls = self._calls.get(function.symbol_name, ())
                        pending += [value for call in calls for value in call.passed(origin)]
        return False

    @cached_property
    def _calls(self) -> dict[str | None, list[_Call]]:
        """Those that may be to a function of that name."""
        calls: dict[str | None, list[_Call]] = defaultdict(list)
        indirect, taken = [], []
        for op in filter(lambda op: op.is_read, self._top.walk()):
            if op.name == "gpu.launch_func":
                calls[op.attribute("kernel", SymbolRefAttr).path[-1]].append(_Call(op.operand_group("kernelOperands")))
            elif op.name == "func.call_indirect":
                indirect.append(_Call(op.operands[1:]))
            elif op.name == "func.constant":
                taken.append(op.attribute("value", SymbolRefAttr).path[-1])
            elif op.name == "func.call":
                calls[op.attribute("callee", SymbolRefAttr).path[-1]].append(_Call(op.operands))
            elif memrefs := list(filter(is_memref, op.operands)):
                is_call = op.has_trait("CallOpInterface") and len(op.definition.operands) == 1
                call = _Call(op.operands) if is_call else _Call(memrefs, is_in_order=False)
                indirect += [call] if any(isinstance(type_, FunctionType) for type_ in op.operand_types) else []
                for reference in symbol_references(op.attributes.values()):
                    calls[reference.path[-1]].append(call)
        for name in taken:
            calls[name] += indirect
        return calls


def symbol_references(attributes: Iterable[Attribute]) -> Iterator[SymbolRefAttr]:
    """Also those in arrays and dictionaries."""
    for value in attributes:
        if isinstance(value, SymbolRefAttr):
            yield value
        elif isinstance(value, ArrayAttr | DictionaryAttr):
            yield from symbol_references(value.items if isinstance(value, ArrayAttr) else dict(value.entries).values())
