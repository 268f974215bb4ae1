"""Fills in the shape of a class or a def from its parameters, parents, `let`s and body."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mlir_lsp.tablegen import nodes
from mlir_lsp.tablegen.expressions import Bound, Scope, constant, located, pick, read_slot
from mlir_lsp.tablegen.instances import Code, Instance, Parameter, Shape
from mlir_lsp.tablegen.records import TableGenError, UndefinedError, Value
from mlir_lsp.tablegen.values import Bits, ValueType, as_int, mismatch, show

#: A change to a record that is written outside it: an enclosing `let`, or a class listed by a `defm`.
Amendment = Callable[[Shape], None]


def compile_let(node: nodes.Binding, scope: Scope) -> Amendment:
    value = scope.compile(node.value)
    indices = scope.indices(node.bits) if node.bits else None

    def amend(shape: Shape) -> None:
        kind = shape.fields.get(node.name)
        if kind is None:
            scope.world.report(UndefinedError(f"'{shape.name}' has no field '{node.name}'", node.place))
        elif indices is None:
            shape.slots[node.name] = scope.converted(value, kind, node.name, node.place)
        else:
            shape.slots[node.name] = located(_set_bits(shape.slots[node.name], indices, value), node.place)

    return amend


def _set_bits(previous: Code, indices: Callable[[Instance, Bound], list[Value]], value: Code) -> Code:
    def run(record: Instance, bound: Bound) -> Value:
        old, positions = previous(record, bound), indices(record, bound)
        new = ValueType("bits", len(positions)).convert(value(record, bound))
        if not (isinstance(old, Bits) and isinstance(new, Bits)):
            raise mismatch("a field of type 'bits'", old)
        bits = Bits(old)
        for position, bit in zip(reversed(positions), new, strict=True):
            pick(bits, position)
            bits[as_int(position)] = bit
        return bits

    return run


def compile_parent(node: nodes.Instantiation, scope: Scope) -> Amendment:
    parent = scope.class_of(node)
    arguments = scope.arguments(node, parent.parameters) if node.name in scope.world.classes else {}

    def amend(shape: Shape) -> None:
        if parent is shape:
            raise TableGenError(f"'{shape.name}' cannot inherit from itself", node.place)
        shape.inherit(parent, arguments)

    return amend


def compile_check(node: nodes.Assert | nodes.Dump, scope: Scope) -> Code:
    message, notes = scope.compile(node.message), scope.world.records.notes
    condition = scope.compile(node.condition) if isinstance(node, nodes.Assert) else None

    def text(record: Instance) -> str:
        value = message(record, ())
        return value if isinstance(value, str) else show(value)

    def run(record: Instance, bound: Bound) -> Value:
        if condition is None:
            notes.append((text(record), node.place))
        elif not as_int(condition(record, bound)):
            place = record.place if record.name else node.place
            raise TableGenError(f"assertion failed: {text(record)}", place)
        return None

    return located(run, node.place)


@dataclass
class ShapeBuilder:
    shape: Shape
    scope: Scope

    def add_parameters(self, parameters: list[nodes.Declaration]) -> None:
        for node in parameters:
            if node.name in self.shape.parameters:
                raise TableGenError(f"there is already a parameter '{node.name}'", node.place)
            slot, kind = f"{self.shape.name}:{node.name}", self.scope.type(node.type)
            if node.value is not None:
                self.shape.slots[slot] = self.scope.converted(
                    self.scope.compile(node.value), kind, node.name, node.place
                )
            self.shape.parameters[node.name] = Parameter(slot, kind, required=node.value is None)
            self.scope.outer[node.name] = read_slot(slot)

    def build(self, node: nodes.Class | nodes.Def, lets: Iterable[Amendment]) -> None:
        for parent in node.parents:
            compile_parent(parent, self.scope)(self.shape)
        for let in lets:
            let(self.shape)
        for item in node.body:
            self._add(item)

    def _add(self, node: nodes.BodyItem) -> None:
        shape, scope = self.shape, self.scope
        match node:
            case nodes.Binding():
                compile_let(node, scope)(shape)
            case nodes.Declaration():
                kind = shape.fields.setdefault(node.name, scope.type(node.type))
                value = constant(None) if node.value is None else scope.compile(node.value)
                shape.slots[node.name] = scope.converted(value, kind, node.name, node.place)
            case nodes.Defvar():
                if node.name in scope.inner or node.name in shape.fields:
                    raise TableGenError(f"'{node.name}' is already defined", node.place)
                slot = f"{shape.name}.{node.name}"
                shape.slots[slot] = scope.compile(node.value)
                scope.inner[node.name] = read_slot(slot)
            case _:
                shape.checks.append(compile_check(node, scope))
