"""Runs TableGen statements in order, which defines the classes and records."""

from dataclasses import dataclass, field, replace

from mlir_lsp.tablegen import nodes
from mlir_lsp.tablegen.bodies import Amendment, ShapeBuilder, compile_check, compile_let, compile_parent
from mlir_lsp.tablegen.expressions import Scope, constant, located
from mlir_lsp.tablegen.instances import TOO_DEEP, Code, Instance, Shape, World
from mlir_lsp.tablegen.preprocessor import Unit
from mlir_lsp.tablegen.records import MalformedError, Place, TableGenError, Value
from mlir_lsp.tablegen.values import BadValueError, ValueType, as_int, as_string


@dataclass(frozen=True, slots=True)
class _Context:
    """What the enclosing statements mean for the ones inside."""

    unit: Unit
    #: Local variables; at the top level there are none, as variables there are global.
    variables: dict[str, Code] = field(default_factory=dict)
    top_level: bool = True
    lets: tuple[Amendment, ...] = ()
    #: What the `defm`s being expanded do to each record after its body, innermost first.
    afterwards: tuple[Amendment, ...] = ()
    expanding: tuple[str, ...] = ()
    #: The `NAME` of the multiclass being expanded, and the variables made from it.
    prefix: str = ""
    prefix_variables: set[str] = field(default_factory=set)
    defsets: tuple[list[Value], ...] = ()

    def nested(self) -> "_Context":
        return replace(
            self, variables=dict(self.variables), prefix_variables=set(self.prefix_variables), top_level=False
        )


@dataclass(frozen=True, slots=True)
class _Multiclass:
    node: nodes.Multiclass
    #: Holds the parameters and their defaults.
    shape: Shape
    context: _Context


def _deferred(code: Code, holder: Instance, slot: str) -> Code:
    """Code that computes its value once, at first use, whichever record asks."""
    holder.shape.slots[slot] = code
    return lambda record, bound: holder.slot(slot)


class Interpreter:
    def __init__(self, world: World) -> None:
        self._world = world
        self._multiclasses: dict[str, _Multiclass] = {}

    def run(self, unit: Unit) -> None:
        self._block(unit.statements, _Context(unit))

    def _block(self, statements: list[nodes.Statement], context: _Context) -> None:
        for node in statements:
            try:
                self._statement(node, context)
                continue
            except TableGenError as error:
                self._world.report(error)
            except BadValueError as error:
                self._world.report(TableGenError(str(error), node.place))
            except RecursionError:
                self._world.report(MalformedError(TOO_DEEP, node.place))
            if isinstance(node, nodes.Def | nodes.Defm | nodes.Foreach | nodes.If):
                self._world.records.dropped.append(node.place)

    def _statement(self, node: nodes.Statement, context: _Context) -> None:
        self._world.step(node.place)
        scope = Scope(self._world, context.variables)
        match node:
            case nodes.Def():
                self._def(node, context)
            case nodes.Class():
                self._class(node, context)
            case nodes.Include():
                unit = context.unit.includes.get(node.place, Unit())
                self._block(unit.statements, replace(context, unit=unit))
            case nodes.Multiclass():
                self._multiclass(node, context)
            case nodes.Defm():
                self._defm(node, context)
            case nodes.Defvar():
                self._defvar(node, scope, context)
            case nodes.Defset():
                self._defset(node, scope, context)
            case nodes.Deftype():
                if node.name in self._world.types:
                    raise TableGenError(f"the type '{node.name}' is already defined", node.place)
                self._world.types[node.name] = scope.type(node.type)
            case nodes.Let():
                lets = (*context.lets, *(compile_let(binding, scope) for binding in node.bindings))
                self._block(node.body, replace(context.nested(), lets=lets))
            case nodes.Foreach():
                self._foreach(node, scope, context)
            case nodes.If():
                holds = as_int(self._evaluate(scope.compile(node.condition), node.place))
                self._block(node.then if holds else node.otherwise, context.nested())
            case _:
                self._evaluate(compile_check(node, scope), node.place)

    def _evaluate(self, code: Code, place: Place) -> Value:
        return code(self._world.outside_records(place), ())

    def _builder(self, shape: Shape, context: _Context) -> ShapeBuilder:
        return ShapeBuilder(shape, Scope(self._world, dict(context.variables), shape))

    def _class(self, node: nodes.Class, context: _Context) -> None:
        world = self._world
        if world.gives_way(world.classes.get(node.name)):
            del world.classes[node.name]
        shape = world.classes.setdefault(node.name, Shape(node.name, node.place))
        # An empty class is a forward declaration.
        if shape.fields or shape.classes or shape.parameters:
            raise TableGenError(f"the class '{node.name}' is already defined", node.place)
        world.types[node.name] = ValueType(node.name)
        builder = self._builder(shape, context)
        builder.scope.outer["NAME"] = lambda record, bound: record.name
        try:
            builder.add_parameters(node.parameters)
            builder.build(node, context.lets)
        except (TableGenError, RecursionError):
            # Half a class would give records that look whole and are not.
            del world.classes[node.name]
            raise

    def _record_name(self, node: nodes.Def | nodes.Defm, context: _Context) -> str:
        if node.name is None:
            return (context.prefix if isinstance(node, nodes.Defm) else "") + self._world.anonymous_name()
        scope = Scope(self._world, context.variables)
        name = as_string(self._evaluate(scope.paste(node.name, is_name=True), node.place))
        return name if scope.mentioned & context.prefix_variables else context.prefix + name

    def _check_unused(self, name: str, place: Place) -> None:
        if self._world.gives_way(self._world.defs.get(name)):
            del self._world.defs[name]
        if name in self._world.defs or name in self._world.variables:
            raise TableGenError(f"'{name}' is already defined", place)

    def _def(self, node: nodes.Def, context: _Context) -> None:
        world = self._world
        name = self._record_name(node, context)
        self._check_unused(name, node.place)
        shape = Shape(name, node.place)
        # The record is known before its body, which may mention it.
        record = world.defs[name] = Instance(name, shape, node.place, len(world.defs), anonymous=node.name is None)
        try:
            self._builder(shape, context).build(node, context.lets)
            for amend in context.afterwards:
                amend(shape)
        except (TableGenError, RecursionError):
            del world.defs[name]
            raise
        record.classes = shape.classes
        world.records.defs[name] = record
        for members in context.defsets:
            members.append(record)
        record.run_checks()

    def _defvar(self, node: nodes.Defvar, scope: Scope, context: _Context) -> None:
        code = _deferred(scope.compile(node.value), self._world.outside_records(node.place), node.name)
        if context.top_level:
            self._check_unused(node.name, node.place)
            self._world.variables[node.name] = code
            return
        context.variables[node.name] = code
        if scope.mentioned & context.prefix_variables:
            context.prefix_variables.add(node.name)

    def _defset(self, node: nodes.Defset, scope: Scope, context: _Context) -> None:
        kind = scope.type(node.type)
        self._check_unused(node.name, node.place)
        members: list[Value] = []
        self._block(node.body, replace(context, defsets=(*context.defsets, members)))
        checked = self._evaluate(scope.converted(constant(members), kind, node.name, node.place), node.place)
        self._world.variables[node.name] = constant(checked)

    def _foreach(self, node: nodes.Foreach, scope: Scope, context: _Context) -> None:
        source = node.items
        code = scope.indices(source.pieces) if isinstance(source, nodes.BitsLiteral) else scope.piece(source)
        items = self._evaluate(located(code, node.place), node.place)
        for item in items if type(items) is list else [as_int(items)]:
            self._world.step(node.place)
            inside = context.nested()
            inside.variables[node.name] = constant(item)
            self._block(node.body, inside)

    def _multiclass(self, node: nodes.Multiclass, context: _Context) -> None:
        if node.name in self._multiclasses:
            raise TableGenError(f"the multiclass '{node.name}' is already defined", node.place)
        shape = Shape(node.name, node.place)
        builder = self._builder(shape, context)
        builder.scope.outer["NAME"] = lambda record, bound: record.name
        builder.add_parameters(node.parameters)
        self._multiclasses[node.name] = _Multiclass(node, shape, context.nested())

    def _defm(self, node: nodes.Defm, context: _Context) -> None:
        name = self._record_name(node, context)
        # The multiclasses come first; the first class ends them.
        is_class = [index > 0 and parent.name in self._world.classes for index, parent in enumerate(node.parents)]
        split = [*is_class, True].index(True)
        scope = Scope(self._world, context.variables)
        classes = [compile_parent(parent, scope) for parent in node.parents[split:]]
        for parent in node.parents[:split]:
            self._expand(parent, name, replace(context, afterwards=(*classes, *context.lets, *context.afterwards)))

    def _expand(self, use: nodes.Instantiation, name: str, caller: _Context) -> None:
        self._world.step(use.place)
        multiclass = self._multiclasses.get(use.name)
        if multiclass is None:
            raise TableGenError(f"unknown multiclass '{use.name}'", use.place)
        if use.name in caller.expanding:
            raise MalformedError(f"the multiclass '{use.name}' is defined in terms of itself", use.place)
        parameters = multiclass.shape.parameters
        slots = multiclass.shape.slots | Scope(self._world, caller.variables).arguments(use, parameters)
        holder = Instance(name, Shape(name, use.place), use.place, len(self._world.defs), anonymous=True)
        arguments = {key: _deferred(slots[each.slot], holder, each.slot) for key, each in parameters.items()}
        inside = replace(
            multiclass.context,
            variables=multiclass.context.variables | arguments | {"NAME": constant(name)},
            afterwards=caller.afterwards,
            expanding=(*caller.expanding, use.name),
            prefix=name,
            prefix_variables={"NAME"},
            defsets=caller.defsets,
        )
        for parent in multiclass.node.parents:
            self._expand(parent, name, inside)
        self._block(multiclass.node.body, inside)
