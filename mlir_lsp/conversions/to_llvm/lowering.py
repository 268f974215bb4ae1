"""The patterns that lower ops to the llvm dialect, and the rewriter that they work with."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, product

from mlir_lsp.conversions.to_llvm.building import LlvmBuilder
from mlir_lsp.conversions.to_llvm.types import is_small_float, lowered_type, member_type
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.shared.enums import enum_cases, flags_of
from mlir_lsp.interfaces.calls import symbols_in
from mlir_lsp.ir.attributes import UNIT, Attribute, DenseArrayAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Block, Operation, Region, Value
from mlir_lsp.ir.types import I8, I32, INDEX, DialectType, Type, element_or_self
from mlir_lsp.rewrite.builder import as_values
from mlir_lsp.rewrite.context import RewriteContext
from mlir_lsp.rewrite.patterns import NoMatch, Patterns
from mlir_lsp.transforms.tensor_ops import is_implied

#: A pattern that returns the values for the op's results, with their lowered types or their own, or None for an op
#: without results. It may build any op that has a pattern too.
LlvmPattern = Callable[["Lowering", Operation], Value | Sequence[Value] | None]
#: A pattern for one row: its lowered operands and result types are scalars or 1-D vectors.
RowPattern = Callable[["Lowering", Operation, Sequence[Value], Sequence[Type]], Value | Sequence[Value]]

PATTERNS = Patterns["Lowering"]()
#: The prefix of each function that a pattern adds to the module.
HELPER_PREFIX = "__mlir_lsp_"


def lowers(*op_names: str) -> Callable[[LlvmPattern], LlvmPattern]:
    """A decorator that adds a pattern. The pattern matches only where an llvm op can stand."""

    def register(pattern: LlvmPattern) -> LlvmPattern:
        @PATTERNS.on(*op_names)
        def guarded(b: Lowering, op: Operation) -> Sequence[Value]:
            if _feeds_affine_op(op):
                raise NoMatch("an affine op uses its result, which would no longer be a valid dimension or symbol")
            if op.parent_op and is_implied(op):
                raise NoMatch(f"it is in the body of a '{op.parent_op.name}', which must be lowered first")
            return as_values(pattern(b, op))

        return pattern

    return register


def _feeds_affine_op(op: Operation) -> bool:
    uses = (user for result in op.results if result.type is INDEX for user in result.users)
    holder = op.parent_op
    return bool(holder and not holder.has_trait("AffineScope") and any(u.name.startswith("affine.") for u in uses))


def lowers_rows(*op_names: str, small_floats: bool = False) -> Callable[[RowPattern], RowPattern]:
    """Like `lowers`, for elementwise ops. With `small_floats`, the pattern also takes floats held as integers."""

    def register(row_pattern: RowPattern) -> RowPattern:
        @lowers(*op_names)
        def pattern(b: Lowering, op: Operation) -> Sequence[Value]:
            if not small_floats:
                refuse_small_floats(op)
            types = [lowered_type(type_) for type_ in op.result_types]
            operands = b.operands(op)
            rows = {}
            for at in row_positions(types[0]):
                taken = [b.extract(value, *at) if llvm.is_array(value.type) else value for value in operands]
                rows[at] = as_values(row_pattern(b, op, taken, [member_type(type_, at) for type_ in types]))
            return [b.aggregate(type_, {at: row[n] for at, row in rows.items()}) for n, type_ in enumerate(types)]

        return row_pattern

    return register


def refuse_small_floats(op: Operation) -> None:
    for value in (*op.operands, *op.results):
        if is_small_float(element := element_or_self(value.type)):
            raise NoMatch(f"LLVM cannot compute with '{element}'; widen it with arith.extf first")


def row_positions(lowered: Type) -> Iterator[tuple[int, ...]]:
    """Yields the position of each 1-D vector in a lowered n-D vector. Any other type is one row, at `()`."""
    sizes = []
    while llvm.is_array(lowered):
        sizes.append(llvm.count(lowered))
        lowered = llvm.element(lowered)
    return product(*map(range, sizes))


class Lowering(LlvmBuilder):
    """The rewriter for llvm patterns. It adds functions, globals and calls to what `LlvmBuilder` builds."""

    def __init__(self, context: RewriteContext) -> None:
        super().__init__(context)
        #: The regions whose later blocks have had their arguments converted, or have been found not to allow it.
        self.visited_regions: set[Region] = set()
        self._symbols: dict[Operation, dict[str, Operation]] = {}

    def flags(self, op: Operation, mnemonic: str) -> dict[str, Attribute | str]:
        """The op's fast-math, overflow and exactness flags, and the user's attributes, for `llvm.<mnemonic>`."""
        name = f"llvm.{mnemonic}"
        takes = self.definition(name).attributes
        carried: dict[str, Attribute | str] = dict(self.carried_attributes(op, name))
        for own, theirs in (("fastmath", "fastmathFlags"), ("overflowFlags", "overflowFlags")):
            if theirs in takes and (flags := flags_of(op, own)):
                carried[theirs] = " ".join(flags)
        if "isExact" in takes and "isExact" in op.attributes:
            carried["isExact"] = UNIT
        return carried

    def _table(self) -> tuple[Block, dict[str, Operation]]:
        block = self.insertion_block
        while (holder := block.parent_op) and holder.parent and not holder.has_trait("SymbolTable"):
            if not holder.definition.known and len(holder.regions) == 1:
                raise NoMatch(f"it needs a symbol, and the unknown '{holder.name}' around it may hide the module's")
            block = holder.parent
        assert holder is not None
        if holder not in self._symbols:
            self._symbols[holder] = symbols_in(holder)
        return block, self._symbols[holder]

    def find_symbol(self, name: str) -> Operation | None:
        found = self._table()[1].get(name)
        return found if found and found.parent else None

    def define(self, mnemonic: str, name: str, region: Region, /, **attributes: Attribute | str) -> Operation:
        """Builds a function or a global at the insertion point."""
        spelled = self.spelled(mnemonic, {**attributes, "sym_name": StringAttr(name)})
        op = self.create(f"llvm.{mnemonic}", (), (), spelled, [region])
        self._table()[1][name] = op
        return op

    def _define_first(self, mnemonic: str, name: str, region: Region, /, **attributes: Attribute | str) -> Operation:
        with self.insertion_guard():
            return self.at_start(self._table()[0]).define(mnemonic, name, region, **attributes)

    def call(
        self,
        callee: str | Value,
        arguments: Iterable[Value],
        result: Type = llvm.VOID,
        attributes: Mapping[str, Attribute] | None = None,
    ) -> Sequence[Value]:
        built: dict[str, Attribute] = {**(attributes or {}), "op_bundle_sizes": DenseArrayAttr(I32, ())}
        if isinstance(callee, str):
            built["callee"] = SymbolRefAttr((callee,))
        operands = {"callee_operands": [*([callee] if isinstance(callee, Value) else ()), *arguments]}
        return self.create("llvm.call", operands, [] if result is llvm.VOID else [result], built).results

    def call_external(self, name: str, arguments: Sequence[Value] = (), result: Type = llvm.VOID) -> Sequence[Value]:
        """Calls a function of the C library or of the runner, and declares it if need be."""
        type_ = self.declare_external(name, llvm.function(result, [value.type for value in arguments]))
        return self.call(name, arguments, llvm.result(type_))

    def declare_external(self, name: str, type_: DialectType) -> DialectType:
        """Declares a function unless the module has it already, and returns its type."""
        found = self.find_symbol(name) or self._define_first("func", name, Region(), function_type=TypeAttr(type_))
        stated = found.attribute("function_type", TypeAttr).value if found.name == "llvm.func" else None
        # A result that we have no use for does no harm.
        if llvm.is_function(stated) and llvm.result(type_) is llvm.VOID:
            type_ = llvm.function(llvm.result(stated), llvm.inputs(type_))
        if stated is not type_:
            raise NoMatch(f"it needs @{name} to be a function of type '{type_}'; rename the module's own")
        return type_

    def call_helper(
        self, name: str, arguments: Sequence[Value], result: Type, write: Callable[..., Value | None]
    ) -> Sequence[Value]:
        """Calls a private function, which `write` builds from its arguments the first time.

        Loops go in such functions, since the op's own region may allow only one block.
        """
        type_: DialectType = llvm.function(result, [value.type for value in arguments])
        name = HELPER_PREFIX + name
        if self.find_symbol(name) is None:
            entry = Block(llvm.inputs(type_))
            linkage = enum_cases("llvm.linkage")["internal"]
            self._define_first("func", name, Region([entry]), function_type=TypeAttr(type_), linkage=linkage)
            with self.insertion_guard():
                self.at_end(entry).emit("return", as_values(write(*entry.arguments)))
        return self.call(name, arguments, result)

    def address_of(self, name: str, type_: Type = llvm.PTR) -> Value:
        return self.llvm("mlir.addressof", (), type_, global_name=SymbolRefAttr((name,)))

    def c_string(self, stem: str, text: str) -> Value:
        taken = self._table()[1]
        value = StringAttr(f"{text}\0")
        name = next(name for number in count(len(taken)) if (name := f"{stem}_{number}") not in taken)
        type_ = TypeAttr(llvm.array(len(value.value.encode(errors="surrogateescape")), I8))
        attributes: dict[str, Attribute] = {"constant": UNIT, "linkage": enum_cases("llvm.linkage")["private"]}
        self._define_first("mlir.global", name, Region(), global_type=type_, value=value, **attributes)
        return self.address_of(name)
