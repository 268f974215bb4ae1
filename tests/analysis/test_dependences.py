"""Domains and dependences, on the editor's IR."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysed

from mlir_lsp.analysis.accesses import accesses_within
from mlir_lsp.analysis.dependences import backward_dependence, carried_dependence
from mlir_lsp.analysis.domains import Model, all_of, example, number

LINE = "memref<99xf32>"


def root_of(text):
    return analysed(text).parts[0].root


def loops_of(text):
    return [op for op in root_of(text).walk() if op.name == "affine.for"]


def test_when_an_access_runs_and_what_it_touches():
    root = root_of(f"""func.func @f(%m: {LINE}) {{
      %n = arith.constant 9 : index
      affine.parallel (%i) = (1) to (symbol(%n)) step (3) {{
        affine.for %j = max affine_map<(d) -> (d - 2, 0)>(%i) to min affine_map<(d) -> (d + 1, 7)>(%i) {{
          affine.if affine_set<(d) : (d - 3 == 0)>(%j) {{
          }} else {{
            %k = affine.apply affine_map<(a, b) -> (a * 10 + b)>(%i, %j)
            %x = affine.load %m[%k ceildiv 2] : {LINE}
          }}
        }}
      }}
      return
    }}""")
    model, (access,) = Model(), accesses_within(root.body.ops[0].body.ops[1])
    points = [(1, 0), (1, 1), (4, 2), (4, 4), (7, 5), (7, 6)]
    domain, ((index,), _) = model.domain(access.op), model.element(access)
    terms, left, reached = [*map(model.term, domain.counters), index], domain.condition, []
    while found := example(left, terms):
        reached.append(found)
        left -= all_of(term.eq_set(number(value)) for term, value in zip(terms, found, strict=True))
    assert domain.is_exact and reached == [[i, j, -(-(10 * i + j) // 2)] for i, j in points]


small = st.integers(-2, 2)
indices = st.tuples(small, small, small, st.sampled_from(["floordiv 1", "floordiv 2", "mod 3", "ceildiv 2"]))


def element(index, i, j):
    (kind, divisor), total = index[3].split(), index[0] * i + index[1] * j + index[2]
    divisor = int(divisor)
    return {"floordiv": total // divisor, "mod": total % divisor, "ceildiv": -(-total // divisor)}[kind]


@settings(max_examples=60)
@given(st.lists(indices, min_size=4, max_size=4), st.integers(1, 3), st.booleans())
def test_dependences_are_those_that_trying_every_pair_finds(subscripts, step, is_triangular):
    def text(pair):
        return ", ".join("(%i * {} + %j * {} + {}) {}".format(*index) for index in pair)

    read, written = subscripts[:2], subscripts[2:]
    outer, inner = loops_of(f"""func.func @f(%m: memref<?x?xf32>) {{
      affine.for %i = 0 to 4 {{
        affine.for %j = affine_map<(d) -> (d * {int(is_triangular)})>(%i) to 5 step {step} {{
          %x = affine.load %m[{text(read)}] : memref<?x?xf32>
          affine.store %x, %m[{text(written)}] : memref<?x?xf32>
        }}
      }}
      return
    }}""")
    points = [(i, j) for i in range(4) for j in range(i * is_triangular, 5, step)]
    conflicts = [
        (p, q)
        for p, q in product(points, repeat=2)
        for first, second in ((read, written), (written, read), (written, written))
        if [element(index, *p) for index in first] == [element(index, *q) for index in second]
    ]
    assert bool(carried_dependence(outer)) == any(p[0] < q[0] for p, q in conflicts)
    assert bool(carried_dependence(inner)) == any(p[0] == q[0] and p[1] < q[1] for p, q in conflicts)
    backward = backward_dependence([outer, inner])
    assert bool(backward) == any(p[0] < q[0] and p[1] > q[1] for p, q in conflicts)
    assert not backward or tuple(map(tuple, backward.example)) in conflicts


def copying(source, target="%a", before="", within="", after=""):
    return f"""memref.global @g : {LINE}
    func.func private @other()
    func.func @f(%a: {LINE}, %b: {LINE}, %c: i1, %n: index) {{
      {before}
      affine.for %i = 0 to 8 {{
        {within}
        %x = affine.load {source} : {LINE}
        affine.store %x, {target}[%i] : {LINE}
      }}
      return
    }}
    {after}"""


def calling(*arguments):
    calls = "\n".join(f"call @f({each}, %c, %n) : ({LINE}, {LINE}, i1, index) -> ()" for each in arguments)
    return f"""func.func @caller(%p: {LINE}, %q: {LINE}, %c: i1, %n: index) {{
      %g = memref.get_global @g : {LINE}
      {calls}
      return
    }}"""


GLOBAL = f"%g = memref.get_global @g : {LINE}"
VIEW = f"%v = memref.reinterpret_cast %a to offset: [0], sizes: [99], strides: [1] : {LINE} to {LINE}"
FLAT = "memref<99xf32, strided<[?]>>"
REPEATING = f"%r = memref.reinterpret_cast %b to offset: [0], sizes: [99], strides: [%n] : {LINE} to {FLAT}"
ZERO = "%z = arith.constant 0.0 : f32"
CASES = {
    "distinct arguments": (copying("%b[%i + 1]"), "none"),
    "arguments that change places": (copying("%b[%i + 1]", after=calling("%p, %q", "%q, %p")), "none"),
    "one memref passed twice": (copying("%b[%i + 1]", after=calling("%p, %p")), "alias"),
    "a global passed in": (copying("%g[%i + 1]", before=GLOBAL, after=calling("%g, %q")), "alias"),
    "a global not passed in": (copying("%g[%i + 1]", before=GLOBAL, after=calling("%p, %g")), "none"),
    "a cast": (copying("%s[%i]", before=f"%s = memref.cast %a : {LINE} to {LINE}"), "none"),
    "a view": (copying("%v[%i]", before=VIEW), "alias"),
    "a select": (copying("%s[%i]", before=f"%s = arith.select %c, %a, %b : {LINE}"), "alias"),
    "a block argument": (copying("%s[%i]", before=f"cf.br ^next(%b : {LINE})\n^next(%s: {LINE}):"), "alias"),
    "an unknown shift": (copying("%a[%i + symbol(%n)]"), None),
    "a shift beyond the loop": (copying("%a[%i + 8]"), "none"),
    "a buffer for each iteration": (copying("%t[0]", "%t", within=f"%t = memref.alloca() : {LINE}"), "none"),
    "a call": (copying("%b[%i]", within="func.call @other() : () -> ()"), "effects"),
    "an unknown op": (copying("%b[%i]", within='"my.op"() : () -> ()'), "effects"),
    "an unreadable op": (copying("%b[%i]", within="my.op with a syntax"), "effects"),
    "a product": (copying("%b[%i]", within=f"%k = arith.muli %i, %n : index\nmemref.load %a[%k] : {LINE}"), "indices"),
    "a stride that may be 0": (
        copying("%a[%i]", before=f"{REPEATING}\n{ZERO}", within=f"affine.store %z, %r[%i] : {FLAT}"),
        "layout",
    ),
    "a vector": (copying("%b[%i]", within=f"affine.vector_load %a[%i] : {LINE}, vector<2xf32>"), None),
}


@pytest.mark.parametrize(("text", "doubt"), CASES.values(), ids=CASES)
def test_what_counts_as_a_dependence(text, doubt):
    found = carried_dependence(loops_of(text)[0])
    assert (found.doubt if found else "none") == doubt
