"""Builds ops of the llvm dialect."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from mlir_lsp.conversions.to_llvm.types import lowered_type, member_type
from mlir_lsp.dialects.llvm import types as llvm
from mlir_lsp.dialects.llvm.aggregates import DYNAMIC_INDEX
from mlir_lsp.dialects.shared.enums import enum_attribute
from mlir_lsp.interfaces.constants import Index
from mlir_lsp.ir import dense
from mlir_lsp.ir.attributes import Attribute, DenseArrayAttr, IntegerAttr, TypeAttr, wrap_integer
from mlir_lsp.ir.floats import float_attr
from mlir_lsp.ir.operation import Block, Operation, Value
from mlir_lsp.ir.types import I1, I32, I64, FloatType, Type, VectorType, bit_width, element_or_self, shaped_like
from mlir_lsp.rewrite.context import RewriteContext
from mlir_lsp.rewrite.conversion import ConversionRewriter
from mlir_lsp.rewrite.patterns import NoMatch
from mlir_lsp.transforms.vector.limits import MOST_LANES

#: How far back `extract` looks for the op that inserted a member.
_LOOK_BACK = 24


class LlvmBuilder(ConversionRewriter):
    """Builds llvm ops, named without `llvm.`. A Python number stands for a constant of the type that is needed."""

    branch_dialect = "llvm"

    def __init__(self, context: RewriteContext) -> None:
        super().__init__(context, lowered_type)
        #: The constants that `number` has made, which stand at the start of their function.
        self.constants: dict[tuple[Block, Attribute], Value] = {}

    def llvm(self, mnemonic: str, operands: Iterable[Value], type_: Type, **attributes: Attribute | str) -> Value:
        return self.emit(mnemonic, operands, [type_], **attributes).result

    def emit(
        self, mnemonic: str, operands: Iterable[Value], types: Sequence[Type] = (), /, **attributes: Attribute | str
    ) -> Operation:
        return self.create(f"llvm.{mnemonic}", operands, types, self.spelled(mnemonic, attributes))

    def spelled(self, mnemonic: str, attributes: Mapping[str, Attribute | str]) -> dict[str, Attribute]:
        """Converts each string among the attributes to the enum cases that it names."""
        definition = self.definition(f"llvm.{mnemonic}")
        return {
            key: enum_attribute(definition, key, value.split()) if isinstance(value, str) else value
            for key, value in attributes.items()
        }

    def number(self, value: float, type_: Type = I64) -> Value:
        """Returns a constant, or a splat for a vector type. Each is built once per function."""
        attribute: Attribute
        if isinstance(type_, VectorType):
            attribute = dense.splat(type_, value)
            name = "%splat"
        elif isinstance(type_, FloatType):
            attribute = float_attr(value, type_)
            name = "%cst"
        else:
            attribute = IntegerAttr(wrap_integer(int(value), type_), type_)
            name = f"%c{value}_{type_}"
        entry = self._entry_block()
        if (entry, attribute) not in self.constants or self.constants[entry, attribute].block is None:
            with self.insertion_guard():
                made = self.at_start(entry).value("llvm.mlir.constant", (), type_, {"value": attribute}, name)
            self.constants[entry, attribute] = made
        return self.constants[entry, attribute]

    def _entry_block(self) -> Block:
        block = self.insertion_block
        while (holder := block.parent_op) and holder.parent and not holder.has_trait("IsIsolatedFromAbove"):
            block = holder.parent
        return block.parent.blocks[0] if block.parent else block

    def operand(self, value: Value | float, type_: Type = I64) -> Value:
        return value if isinstance(value, Value) else self.number(value, type_)

    def compute(self, mnemonic: str, *operands: Value | float, **attributes: Attribute | str) -> Value:
        """Builds an op whose operands and result have one type."""
        type_ = next((value.type for value in operands if isinstance(value, Value)), I64)
        return self.llvm(mnemonic, [self.operand(value, type_) for value in operands], type_, **attributes)

    def test(self, predicate: str, left: Value, right: Value | float) -> Value:
        mnemonic = "fcmp" if isinstance(element_or_self(left.type), FloatType) else "icmp"
        operands = [left, self.operand(right, left.type)]
        return self.llvm(mnemonic, operands, shaped_like(left.type, I1), predicate=predicate)

    def choose(self, condition: Value, if_true: Value | float, if_false: Value | float) -> Value:
        type_ = next((value.type for value in (if_true, if_false) if isinstance(value, Value)), I64)
        return self.llvm("select", [condition, self.operand(if_true, type_), self.operand(if_false, type_)], type_)

    def cast(self, mnemonic: str, value: Value, element: Type) -> Value:
        """Builds a cast of a scalar, or of each lane of a vector, unless it has that type already."""
        type_ = shaped_like(value.type, element)
        return value if type_ is value.type else self.llvm(mnemonic, [value], type_)

    def resize(self, value: Value, element: Type, signed: bool = True) -> Value:
        """Extends or truncates an integer to an integer, or a float to a float."""
        widens = (bit_width(element) or 0) > (bit_width(element_or_self(value.type)) or 0)
        if isinstance(element, FloatType):
            return self.cast("fpext" if widens else "fptrunc", value, element)
        return self.cast("trunc" if not widens else "sext" if signed else "zext", value, element)

    def add(self, left: Index, right: Index) -> Index:
        if isinstance(left, int) and isinstance(right, int):
            return left + right
        return left if right == 0 else right if left == 0 else self.compute("add", left, right)

    def multiply(self, left: Index, right: Index) -> Index:
        if isinstance(left, int) and isinstance(right, int):
            return left * right
        return left if right == 1 else right if left == 1 else self.compute("mul", left, right)

    def poison(self, type_: Type) -> Value:
        return self.llvm("mlir.poison", (), type_)

    def extract(self, aggregate: Value, *position: int) -> Value:
        """Builds an llvm.extractvalue, or returns the member itself if an op close by inserted it."""
        maker = aggregate.defining_op
        for _ in range(_LOOK_BACK if position else 0):
            if not maker or maker.name != "llvm.insertvalue":
                break
            written = maker.attribute("position", DenseArrayAttr).values
            if written == position:
                return maker.operands[1]
            is_apart = any(a != b for a, b in zip(written, position, strict=False))
            maker = maker.operands[0].defining_op if is_apart else None
        if not position:
            return aggregate
        type_ = member_type(aggregate.type, position)
        return self.llvm("extractvalue", [aggregate], type_, position=DenseArrayAttr(I64, position))

    def replace_member(self, aggregate: Value, member: Index, *position: int) -> Value:
        operands = [aggregate, self.operand(member)]
        return self.llvm("insertvalue", operands, aggregate.type, position=DenseArrayAttr(I64, position))

    def aggregate(self, type_: Type, members: Mapping[tuple[int, ...], Index]) -> Value:
        """Builds a struct or array from its members, by position. The member at `()` is the whole."""
        if () in members:
            return self.operand(members[()])
        whole = self.poison(type_)
        for position, member in members.items():
            whole = self.replace_member(whole, member, *position)
        return whole

    def lane(self, vector: Value, index: Index) -> Value:
        return self.llvm("extractelement", [vector, self.operand(index)], element_or_self(vector.type))

    def lanewise(self, compute: Callable[..., Value], operands: Sequence[Value], type_: Type) -> Value:
        """Applies a computation on scalars to scalars, or to each lane of 1-D vectors."""
        if not isinstance(type_, VectorType):
            return compute(*operands)
        if type_.scalable:
            raise NoMatch("it is computed lane by lane, which needs a vector of a fixed size")
        whole_type = self.context.subject.results[0].type if self.context.subject else type_
        if isinstance(whole_type, VectorType) and (whole_type.count or 0) > MOST_LANES:
            raise NoMatch(f"it is computed lane by lane, so its vector may have only {MOST_LANES:,} elements")
        whole = self.poison(type_)
        for index in range(type_.shape[0]):
            lane = compute(*(self.lane(operand, index) for operand in operands))
            whole = self.llvm("insertelement", [whole, lane, self.number(index)], type_)
        return whole

    def advance(self, pointer: Value, element: Type, count: Index, flags: str = "none") -> Value:
        """The address `count` elements further on. A vector of counts gives a vector of addresses."""
        if count == 0:
            return pointer
        return self.llvm(
            "getelementptr",
            [pointer, self.operand(count)],
            shaped_like(count.type, pointer.type) if isinstance(count, Value) else pointer.type,
            elem_type=TypeAttr(element),
            rawConstantIndices=DenseArrayAttr(I32, (DYNAMIC_INDEX,)),
            noWrapFlags=flags,
        )

    def size_of(self, element: Type, count: Index = 1) -> Index:
        """Returns the size of `count` elements, in bytes."""
        width = bit_width(element)
        if width in (8, 16, 32, 64):
            return self.multiply(count, width // 8)
        return self.llvm("ptrtoint", [self.advance(self.llvm("mlir.zero", (), llvm.PTR), element, count)], I64)

    def load(self, pointer: Value, type_: Type) -> Value:
        return self.llvm("load", [pointer], type_)

    def store(self, value: Index, pointer: Value) -> None:
        self.emit("store", [self.operand(value), pointer])

    def stack_slot(self, element: Type, count: Index = 1, **attributes: Attribute) -> Value:
        return self.llvm("alloca", [self.operand(count)], llvm.PTR, elem_type=TypeAttr(element), **attributes)

    def spill(self, value: Value) -> Value:
        """Stores the value on the stack, and returns its address."""
        slot = self.stack_slot(value.type)
        self.store(value, slot)
        return slot

    def copy_bytes(self, target: Value, source: Value, size: Index) -> None:
        self.emit("intr.memmove", [target, source, self.operand(size)], isVolatile=IntegerAttr(0, I1))

    def cut(self) -> tuple[Block, Block]:
        """Splits the block at the insertion point. Building goes on at the end of the first half."""
        head = self.insertion_block
        holder = head.parent_op
        if not holder or holder.name not in ("llvm.func", "func.func", "gpu.func", "scf.execute_region"):
            inside = f"'{holder.name}'" if holder else "its region"
            raise NoMatch(f"it needs blocks of its own, which {inside} cannot hold; lower that first")
        tail = self.split_block(head, self.anchor)
        self.at_end(head)
        return head, tail

    def loop(
        self,
        initial: Sequence[Value],
        goes_on: Callable[[Sequence[Value]], Value],
        step: Callable[[Sequence[Value]], Sequence[Value]],
    ) -> Sequence[Value]:
        """Builds a while loop that carries some values, and returns what they are at its end."""
        head, tail = self.cut()
        header = self.new_block(head, [value.type for value in initial])
        body = self.new_block(header)
        self.branch(header, initial)
        self.at_end(header).branch_if(goes_on(header.arguments), (body, ()), (tail, ()))
        self.at_end(body)
        self.branch(header, step(header.arguments))
        self.at_start(tail)
        return header.arguments

    def count_up(self, start: Index, end: Index, body: Callable[[Value], object]) -> None:
        def step(values: Sequence[Value]) -> list[Value]:
            body(values[0])
            return [self.compute("add", values[0], 1)]

        self.loop([self.operand(start)], lambda values: self.test("slt", values[0], end), step)
