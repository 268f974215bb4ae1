"""Where a pointer may go: the values that may hold it, and the ops that may write through it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from mlir_lsp.conversions.to_llvm.lowering import HELPER_PREFIX
from mlir_lsp.conversions.to_llvm.types import UNRANKED_DESCRIPTOR
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.interfaces.constants import constant_of
from mlir_lsp.ir.attributes import SymbolRefAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.types import Type, element_or_self

_COPIES = ("llvm.intr.memcpy", "llvm.intr.memcpy.inline", "llvm.intr.memmove")
#: The operand that each op writes through.
_WRITTEN = {
    **dict.fromkeys((*_COPIES, "llvm.intr.memset", "llvm.intr.memset.inline", "llvm.atomicrmw", "llvm.cmpxchg"), 0),
    **dict.fromkeys(("llvm.store", "llvm.intr.masked.store", "llvm.intr.masked.scatter"), 1),
    **dict.fromkeys(("llvm.intr.masked.compressstore", "llvm.intr.matrix.column.major.store"), 1),
}


@dataclass
class Reach:
    """Where a pointer may go. It is conservative: an aggregate holds the pointer if any member may."""

    values: set[Value] = field(default_factory=set)
    #: Each op that may write through the pointer, with the address that it is given.
    writes: list[tuple[Operation, Value]] = field(default_factory=list)
    #: Whether it goes where it cannot be followed: into the heap, an integer or an indirect call.
    escapes: bool = False


@cache
def _holds_pointer(type_: Type) -> bool:
    if llvm.is_struct(type_):
        return any(map(_holds_pointer, llvm.members(type_)))
    return _holds_pointer(llvm.element(type_)) if llvm.is_array(type_) else llvm.is_pointer(element_or_self(type_))


def is_helper(function: Operation | None) -> bool:
    """Whether a lowering added the function, for many ops to call."""
    return function is not None and (function.symbol_name or "").startswith(HELPER_PREFIX)


def base_of(pointer: Value) -> Value:
    """The pointer that an address was computed from."""
    while (op := pointer.defining_op) and op.name in ("llvm.getelementptr", "llvm.addrspacecast"):
        pointer = op.operands[0]
    return pointer


def _symbol_used(op: Operation) -> str | None:
    reference = op.attributes.get("callee") or op.attributes.get("global_name")
    return reference.path[-1] if isinstance(reference, SymbolRefAttr) else None


class PointerFlow:
    """Follows pointers through a module of the llvm dialect. A declared function is assumed not to capture them."""

    def __init__(self, symbols: Mapping[str, Operation]) -> None:
        self._symbols = symbols

    @cached_property
    def _ops(self) -> list[Operation]:
        return [op for symbol in self._symbols.values() for op in symbol.walk()]

    @cached_property
    def _users(self) -> dict[str | None, list[Operation]]:
        """The calls and the `addressof`s of each symbol. Indirect calls are under None."""
        users = defaultdict(list)
        for op in self._ops:
            if op.name in ("llvm.call", "llvm.mlir.addressof"):
                users[_symbol_used(op)].append(op)
        return users

    @cached_property
    def _untraced(self) -> list[Value]:
        """The values in which an escaped pointer may turn up again."""
        found: list[Value] = []
        for op in self._ops:
            if op.name == "llvm.load" or (op.name == "llvm.inttoptr" and constant_of(op.operands[0]) is None):
                found += op.results
            elif op.name == "llvm.mlir.addressof":
                found += self._parameters(op)
        return found

    def writes_to(self, global_name: str) -> list[tuple[Operation, Value]]:
        addresses = [op.result for op in self._users[global_name]]
        reach = self.reach(addresses)
        return self.reach([*addresses, *self._untraced]).writes if reach.escapes else reach.writes

    def reach(self, pointers: Iterable[Value]) -> Reach:
        reach = Reach()
        pending = list(pointers)
        while pending:
            value = pending.pop()
            if value not in reach.values and _holds_pointer(value.type):
                reach.values.add(value)
                for user in dict.fromkeys(value.users):
                    pending += self._follow(value, user, reach)
        return reach

    def _parameters(self, user: Operation) -> list[Value]:
        """Returns the arguments of the function that an op names, if that function is defined."""
        function = self._symbols.get(_symbol_used(user) or "")
        return function.body.arguments if function and function.regions[0].blocks else []

    def _follow(self, value: Value, user: Operation, reach: Reach) -> Iterator[Value]:
        yield from user.results
        yield from (
            argument for block in user.successors for argument in block.arguments if argument.type is value.type
        )
        if user.name in _WRITTEN:
            yield from self._follow_write(value, user, reach)
        elif user.name == "llvm.call":
            yield from self._follow_call(value, user, reach)
        elif user.name == "llvm.return" and (holder := user.parent_op):
            reach.escapes |= holder.name != "llvm.func"
            calls = (*self._users[holder.symbol_name], *self._users[None])
            yield from (result for call in calls if call.name == "llvm.call" for result in call.results)
        elif user.name == "llvm.ptrtoint":
            reach.escapes = True

    def _follow_write(self, value: Value, user: Operation, reach: Reach) -> Iterator[Value]:
        address = user.operands[_WRITTEN[user.name]]
        if value is address:
            reach.writes.append((user, address))
        elif user.name not in _COPIES or _may_point_at_pointers(value):
            # A slot on the stack stands for the pointers that are kept in it, such as a memref's descriptor.
            slot = base_of(address).defining_op
            if slot and slot.name == "llvm.alloca":
                yield slot.result
            else:
                reach.escapes = True

    def _follow_call(self, value: Value, call: Operation, reach: Reach) -> Iterator[Value]:
        callee = _symbol_used(call)
        reach.escapes |= callee is None
        pairs = zip(call.operands, self._parameters(call), strict=False)
        parameters = [parameter for argument, parameter in pairs if argument is value]
        if not is_helper(self._symbols.get(callee or "")):
            yield from parameters
        elif self.reach(parameters).writes:
            # Only the call tells which op it is that writes.
            reach.writes.append((call, value))


def _may_point_at_pointers(pointer: Value) -> bool:
    """Whether it is the address of an unranked memref's descriptor, or of a slot that a pointer was stored in."""
    base = base_of(pointer)
    if (op := base.defining_op) and op.name == "llvm.extractvalue":
        return op.operands[0].type is UNRANKED_DESCRIPTOR
    return any(user.name == "llvm.store" and _holds_pointer(user.operands[0].type) for user in base.users)
