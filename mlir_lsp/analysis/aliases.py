"""Which memrefs may share memory.

What a function's arguments may be follows from its calls. A function that can be called from outside the file may be
given anything, unless the user of this analysis chooses to assume that such callers pass distinct memory.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import product
from typing import Generic, NamedTuple, TypeVar

from mlir_lsp.analysis.accesses import is_memref
from mlir_lsp.dialects.shared.accessors import items
from mlir_lsp.interfaces.calls import callee_name, is_function, symbol_references
from mlir_lsp.ir.attributes import DenseArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from mlir_lsp.ir.layouts import strides_and_offset
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import FunctionType, MemRefType

#: The ops whose results have the same elements under the same indices as their sources.
CASTS = ("memref.cast", "memref.assume_alignment", "memref.memory_space_cast")
_ALLOCATIONS = ("memref.alloc", "memref.alloca", "gpu.alloc")
#: Views that give distinct elements distinct indices, if their source does.
_RESHAPES = ("memref.expand_shape", "memref.collapse_shape", "memref.transpose")

#: Where memory comes from: an allocation's result, a function's argument, a global's name, or None for anywhere.
Origin = Value | SymbolRefAttr | None
T = TypeVar("T")


def uncast(memref: Value) -> Value:
    seen = set()
    while (op := memref.defining_op) and op.is_read and op.name in CASTS and op not in seen:
        seen.add(op)
        memref = op.operands[0]
    return memref


def identity(memref: Value) -> Value | SymbolRefAttr:
    """Returns a key that is equal only for memrefs that are certain to be the same."""
    memref = uncast(memref)
    op = memref.defining_op
    return op.attribute("name", SymbolRefAttr) if op and op.is_read and op.name == "memref.get_global" else memref


def origins(memref: Value) -> set[Origin]:
    found: set[Origin] = set()
    pending = [memref]
    seen = set()
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        op = value.defining_op
        if op is None or not op.is_read:
            found.add(value if _function_of(value) else None)
        elif op.name in _ALLOCATIONS or op.name == "memref.get_global":
            found.add(identity(value))
        elif op.name in (*CASTS, *_RESHAPES, "arith.select") or op.has_trait("ViewLikeOpInterface"):
            sources = list(filter(is_memref, op.operands))
            pending += sources
            found |= set() if sources else {None}
        else:
            found.add(None)
    return found


def _function_of(value: Value) -> Operation | None:
    block = value.owner
    op = block.parent_op if isinstance(block, Block) else None
    return op if op and is_function(op) and op.body is block else None


def _is_noalias(origin: Origin) -> bool:
    """Whether it is an argument that promises, with `llvm.noalias`, to share its memory with nothing."""
    if not isinstance(origin, Value) or not (function := _function_of(origin)):
        return False
    own = items(function, "arg_attrs")[origin.index : origin.index + 1]
    return any(isinstance(each, DictionaryAttr) and "llvm.noalias" in dict(each.entries) for each in own)


def _type_keeps_elements_apart(memref: Value) -> bool:
    type_ = memref.type
    if not isinstance(type_, MemRefType):
        return False
    if type_.layout is None:
        return True
    layout = strides_and_offset(type_)
    return layout is not None and all(layout[0]) and _do_not_interleave(type_.shape, layout[0])


def has_distinct_elements(memref: Value) -> bool:
    """Whether different indices always mean different memory. A stride of 0, for one, defeats that."""
    type_ = memref.type
    if _type_keeps_elements_apart(memref):
        return True
    if not isinstance(type_, MemRefType) or (layout := strides_and_offset(type_)) is None or 0 in layout[0]:
        return False
    op = memref.defining_op
    if op is None or not op.is_read:
        return _function_of(memref) is not None and (None in layout[0] or None in type_.shape)
    if op.name == "memref.subview":
        is_spread = not op.operand_group("strides") and 0 not in op.attribute("static_strides", DenseArrayAttr).values
        return is_spread and has_distinct_elements(op.operands[0])
    return op.name in (*CASTS, *_RESHAPES) and has_distinct_elements(op.operands[0])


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
    #: Whether the operands match the arguments in order. With an unknown op, any operand may be any argument.
    is_in_order: bool = True

    def passed(self, argument: Value) -> Sequence[Value]:
        return self.operands[argument.index : argument.index + 1] if self.is_in_order else self.operands

    def origins(self, origin: Origin) -> set[Origin]:
        """Maps an origin in the callee to its origins in the caller."""
        if not isinstance(origin, Value):
            return {origin}
        return {found for value in self.passed(origin) for found in origins(value)}


class _CallerSearch(Generic[T]):
    """Follows a question from a function to its callers. Answers are kept, so a chain of calls is followed once."""

    def __init__(self, in_callers: Callable[[T], Sequence[T] | None]) -> None:
        #: Gives the question as each caller sees it, or None if the answer is already yes.
        self._in_callers = in_callers
        self._known: dict[T, bool] = {}

    def reaches_trouble(self, start: T) -> bool:
        came_from = {start: start}
        pending = [start]
        while pending:
            question = pending.pop()
            if self._known.get(question) is False:
                continue
            following = None if question in self._known else self._in_callers(question)
            if following is None:
                self._known[question] = True
                while question is not start:
                    question = came_from[question]
                    self._known[question] = True
                return True
            for outer in following:
                if outer not in came_from:
                    came_from[outer] = question
                    pending.append(outer)
        self._known.update(dict.fromkeys(came_from, False))
        return False


class Aliases:
    """The alias analysis of the file that `op` is in. Take a new one once its calls, or their memrefs, change.

    With `distinct_arguments`, callers outside the file are taken to pass memrefs that overlap neither each other, nor
    a global, nor themselves.
    """

    def __init__(self, op: Operation, distinct_arguments: bool = False) -> None:
        self._top = [op, *op.ancestors()][-1]
        self._distinct_arguments = distinct_arguments
        self._overlaps = _CallerSearch(self._pairs_in_callers)
        self._repeats = _CallerSearch(self._memrefs_in_callers)

    def may_alias(self, first: Value, second: Value) -> bool:
        return any(map(self._overlaps.reaches_trouble, product(origins(first), origins(second))))

    def may_repeat_elements(self, memref: Value) -> bool:
        """Whether two indices may mean the same memory. Unlike `has_distinct_elements`, it looks at the callers."""
        return self._repeats.reaches_trouble(memref)

    def _pairs_in_callers(self, pair: tuple[Origin, Origin]) -> list[tuple[Origin, Origin]] | None:
        """Returns the pair as each call passes it, or None if the two may overlap whatever those calls pass."""
        if None in pair or pair[0] is pair[1]:
            return None
        functions = [_function_of(origin) if isinstance(origin, Value) else origin for origin in pair]
        function = next((each for each in functions if isinstance(each, Operation)), None)
        # What a function allocates is none of its arguments.
        if not function or None in functions:
            return []
        if self._may_be_given_anything(function) and not any(map(_is_noalias, pair)):
            return None
        calls = self._calls.get(function.symbol_name, ())
        return [outer for call in calls for outer in product(call.origins(pair[0]), call.origins(pair[1]))]

    def _memrefs_in_callers(self, memref: Value) -> list[Value] | None:
        """Returns what each call passes for the memref, or None if it may repeat elements whatever they pass."""
        if not has_distinct_elements(memref):
            return None
        passed: list[Value] = []
        for origin in origins(memref) if isinstance(memref.type, MemRefType) and memref.type.layout is not None else ():
            if isinstance(origin, Value) and (function := _function_of(origin)):
                if self._may_be_given_anything(function) and not _type_keeps_elements_apart(origin):
                    return None
                passed += [value for call in self._calls.get(function.symbol_name, ()) for value in call.passed(origin)]
        return passed

    def _may_be_given_anything(self, function: Operation) -> bool:
        if self._distinct_arguments:
            return False
        visibility = function.optional_attribute("sym_visibility", StringAttr)
        is_private = visibility is not None and visibility.value == "private"
        is_exported = not is_private or "llvm.emit_c_interface" in function.attributes
        return is_exported or function.symbol_name not in self._only_called_here

    @cached_property
    def _only_called_here(self) -> set[str]:
        """The symbols that another function calls, and that nothing uses in any other way."""
        called: set[str] = set()
        escaping: set[str] = set()
        for op in self._top.walk():
            if not op.is_read:
                return set()
            for reference in symbol_references(op.attributes.values()):
                name = reference.path[-1]
                if op.name != "func.call":
                    escaping.add(name)
                elif all(outer.symbol_name != name for outer in op.ancestors()):
                    called.add(name)
        return called - escaping

    @cached_property
    def _calls(self) -> dict[str | None, list[_Call]]:
        """The calls that may reach each function, by its name."""
        calls: dict[str | None, list[_Call]] = defaultdict(list)
        indirect = []
        taken = []
        for op in filter(lambda op: op.is_read, self._top.walk()):
            if op.name == "gpu.launch_func":
                calls[op.attribute("kernel", SymbolRefAttr).path[-1]].append(_Call(op.operand_group("kernelOperands")))
            elif op.name == "func.call_indirect":
                indirect.append(_Call(op.operands[1:]))
            elif op.name == "func.constant":
                taken.append(op.attribute("value", SymbolRefAttr).path[-1])
            elif op.name == "func.call":
                calls[callee_name(op)].append(_Call(op.operands))
            elif memrefs := list(filter(is_memref, op.operands)):
                is_call = op.has_trait("CallOpInterface") and len(op.definition.operands) == 1
                call = _Call(op.operands) if is_call else _Call(memrefs, is_in_order=False)
                indirect += [call] if any(isinstance(type_, FunctionType) for type_ in op.operand_types) else []
                for reference in symbol_references(op.attributes.values()):
                    calls[reference.path[-1]].append(call)
        for name in taken:
            calls[name] += indirect
        return calls
