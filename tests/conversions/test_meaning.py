"""Lowered programs compute what Python says they should. MLIR's own tools take them the rest of the way."""

from support import module_of, steps_named
from support.mlir_running import printed_under_mlir

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager
from mlir_lsp.syntax.printer import print_module

PASSES = ("expand-strided-metadata", "lower-affine", "convert-scf-to-cf")


def printed_by(body):
    constants = "\n".join(f"%k{n} = arith.constant {n} : index" for n in range(8))
    module = module_of(f"func.func @main() {{\n{constants}\n{body}\nreturn\n}}")
    PassManager(module, bundled_registry()).run(steps_named(*PASSES))
    assert not [op for op in module.op.walk() if op.definition.dialect in ("affine", "scf") or "subview" in op.name]

    flags = ["--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"]
    out = printed_under_mlir(print_module(module, bundled_registry()), flags)
    # An index is printed as unsigned.
    return [(int(word) + 2**63) % 2**64 - 2**63 for word in out.split()]


def show(*names):
    return "\n".join(f"vector.print {name} : index" for name in names)


def test_division_rounds_as_affine_says():
    body = f"""affine.for %i = -7 to 8 {{
      %f = affine.apply affine_map<(d) -> (d floordiv 3)>(%i)
      %c = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%i)[%k3]
      %m = affine.apply affine_map<(d) -> (d mod 3)>(%i)
      %n = affine.apply affine_map<(d)[s] -> (-d + s * 2 - 1)>(%i)[%k5]
      %x = affine.max affine_map<(d) -> (d, -d, 2)>(%i)
      {show("%f", "%c", "%m", "%n", "%x")}
    }}"""
    assert printed_by(body) == [n for i in range(-7, 8) for n in (i // 3, -(-i // 3), i % 3, 9 - i, max(abs(i), 2))]


def test_indices_are_split_and_joined():
    body = f"""affine.for %i = -13 to 30 step 5 {{
      %p:3 = affine.delinearize_index %i into (%k3, 4) : index, index, index
      %q:2 = affine.delinearize_index %i into (%k7, %k2) : index, index
      %back = affine.linearize_index [%p#0, %p#1, %p#2] by (9, %k3, 4) : index
      {show("%p#0", "%p#1", "%p#2", "%q#0", "%q#1", "%back")}
    }}"""
    assert printed_by(body) == [n for i in range(-13, 30, 5) for n in (i // 12, i % 12 // 4, i % 4, i // 2, i % 2, i)]


def test_parallel_loops_reduce():
    kinds = ", ".join(f'"{kind}"' for kind in ("addi", "muli", "andi", "ori"))
    types = ", ".join(["i64"] * 4)
    body = f"""%r:4 = affine.parallel (%i, %j) = (1, 2) to (4, 7) step (1, 4) reduce ({kinds}) -> ({types}) {{
      %s = affine.apply affine_map<(a, b) -> (a * 8 + b + 1)>(%i, %j)
      %v = arith.index_cast %s : index to i64
      affine.yield %v, %v, %v, %v : {types}
    }}""" + "".join(f"\nvector.print %r#{n} : i64" for n in range(4))
    assert printed_by(body) == [11 + 15 + 19 + 23 + 27 + 31, 11 * 15 * 19 * 23 * 27 * 31, 3, 31]


def test_structured_control_flow():
    body = f"""%n = scf.while (%x = %k1) : (index) -> index {{
      %go = arith.cmpi slt, %x, %k7 : index
      scf.condition(%go) %x : index
    }} do {{
    ^bb0(%y: index):
      %twice = arith.addi %y, %y : index
      scf.yield %twice : index
    }}
    {show("%n")}
    scf.forall (%i, %j) = (0, %k1) to (3, 4) step (1, 2) {{
      %picked = scf.index_switch %i -> index
      case 2 {{ scf.yield %k7 : index }}
      case 0 {{ scf.yield %j : index }}
      default {{ scf.yield %k5 : index }}
      {show("%picked")}
    }}"""
    assert printed_by(body) == [8, 1, 3, 5, 5, 7, 7]


def test_views_reach_the_same_elements():
    column, flat = "memref<?x?xindex, strided<[6, 2], offset: ?>>", "memref<?xindex, strided<[?], offset: ?>>"
    body = f"""%line = memref.alloc() : memref<24xindex>
    affine.for %i = 0 to 24 {{
      affine.store %i, %line[%i] : memref<24xindex>
    }}
    %grid = memref.expand_shape %line [[0, 1]] output_shape [4, 6] : memref<24xindex> into memref<4x6xindex>
    %column = memref.subview %grid[%k1, 2] [%k3, %k1] [1, 2] : memref<4x6xindex> to {column}
    %flat = memref.collapse_shape %column [[0, 1]] : {column} into {flat}
    %size = memref.dim %flat, %k0 : {flat}
    affine.for %i = 0 to %size {{
      %x = affine.load %flat[%i] : {flat}
      {show("%x")}
    }}"""
    assert printed_by(body) == [8, 14, 20]
