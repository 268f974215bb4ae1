"""Turns ops on tensors into ops on memrefs. When an op's turn comes, its operands are memrefs already."""

from collections.abc import Callable, Sequence
from itertools import product

from mlir_lsp.conversions.bufferize.analysis import (
    WRITERS,
    Analysis,
    entry_arguments,
    has_fixed_layout,
    tensor_positions,
)
from mlir_lsp.conversions.bufferize.constants import Constants
from mlir_lsp.conversions.bufferize.freeing import FREE
from mlir_lsp.conversions.bufferize.liveness import CHOICES, LOOPS, exits, in_flow_order
from mlir_lsp.conversions.bufferize.memrefs import (
    cast,
    common_type,
    duplicate,
    duplicate_as,
    surely_collapses,
    surely_fits,
    without_dimensions,
)
from mlir_lsp.conversions.bufferize.sharing import INSERTS
from mlir_lsp.dialects.memref import view_types
from mlir_lsp.dialects.memref.view_types import any_layout_type, any_memref, dense_type, memref
from mlir_lsp.dialects.shared.destinations import init_positions
from mlir_lsp.dialects.shared.index_lists import mixed_list, split
from mlir_lsp.dialects.shared.reshapes import reassociation
from mlir_lsp.dialects.shared.sizes import ranked
from mlir_lsp.dialects.shared.slices import dropped_dimensions, static_slice
from mlir_lsp.ir.attributes import UNIT, DenseArrayAttr, IntegerAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.ir.segments import OPERAND_SEGMENTS
from mlir_lsp.ir.types import I32, MemRefType, RankedType, Type
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.patterns import IN_PLACE, Patterns, Replacement
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.tensor_ops import is_structured, is_tensor, touches_tensors

_RENAMED = {"tensor.dim": "memref.dim", "tensor.rank": "memref.rank", "tensor.extract": "memref.load"}
_SLICE_LISTS = ("offsets", "sizes", "strides")


class Conversion:
    def __init__(self, analysis: Analysis, constants: Constants, foreign_type: Callable[[Type], Type]) -> None:
        """Takes what it needs from the analysis now, while the ops are still on tensors."""
        self.analysis = analysis
        self.b = analysis.rewriter
        self.foreign_type = foreign_type
        users = {user for tensor in analysis.buffers for user in tensor.users}
        self._tensor_types = {user: user.operand_types for user in users}
        self._idle = {user for user in users if user.name in INSERTS and analysis.is_in_position(user)}
        #: Deallocations of copies that turned out not to be needed.
        self._needless_frees: set[Operation] = set()
        #: A rule returns the values that replace the op, or None if the op stays and gets memref types.
        rules: dict[str, Callable[[Operation], Sequence[Value] | None]] = {
            **dict.fromkeys(WRITERS, lambda op: self._drop_results(op, [op.operands[WRITERS[op.name]]])),
            **dict.fromkeys(CHOICES, self._choice),
            **dict.fromkeys(LOOPS, self._loop),
            "arith.select": self._select,
            "cf.br": lambda op: self._enter(op, op.successors[0].arguments),
            "func.call": self._call,
            "scf.forall": self._forall,
            "scf.while": self._while,
            "vector.mask": self._mask,
            **dict.fromkeys(_RENAMED, lambda op: [self.b.value(_RENAMED[op.name], op.operands, op.result.type)]),
            **dict.fromkeys(INSERTS, self._insert_slice),
            "arith.constant": lambda op: [constants.buffer_of(op)],
            "bufferization.alloc_tensor": self._alloc_tensor,
            "bufferization.materialize_in_destination": self._materialize,
            "bufferization.to_buffer": self._to_buffer,
            "bufferization.to_tensor": self._to_tensor,
            "tensor.cast": self._cast,
            "tensor.collapse_shape": self._reshape,
            "tensor.empty": lambda op: [self._alloc(op.operands, dense_type(op.result.type))],
            "tensor.expand_shape": self._expand_shape,
            "tensor.extract_slice": self._extract_slice,
            "tensor.from_elements": self._from_elements,
            "tensor.insert": self._insert,
            "tensor.reshape": self._reshape,
        }

        def bufferize(b: Rewriter, op: Operation) -> Replacement:
            values = rules[op.name](op)
            return IN_PLACE if values is None else values

        self._patterns = Patterns(dict.fromkeys(rules, bufferize))

    def convert_regions(self, op: Operation) -> None:
        for region in op.regions:
            for inner in [inner for block in in_flow_order(region) for inner in block.ops]:
                self.convert(inner)

    def convert(self, op: Operation) -> None:
        if op in self.analysis.claimed or op.definition.dialect == "transform":
            return
        self.b.at(op)
        if op.name == FREE:
            self._free(op)
        elif op in self.analysis.foreign:
            self._foreign(op)
        elif is_structured(op) and op.results:
            self._drop_results(op, [op.operands[index] for index in init_positions(op) or ()])
            self.convert_regions(op)
        elif self._patterns.for_op(op) and (op in self._tensor_types or touches_tensors(op)):
            self._patterns.rewrite(self.b, op)
        else:
            self.convert_regions(op)

    def pass_as(self, op: Operation, types: Sequence[Type]) -> None:
        """Casts the op's last operands to these types."""
        self.b.at(op)
        for index, type_ in enumerate(types, len(op.operands) - len(types)):
            self.b.set_operand(op, index, cast(self.b, op.operands[index], type_))

    def _drop_results(self, op: Operation, buffers: Sequence[Value]) -> None:
        for result, buffer in zip(op.results, buffers, strict=False):
            self.b.replace_value(result, buffer)
        self.b.erase_results(op)

    def _foreign(self, op: Operation) -> None:
        b = self.b
        for index, type_ in enumerate(self._tensor_types.get(op, ())):
            if type_ is not op.operands[index].type:
                maker = op.operands[index].defining_op
                if maker and maker.name == "bufferization.to_buffer" and maker.operands[0].type is type_:
                    b.set_operand(op, index, maker.operands[0])
                else:
                    b.set_operand(op, index, b.value("bufferization.to_tensor", [op.operands[index]], type_))
        tensors = [value for value in (*entry_arguments(op.regions), *op.results) if is_tensor(value) and value.users]
        for tensor in tensors:
            assert tensor.block is not None
            (b.after(op) if tensor.defining_op else b.at_start(tensor.block)).standing_for(op)
            made = b.create("bufferization.to_buffer", (), [self.foreign_type(tensor.type)], {"read_only": UNIT})
            b.replace_uses(tensor, made.result)
            b.set_operands(made, [tensor])
            self.analysis.claimed.add(made)
        self.convert_regions(op)

    def _alloc(self, sizes: Sequence[Value], type_: Type) -> Value:
        return self.b.value("memref.alloc", {"dynamicSizes": sizes}, type_)

    def _alloc_tensor(self, op: Operation) -> Sequence[Value]:
        source = op.optional_operand("copy")
        space = op.attributes.get("memory_space")
        space = None if isinstance(space, IntegerAttr) and space.value == 0 else space
        if source is None:
            return [self._alloc(op.operand_group("dynamic_sizes"), dense_type(op.result.type, space))]
        return [duplicate(self.b, source, space or any_memref(source.type).space, op not in self.analysis.blank_copies)]

    def _free(self, op: Operation) -> None:
        if op not in self._needless_frees:
            self.b.create("memref.dealloc", op.operands)
        self.b.erase(op)

    def _note_no_copy(self, op: Operation) -> None:
        """Notes that the op's result is a view, although the analysis allowed for a new buffer and its deallocation."""
        self._needless_frees.update(user for user in op.result.users if user.name == FREE)

    def _from_elements(self, op: Operation) -> Sequence[Value]:
        made = self._alloc((), dense_type(op.result.type))
        shape = ranked(op.result.type).shape
        numbers = [self.b.index(number) for number in range(max((size or 0 for size in shape), default=0))]
        for element, indices in zip(op.operands, product(*(numbers[:size] for size in shape)), strict=True):
            self.b.create("memref.store", [element, made, *indices])
        return [made]

    def _insert(self, op: Operation) -> Sequence[Value]:
        self.b.create("memref.store", op.operands)
        return [op.operands[1]]

    def _cast(self, op: Operation) -> Sequence[Value]:
        source = any_memref(op.operands[0].type)
        tensor = op.result.type
        type_ = any_layout_type(tensor, source.space)
        if isinstance(source, MemRefType) and isinstance(tensor, RankedType):
            type_ = MemRefType(source.element, tensor.shape, source.layout, source.space)
        return [cast(self.b, op.operands[0], type_)]

    def _subview(self, op: Operation, whole: Value, part: Type) -> Value:
        view = view_types.subview_type(memref(whole.type), static_slice(op))
        # From the innermost, since of equal choices MLIR keeps the outermost dimension here.
        dropped = dropped_dimensions(static_slice(op).sizes[::-1], ranked(part).shape[::-1])
        if view is None or dropped is None:
            raise PassError(f"'{op.name}' cannot be bufferized: '{whole.type}' has no such view", op.origin)
        operands = {"source": [whole], **{name: op.operand_group(name) for name in _SLICE_LISTS}}
        attributes = {f"static_{name}": op.attributes[f"static_{name}"] for name in _SLICE_LISTS}
        reduced = view_types.rank_reduced(view, dropped[::-1])
        guess = view_types.subview_dropped_dimensions(view, reduced)
        if guess is not None and view_types.rank_reduced(view, guess) is reduced:
            return self.b.value("memref.subview", operands, reduced, attributes)
        # MLIR tells from the strides which dimensions are dropped, and equal strides can mislead it.
        return without_dimensions(self.b, self.b.value("memref.subview", operands, view, attributes), dropped[::-1])

    def _extract_slice(self, op: Operation) -> Sequence[Value]:
        view = self._subview(op, op.operands[0], op.result.type)
        return [duplicate(self.b, view, any_memref(view.type).space) if op in self.analysis.copied_slices else view]

    def _insert_slice(self, op: Operation) -> Sequence[Value]:
        source, dest = op.operands[:2]
        if op not in self._idle:
            self.b.create("memref.copy", [source, self._subview(op, dest, source.type)])
        return [dest][: len(op.results)]

    def _expand_shape(self, op: Operation) -> Sequence[Value]:
        source = op.operands[0]
        shape = ranked(op.result.type).shape
        type_ = view_types.expanded_type(memref(source.type), shape, reassociation(op))
        if type_ is None:
            raise PassError(f"'{op.name}' cannot be bufferized: '{source.type}' is not strided", op.origin)
        # Only on tensors may the stated sizes disagree with the type.
        stated = mixed_list(op, "output_shape")
        sizes = [self.b.index(given) if size is None else size for size, given in zip(shape, stated, strict=True)]
        dynamic, static = split(sizes)
        attributes = {**op.attributes, "static_output_shape": static}
        return [self.b.value("memref.expand_shape", [source, *dynamic], type_, attributes)]

    def _reshape(self, op: Operation) -> Sequence[Value]:
        source = op.operands[0]
        is_collapse = op.name == "tensor.collapse_shape"
        type_ = any_memref(source.type)
        if op not in self.analysis.doubtful_reshapes:
            source = cast(self.b, source, dense_type(type_, type_.space))
        elif not (surely_collapses(memref(type_), reassociation(op)) if is_collapse else has_fixed_layout(type_)):
            source = duplicate(self.b, source, type_.space)
        result = view_types.collapsed_type(memref(source.type), reassociation(op)) if is_collapse else None
        result_type = result or dense_type(op.result.type, type_.space)
        made = self.b.value(op.name.replace("tensor", "memref"), [source, *op.operands[1:]], result_type, op.attributes)
        if op in self.analysis.doubtful_reshapes and source is op.operands[0]:
            self._note_no_copy(op)
        return [made]

    def _select(self, op: Operation) -> None:
        self.b.set_type(op.result, common_type(op.result.type, op.operands[1:]))
        self.pass_as(op, [op.result.type] * 2)

    def _to_tensor(self, op: Operation) -> Sequence[Value]:
        source = op.operands[0]
        return [source if "restrict" in op.attributes else duplicate(self.b, source, any_memref(source.type).space)]

    def _to_buffer(self, op: Operation) -> Sequence[Value]:
        source = op.operands[0]
        type_ = any_memref(op.result.type)
        if not surely_fits(source.type, type_):
            return [duplicate_as(self.b, source, type_)]
        self._note_no_copy(op)
        return [cast(self.b, source, type_)]

    def _materialize(self, op: Operation) -> Sequence[Value]:
        if op.operands[0] is not op.operands[1]:
            self.b.create("memref.copy", op.operands)
        return [op.operands[1]][: len(op.results)]

    def _call(self, op: Operation) -> None:
        signature = self.analysis.callees[op].signature
        self.pass_as(op, signature.inputs)
        for result, type_ in zip(op.results, signature.results, strict=True):
            self.b.set_type(result, type_)

    def _choice(self, op: Operation) -> None:
        self.convert_regions(op)
        ends = exits(op)
        for index in tensor_positions(op.results):
            result = op.results[index]
            self.b.set_type(result, common_type(result.type, [end.operands[index] for end in ends]))
        for end in ends:
            self.pass_as(end, op.result_types)

    def _mask(self, op: Operation) -> None:
        self.convert_regions(op)
        end = op.body.ops[-1]
        self._drop_results(op, end.operands)
        self.b.set_operands(end, ())

    def _loop(self, op: Operation) -> None:
        inits = op.operands[len(op.operands) - len(op.results) :]
        for init, argument, result in zip(inits, op.body.arguments[1:], op.results, strict=True):
            self.b.set_type(argument, init.type)
            self.b.set_type(result, init.type)
        self.convert_regions(op)
        self.pass_as(op.body.ops[-1], op.result_types)

    def _while(self, op: Operation) -> None:
        before, after = (region.blocks[0] for region in op.regions)
        self._enter(op, before.arguments)
        for block, following in ((before, after), (after, before)):
            for inner in list(block.ops):
                self.convert(inner)
            self._enter(block.ops[-1], following.arguments)
        for result, type_ in zip(op.results, after.argument_types, strict=True):
            self.b.set_type(result, type_)

    def _enter(self, op: Operation, arguments: Sequence[Value]) -> None:
        """Casts the op's last operands to a block's arguments. The first op to do so sets their memory spaces."""
        for argument, operand in zip(arguments, op.operands[len(op.operands) - len(arguments) :], strict=True):
            if is_tensor(argument):
                self.b.set_type(argument, dense_type(argument.type, any_memref(operand.type).space))
        self.pass_as(op, [argument.type for argument in arguments])

    def _forall(self, op: Operation) -> None:
        body = op.body
        outputs = op.operand_group("outputs")
        shared = body.arguments[len(body.arguments) - len(outputs) :]
        for argument, output in zip(shared, outputs, strict=True):
            self.b.replace_uses(argument, output)
        self.b.erase_arguments(body, shared)
        self._drop_results(op, outputs)
        self.b.set_operands(op, op.operands[: len(op.operands) - len(outputs)])
        *bounds, _ = op.attribute(OPERAND_SEGMENTS, DenseArrayAttr).values
        self.b.set_attributes(op, {OPERAND_SEGMENTS: DenseArrayAttr(I32, (*bounds, 0))})
        for insert in list(body.ops[-1].body.ops):
            self.b.before(body.ops[-1]).move(insert)
        self.convert_regions(op)
