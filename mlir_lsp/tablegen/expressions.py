"""Expressions to code. Names are looked up once, here, where they are written; values are computed later."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from mlir_lsp.tablegen import nodes
from mlir_lsp.tablegen.instances import Code, Instance, Parameter, Shape, World
from mlir_lsp.tablegen.operators import OPERATORS, Site
from mlir_lsp.tablegen.records import UNDEFINED, Dag, MalformedError, Place, TableGenError, UndefinedError, Value
from mlir_lsp.tablegen.values import (
    BUILTIN_TYPES,
    BadValueError,
    Bits,
    TooLargeError,
    ValueType,
    as_int,
    as_list,
    as_text,
    bits_of,
    check_length,
    mismatch,
)

Bound = tuple[Value, ...]
#: As a share of one step.
_ITERATION_COST = 1 / 32


def constant(value: Value) -> Code:
    return lambda record, bound: value


def read_slot(name: str) -> Code:
    return lambda record, bound: record.slot(name)


def located(code: Code, place: Place, prefix: str = "") -> Code:
    """Blame `place` for the bad values that `code` meets."""

    def run(record: Instance, bound: Bound) -> Value:
        try:
            return code(record, bound)
        except TooLargeError as error:
            raise MalformedError(f"{prefix}{error}", place) from None
        except BadValueError as error:
            raise TableGenError(f"{prefix}{error}", place) from None

    return run


def pick(items: list[Value], index: Value) -> Value:
    if not 0 <= as_int(index) < len(items):
        raise BadValueError(f"index {index} is out of range for a length of {len(items)}")
    return items[as_int(index)]


@dataclass(slots=True)
class Scope:
    """The names visible at one point, and the compiler of the expressions written there."""

    world: World
    #: Variables of the enclosing blocks and template parameters. Fields hide these.
    outer: dict[str, Code] = field(default_factory=dict)
    #: The record being defined.
    shape: Shape | None = None
    #: Variables of the record's body and of bang operators. These hide fields.
    inner: dict[str, Code] = field(default_factory=dict)
    bound_count: int = 0
    #: Collects the local names that compiled expressions mention.
    mentioned: set[str] = field(default_factory=set)

    def compile(self, node: nodes.Expression) -> Code:
        try:
            return _COMPILERS[type(node)](self, node)
        except TableGenError as error:
            # A tolerant read keeps the record, and only the values that need this one fail.
            self.world.report(error)
            return _failing(error)

    def measured(self, code: Code, place: Place, width: int = 0) -> Code:
        measure = self.world.measure
        return lambda record, bound: measure(code(record, bound), place, width)

    def operand(self, node: nodes.Expression, place: Place) -> Code:
        """For a value that is read whole."""
        return self.measured(self.compile(node), place)

    def iterated(self, node: nodes.Expression, place: Place) -> Code:
        """For a sequence that an expression is evaluated for, item by item."""
        code = self.operand(node, place)

        def run(record: Instance, bound: Bound) -> Value:
            items = code(record, bound)
            self.world.step(place, len(items) * _ITERATION_COST if isinstance(items, list) else 0)
            return items

        return run

    def converted(self, code: Code, kind: ValueType, name: str, place: Place) -> Code:
        if kind.name in ("list", "bits"):
            code = self.measured(code, place, kind.innermost.width)
        return located(lambda record, bound: kind.convert(code(record, bound)), place, f"'{name}': ")

    def type(self, node: nodes.TypeName) -> ValueType:
        if node.element:
            return ValueType("list", element=self.type(node.element))
        if node.name == "bits":
            try:
                return ValueType("bits", check_length(node.width))
            except BadValueError as error:
                raise TableGenError(str(error), node.place) from None
        if node.name not in self.world.types:
            self.world.stand_in(node.name, _unknown_class(node))
            return ValueType(UNDEFINED)
        return self.world.types[node.name]

    def class_of(self, node: nodes.Instantiation) -> Shape:
        if node.name not in self.world.classes:
            return self.world.stand_in(node.name, _unknown_class(node)).shape
        return self.world.classes[node.name]

    def arguments(self, node: nodes.Instantiation, parameters: dict[str, Parameter]) -> dict[str, Code]:
        """The code of each given template argument, by slot."""
        names = list(parameters)
        if len(node.arguments) > len(names):
            raise TableGenError(f"too many arguments for '{node.name}', which takes {len(names)}", node.place)
        given: dict[str, Code] = {}
        for position, (keyword, value) in enumerate(node.arguments):
            name = keyword or names[position]
            if name not in parameters:
                raise TableGenError(f"'{node.name}' has no parameter '{name}'", node.place)
            parameter = parameters[name]
            if parameter.slot in given:
                raise TableGenError(f"the argument '{name}' of '{node.name}' is given twice", node.place)
            given[parameter.slot] = self.converted(self.compile(value), parameter.type, name, node.place)
        for name, parameter in parameters.items():
            if parameter.required and parameter.slot not in given:
                raise TableGenError(f"the argument '{name}' of '{node.name}' is missing", node.place)
        return given

    def indices(self, pieces: list[nodes.Piece]) -> Callable[[Instance, Bound], list[Value]]:
        """The numbers that a list of ranges stands for."""
        codes = [self.piece(piece) for piece in pieces]

        def run(record: Instance, bound: Bound) -> list[Value]:
            values = [self.world.measure(code(record, bound), record.place) for code in codes]
            return [as_int(item) for value in values for item in (value if type(value) is list else [value])]

        return run

    def piece(self, node: nodes.Piece) -> Code:
        if not isinstance(node, nodes.Span):
            return self.compile(node)
        first, last = self.compile(node.first), self.compile(node.last)

        def run(record: Instance, bound: Bound) -> Value:
            start, end = as_int(first(record, bound)), as_int(last(record, bound))
            check_length(abs(end - start))
            return list(range(start, end + 1) if start <= end else range(start, end - 1, -1))

        return run

    def paste(self, node: nodes.Paste, *, is_name: bool = False) -> Code:
        # After a string, and in a record's name, a name that is not local stands for its own text.
        parts: list[tuple[Code, str | None]] = []
        for position, part in enumerate(node.parts):
            if (position or is_name) and isinstance(part, nodes.Name) and not self._local(part.name):
                parts.append((self._global(part.name) or _failing(_undefined(part)), part.name))
            else:
                parts.append((self.operand(part, node.place), None))
        (first, first_text), *rest = parts

        def run(record: Instance, bound: Bound) -> Value:
            head = first_text or first(record, bound)
            if type(head) is list:
                return head + [item for code, _ in rest for item in as_list(code(record, bound))]
            return as_text(head) + "".join([text or as_text(code(record, bound)) for code, text in rest])

        return self.measured(located(run, node.place), node.place)

    def _local(self, name: str) -> Code | None:
        if name in self.inner:
            return self.inner[name]
        if self.shape and name in self.shape.fields:
            return read_slot(name)
        self.mentioned.add(name)
        return self.outer.get(name)

    def _global(self, name: str) -> Code | None:
        return constant(self.world.defs[name]) if name in self.world.defs else self.world.variables.get(name)

    def _name(self, node: nodes.Name) -> Code:
        code = self._local(node.name) or self._global(node.name)
        return code or constant(self.world.stand_in(node.name, _undefined(node)))

    def _instantiation(self, node: nodes.Instantiation) -> Code:
        if node.name not in self.world.classes:
            return constant(self.world.stand_in(node.name, _unknown_class(node)))
        shape, world = self.class_of(node), self.world
        arguments = self.arguments(node, shape.parameters).items()
        return lambda record, bound: world.instantiate(
            shape, {slot: code(record, bound) for slot, code in arguments}, record, node.place
        )

    def _list(self, node: nodes.ListLiteral) -> Code:
        items = [self.compile(item) for item in node.items]

        def run(record: Instance, bound: Bound) -> Value:
            return [item(record, bound) for item in items]

        if node.element is None:
            return self.measured(run, node.place)
        return self.converted(run, ValueType("list", element=self.type(node.element)), "[...]", node.place)

    def _bits(self, node: nodes.BitsLiteral) -> Code:
        pieces = [self.piece(piece) for piece in reversed(node.pieces)]

        def run(record: Instance, bound: Bound) -> Value:
            bits = Bits()
            for piece in pieces:
                value = piece(record, bound)
                check_length(len(bits))
                bits += value if isinstance(value, Bits) else [BUILTIN_TYPES["bit"].convert(value)]
            return bits

        return self.measured(located(run, node.place), node.place)

    def _dag(self, node: nodes.DagLiteral) -> Code:
        (head, head_name), *arguments = [(self.compile(value), name) for value, name in node.items]

        def run(record: Instance, bound: Bound) -> Value:
            dag = Dag(head(record, bound), tuple([(code(record, bound), name) for code, name in arguments]), head_name)
            return self.world.measure(dag, record.place)

        return run

    def _field_access(self, node: nodes.FieldAccess) -> Code:
        code, name = self.compile(node.record), node.name

        def run(record: Instance, bound: Bound) -> Value:
            owner = code(record, bound)
            if isinstance(owner, Instance) and name in owner.shape.fields:
                return owner.slot(name)
            if isinstance(owner, Instance) and owner.is_a(UNDEFINED):
                return owner
            raise TableGenError(str(mismatch(f"a record with a field '{name}'", owner)), node.place)

        return run

    def _slice(self, node: nodes.Slice) -> Code:
        sequence = self.compile(node.sequence)
        single = len(node.pieces) == 1 and not node.trailing_comma
        selection = self.piece(node.pieces[0]) if single else self.indices(node.pieces)

        def run(record: Instance, bound: Bound) -> Value:
            items, chosen = as_list(sequence(record, bound)), selection(record, bound)
            return [pick(items, index) for index in chosen] if type(chosen) is list else pick(items, chosen)

        return self.measured(located(run, node.place), node.place)

    def _bit_slice(self, node: nodes.BitSlice) -> Code:
        code, indices = self.compile(node.bits), self.indices(node.pieces)

        def run(record: Instance, bound: Bound) -> Value:
            value = code(record, bound)
            bits = value if isinstance(value, Bits) else bits_of(as_int(value), 64)
            return Bits(pick(bits, index) for index in reversed(indices(record, bound)))

        return self.measured(located(run, node.place), node.place)

    def _operation(self, node: nodes.Operation) -> Code:
        code = _CONTROL.get(node.name, _strict_operation)(self, node)
        return self.measured(located(code, node.place, f"!{node.name}: "), node.place)

    def binding(self, node: nodes.Operation, *variables: nodes.Expression) -> "Scope":
        """The scope in which the variables of a bang operator are visible."""
        inner = dict(self.inner)
        for index, variable in enumerate(variables, self.bound_count):
            if not isinstance(variable, nodes.Name):
                raise TableGenError(f"!{node.name} needs a plain name for its variable", node.place)
            inner[variable.name] = _read_bound(index)
        return replace(self, inner=inner, bound_count=self.bound_count + len(variables))


def _read_bound(index: int) -> Code:
    return lambda record, bound: bound[index]


def _undefined(node: nodes.Name) -> TableGenError:
    return UndefinedError(f"'{node.name}' is not defined", node.place)


def _unknown_class(node: nodes.TypeName | nodes.Instantiation) -> TableGenError:
    return UndefinedError(f"unknown class '{node.name}'", node.place)


def _failing(error: TableGenError) -> Code:
    def run(record: Instance, bound: Bound) -> Value:
        raise type(error)(error.message, error.place)

    return run


def _operands(node: nodes.Operation, least: int, most: int | None) -> list[nodes.Expression]:
    count = len(node.operands)
    if count < least or (most is not None and count > most):
        wanted = f"{least} or more" if most is None else str(least) if least == most else f"{least} to {most}"
        raise TableGenError(f"wrong number of operands: !{node.name} takes {wanted}, but has {count}", node.place)
    return node.operands


def _strict_operation(scope: Scope, node: nodes.Operation) -> Code:
    operator = OPERATORS.get(node.name)
    if operator is None:
        raise TableGenError(f"unknown operator '!{node.name}'", node.place)
    checks, function, world = operator.operands, operator.function, scope.world
    written = _operands(node, len(checks) - operator.optional, None if operator.variadic else len(checks))
    codes = [scope.compile(value) if node.name in _QUICK else scope.operand(value, node.place) for value in written]
    operands = [(checks[min(index, len(checks) - 1)], code) for index, code in enumerate(codes)]

    def run(record: Instance, bound: Bound) -> Value:
        return function(*[check(code(record, bound)) for check, code in operands])

    if node.type is None:
        if operator.typed:
            raise TableGenError(f"!{node.name} needs a type, as in !{node.name}<Class>(...)", node.place)
        return run
    kind = scope.type(node.type)
    if not operator.typed:
        return scope.converted(run, kind, f"!{node.name}", node.place)
    return lambda record, bound: function(
        Site(world, record, kind), *[check(code(record, bound)) for check, code in operands]
    )


def _if(scope: Scope, node: nodes.Operation) -> Code:
    condition, then, otherwise = map(scope.compile, _operands(node, 3, 3))
    return lambda record, bound: (then if as_int(condition(record, bound)) else otherwise)(record, bound)


def _cond(scope: Scope, node: nodes.Operation) -> Code:
    codes = [scope.compile(operand) for operand in node.operands]
    clauses = list(zip(codes[::2], codes[1::2], strict=True))

    def run(record: Instance, bound: Bound) -> Value:
        for condition, result in clauses:
            if as_int(condition(record, bound)):
                return result(record, bound)
        raise BadValueError("no condition holds")

    return run


def _and_or(scope: Scope, node: nodes.Operation) -> Code:
    codes = [scope.compile(operand) for operand in _operands(node, 2, None)]
    step, final = (int.__and__, 0) if node.name == "and" else (int.__or__, -1)

    def run(record: Instance, bound: Bound) -> Value:
        result = ~final
        for code in codes:
            result = step(result, as_int(code(record, bound)))
            if result == final:
                break
        return result

    return run


def _foreach(scope: Scope, node: nodes.Operation) -> Code:
    variable, items, result = _operands(node, 3, 3)
    sequence, body = scope.iterated(items, node.place), scope.binding(node, variable).compile(result)

    def map_dag(dag: Dag, record: Instance, bound: Bound) -> Dag:
        arguments = tuple(
            (map_dag(item, record, bound) if isinstance(item, Dag) else body(record, (*bound, item)), name)
            for item, name in dag.arguments
        )
        return Dag(body(record, (*bound, dag.operator)), arguments, dag.operator_name)

    def run(record: Instance, bound: Bound) -> Value:
        value = sequence(record, bound)
        if isinstance(value, Dag):
            return map_dag(value, record, bound)
        return [body(record, (*bound, item)) for item in as_list(value)]

    return run


def _filter(scope: Scope, node: nodes.Operation) -> Code:
    variable, items, condition = _operands(node, 3, 3)
    sequence, keep = scope.iterated(items, node.place), scope.binding(node, variable).compile(condition)
    return lambda record, bound: [
        item for item in as_list(sequence(record, bound)) if as_int(keep(record, (*bound, item)))
    ]


def _foldl(scope: Scope, node: nodes.Operation) -> Code:
    initial, items, accumulator, variable, result = _operands(node, 5, 5)
    start, sequence = scope.compile(initial), scope.iterated(items, node.place)
    step = scope.binding(node, accumulator, variable).compile(result)

    def run(record: Instance, bound: Bound) -> Value:
        total = start(record, bound)
        for item in as_list(sequence(record, bound)):
            total = step(record, (*bound, total, item))
        return total

    return run


#: These take no longer for a large operand.
_QUICK = ("size", "empty", "head")
#: The operators that bind variables or leave operands unevaluated.
_CONTROL = {
    "if": _if,
    "cond": _cond,
    "and": _and_or,
    "or": _and_or,
    "foreach": _foreach,
    "filter": _filter,
    "foldl": _foldl,
}

_COMPILERS: dict[type, Callable[[Scope, Any], Code]] = {
    nodes.Literal: lambda scope, node: constant(node.value),
    nodes.Name: Scope._name,
    nodes.Instantiation: Scope._instantiation,
    nodes.Operation: Scope._operation,
    nodes.Paste: Scope.paste,
    nodes.ListLiteral: Scope._list,
    nodes.BitsLiteral: Scope._bits,
    nodes.DagLiteral: Scope._dag,
    nodes.FieldAccess: Scope._field_access,
    nodes.Slice: Scope._slice,
    nodes.BitSlice: Scope._bit_slice,
}
