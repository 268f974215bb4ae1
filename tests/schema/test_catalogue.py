import pytest

from mlir_lsp.dialects.catalogue import loaders
from mlir_lsp.ir import attributes as a
from mlir_lsp.ir import types as t
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.literals.parser import parse_attribute, parse_type

REGISTRY = Registry(loaders())
FOREIGN = t.OpaqueType("toy", "struct<i32>")


def type_(text):
    return parse_type(text, REGISTRY)


def value(op, name):
    definition = REGISTRY.op(op)
    return next(part for part in definition.operands + definition.results if part.name == name)


def variables(element):
    if element[:1] == ["var"]:
        return {element[1]}
    return {name for part in element if isinstance(part, list) for name in variables(part)}


class View:
    def __init__(self, **groups):
        self.groups = {name: [type_(text) for text in texts] for name, texts in groups.items()}
        self.attributes = {}

    def types_of(self, name):
        return self.groups.get(name, [])


@pytest.mark.parametrize("name", loaders())
def test_every_definition_is_consistent(name):
    dialect = REGISTRY.dialect(name)
    assert dialect.ops or dialect.attributes
    for op in dialect.ops.values():
        named = {part.name for part in op.operands + op.results + op.regions + op.successors} | set(op.attributes)
        assert variables(op.format or []) <= named, op.name
        assert {name for d in op.derivations for name in (d.source, d.target)} <= named, op.name
        assert not (op.summary or op.description)
        for part in op.operands + op.results:
            assert part.constraint.test(t.UNKNOWN) is None
            if part.constraint.buildable:
                assert part.constraint.test(type_(part.constraint.buildable)) is not False, op.name
        for field in op.attributes.values():
            assert field.constraint.test(a.UNKNOWN_ATTR) is None
            # In MLIR itself, that op has a default that breaks its constraint.
            if field.default and op.name != "transform.structured.pack_greedily":
                assert field.constraint.test(parse_attribute(field.default, REGISTRY)) is not False, op.name
    for definition in (*dialect.types.values(), *dialect.attributes.values()):
        assert variables(definition.format or []) <= {parameter.name for parameter in definition.parameters}


@pytest.mark.parametrize(
    ("op", "part", "text", "verdict"),
    [
        ("arith.addi", "lhs", "tensor<?xindex>", True),
        ("arith.addi", "lhs", "ui32", False),
        ("arith.addi", "lhs", "memref<4xi32>", False),
        ("arith.addf", "lhs", "vector<[4]xbf16>", True),
        ("arith.addf", "lhs", "i32", False),
        ("arith.addf", "lhs", "!toy.real", None),
        ("memref.load", "memref", "memref<*xf32>", False),
        ("memref.load", "memref", "!toy.buffer", False),
        ("gpu.wait", "asyncDependencies", "!gpu.async.token", True),
        ("gpu.wait", "asyncDependencies", "!async.token", False),
        ("llvm.fadd", "lhs", "vector<2x2xf32>", False),
        ("nvvm.mbarrier.inval", "addr", "!llvm.ptr", True),
        ("nvvm.mbarrier.inval", "addr", "!llvm.ptr<1>", False),
        ("spirv.Load", "ptr", "!spirv.ptr<f32, Function>", True),
        ("spirv.Load", "ptr", "!spirv.array<4 x f32>", False),
        ("transform.get_parent_op", "target", "!transform.any_op", True),
        ("transform.get_parent_op", "target", "!transform.any_value", False),
        ("transform.get_parent_op", "target", "!toy.handle", None),
    ],
)
def test_type_constraints(op, part, text, verdict):
    assert value(op, part).constraint.test(type_(text)) is verdict


@pytest.mark.parametrize(
    ("op", "name", "text", "verdict"),
    [
        ("arith.cmpi", "predicate", "9 : i64", True),
        ("arith.cmpi", "predicate", "10 : i64", False),
        ("arith.cmpi", "predicate", "1 : i32", False),
        ("memref.alloc", "alignment", "-1", False),
        ("memref.load", "alignment", "8", True),
        ("memref.load", "alignment", "6", False),
        ("memref.subview", "static_sizes", "array<i32: 1>", False),
        ("func.call", "callee", "@a::@b", False),
        ("func.func", "function_type", "i32", False),
        ("func.func", "arg_attrs", "[{}, 1]", False),
        ("llvm.add", "overflowFlags", "#llvm.overflow<nsw>", True),
        ("llvm.add", "overflowFlags", "3 : i32", True),
        ("llvm.add", "overflowFlags", "4 : i32", False),
    ],
)
def test_attribute_constraints(op, name, text, verdict):
    assert REGISTRY.op(op).attributes[name].constraint.test(parse_attribute(text, REGISTRY)) is verdict


@pytest.mark.parametrize(
    ("op", "source", "target", "given", "derived"),
    [
        ("arith.cmpi", "lhs", "result", "vector<[4]xi8>", ["vector<[4]xi1>"]),
        ("llvm.icmp", "lhs", "res", "!llvm.ptr", ["i1"]),
        ("memref.load", "memref", "result", "memref<?xf32>", ["f32"]),
        ("memref.load", "memref", "result", "f32", None),
        ("func.call_indirect", "callee", "results", "(i1) -> (i8, f32)", ["i8", "f32"]),
        ("tensor.from_elements", "result", "elements", "tensor<2xf32>", ["f32", "f32"]),
        ("tensor.from_elements", "result", "elements", "tensor<99999999999xf32>", None),
        ("vector.interleave", "lhs", "result", "vector<2x[4]xf32>", ["vector<2x[8]xf32>"]),
        ("vector.interleave", "lhs", "result", "vector<f32>", ["vector<2xf32>"]),
        ("vector.deinterleave", "source", "res1", "vector<8xi8>", ["vector<4xi8>"]),
        ("emitc.load", "operand", "result", "!emitc.lvalue<i32>", ["i32"]),
    ],
)
def test_derivations(op, source, target, given, derived):
    derivation = next(d for d in REGISTRY.op(op).derivations if (d.source, d.target) == (source, target))
    assert derivation.derive([type_(given)]) == (derived and tuple(map(type_, derived)))


def test_a_part_of_an_unreadable_type_is_unknown():
    (derivation,) = REGISTRY.op("memref.load").derivations
    assert derivation.derive([FOREIGN]) == (t.UNKNOWN,)


@pytest.mark.parametrize(
    ("true", "false", "verdict"),
    [("i8", "i8", True), ("i8", "i16", False), ("!toy.a<1>", "!toy.a< 1>", None), ("!toy.a", "!toy.b", False)],
)
def test_relation(true, false, verdict):
    summary = "true_value, false_value and result must have the same type"
    relation = next(relation for relation in REGISTRY.op("arith.select").relations if relation.summary == summary)
    assert relation.test(View(true_value=[true], false_value=[false], result=[true])) is verdict


def test_traits_name_ops_as_mlir_does():
    assert REGISTRY.op("func.return").traits["HasParent"] == ("func.func",)
    assert REGISTRY.op("scf.for").traits["SingleBlockImplicitTerminator"] == ("scf.yield",)
    assert REGISTRY.op("memref.store").traits["MemoryEffects"] == ("write:memref",)
    assert "Pure" in REGISTRY.op("arith.addi").traits
    assert "Pure" not in REGISTRY.op("arith.divsi").traits
