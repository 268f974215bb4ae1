"""Random tensor programs, full of aliasing and of reads after writes, print after bufferization what their model does.

The model holds each tensor as a tuple, so nothing in it is ever overwritten.
"""

import os
import random
import re
from itertools import count

import pytest
from support import module_of, steps_named
from support.mlir_running import printed_under_mlir

from mlir_lsp.dialects import bundled_registry
from mlir_lsp.pipeline.manager import PassManager, Step
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.syntax.printer import print_module

SIZES = (2, 4)


def tensor(size):
    return f"tensor<{size}xi8>"


def types(sizes):
    return ", ".join(map(tensor, sizes))


class Body:
    """Grows text and a model side by side. Each step of the model is a function of the values by name."""

    def __init__(self, program, tensors=(), indices=("%c0", "%c1"), depth=0):
        self.program, self.random, self.depth = program, program.random, depth
        self.tensors, self.indices, self.lines, self.steps = list(tensors), list(indices), [], []

    def inner(self, tensors=(), indices=()):
        return Body(self.program, [*self.tensors, *tensors], [*self.indices, *indices], self.depth + 1)

    def pick(self, size):
        fitting = [name for name, found in self.tensors if found == size]
        return self.random.choice(fitting[-self.random.choice((1, 1, 2, 99)) :]) if fitting else self.constant(size)

    def fresh(self, sizes):
        return [(self.program.name(), size) for size in sizes]

    def some_sizes(self):
        return self.random.choices(SIZES, k=self.random.randint(1, 3))

    def define(self, sizes, text, model):
        made = self.fresh(sizes)
        names = [name for name, _ in made]
        self.lines.append(f"{', '.join(names)} = {text}")
        self.steps.append(lambda v: v.update(zip(names, model(v), strict=True)))
        self.tensors += made
        return names[0]

    def run(self, values, bound=(), results=()):
        values.update(bound)
        for step in self.steps:
            step(values)
        return [values[name] for name in results]

    def grow(self, steps, results=()):
        flat = [self.constant, self.insert, self.insert, self.fill, self.add, self.reverse, self.extract_slice]
        flat += [self.insert_slice, self.update_slice, self.select, self.show, self.reshape, self.call, self.mask]
        nested = [self.loop, self.loop, self.choice, self.choice, self.repeat, self.forall, self.blocks]
        for _ in range(self.random.randint(0, steps)):
            self.random.choice(flat + nested * (self.depth < 2))(self.random.choice(SIZES))
        return [self.pick(size) for size in results]

    def text(self, terminator, names, sizes):
        return "\n".join([*self.lines, f"{terminator} {', '.join(names)} : {types(sizes)}"])

    def constant(self, size):
        numbers = self.random.sample(range(100), size)
        return self.define([size], f"arith.constant dense<{numbers}> : {tensor(size)}", lambda v: [tuple(numbers)])

    def scalar(self):
        name, number = self.program.name(), self.random.randrange(100)
        self.lines.append(f"{name} = arith.constant {number} : i8")
        return name, number

    def condition(self):
        name, left, right = self.program.name(), *self.random.choices(self.indices, k=2)
        self.lines.append(f"{name} = arith.cmpi eq, {left}, {right} : index")
        return name, lambda v: v[left] == v[right]

    def insert(self, size):
        (name, number), t, i = self.scalar(), self.pick(size), self.random.choice(self.indices)
        text = f"tensor.insert {name} into {t}[{i}] : {tensor(size)}"
        self.define([size], text, lambda v: [replaced(v[t], v[i], (number,))])

    def fill(self, size):
        (name, number), t = self.scalar(), self.random.choice([self.pick(size), f"%empty{size}"])
        text = f"linalg.fill ins({name} : i8) outs({t} : {tensor(size)}) -> {tensor(size)}"
        self.define([size], text, lambda v: [(number,) * size])

    def add(self, size):
        a, b = self.pick(size), self.pick(size)
        text = f"arith.addi {a}, {b} : {tensor(size)}"
        self.define([size], text, lambda v: [tuple((x + y) % 256 for x, y in zip(v[a], v[b], strict=True))])

    def reverse(self, size):
        a, b, t = self.pick(size), self.pick(size), tensor(size)
        maps = f"[affine_map<(i) -> ({size - 1} - i)>, affine_map<(i) -> (i)>]"
        text = f"""linalg.generic {{indexing_maps = {maps}, iterator_types = ["parallel"]}} ins({a} : {t})
          outs({b} : {t}) {{ ^bb0(%x: i8, %y: i8): linalg.yield %x : i8 }} -> {t}"""
        self.define([size], text, lambda v: [v[a][::-1]])

    def extract_slice(self, _, t=None, i=None):
        t, i = t or self.pick(4), i or self.random.choice(self.indices)
        text = f"tensor.extract_slice {t}[{i}] [2] [1] : {tensor(4)} to {tensor(2)}"
        return self.define([2], text, lambda v: [v[t][v[i] : v[i] + 2]])

    def insert_slice(self, _, t=None, i=None):
        part, t, i = self.pick(2), t or self.pick(4), i or self.random.choice(self.indices)
        text = f"tensor.insert_slice {part} into {t}[{i}] [2] [1] : {tensor(2)} into {tensor(4)}"
        self.define([4], text, lambda v: [replaced(v[t], v[i], v[part])])

    def update_slice(self, _):
        t, i = self.pick(4), self.random.choice(self.indices)
        self.extract_slice(2, t, i)
        self.random.choice([self.insert, self.add, self.fill])(2)
        self.grow(1)
        self.insert_slice(2, t, i)

    def reshape(self, size):
        t, wide, type_ = self.pick(size), self.program.name(), f"tensor<2x{size // 2}xi8>"
        self.lines.append(
            f"{wide} = tensor.expand_shape {t} [[0, 1]] output_shape [2, {size // 2}] : {tensor(size)} into {type_}"
        )
        self.define([size], f"tensor.collapse_shape {wide} [[0, 1]] : {type_} into {tensor(size)}", lambda v: [v[t]])

    def mask(self, _):
        t, i, name = self.pick(4), self.random.choice(self.indices), self.program.name()
        self.lines.append(f"{name} = vector.create_mask {i} : vector<4xi1>")
        write = f"vector.transfer_write %sevens, {t}[%c0] : vector<4xi8>, {tensor(4)}"
        text = f"vector.mask {name} {{ {write} }} : vector<4xi1> -> {tensor(4)}"
        self.define([4], text, lambda v: [replaced(v[t], 0, (7,) * v[i])])

    def select(self, size):
        (name, holds), a, b = self.condition(), self.pick(size), self.pick(size)
        self.define([size], f"arith.select {name}, {a}, {b} : {tensor(size)}", lambda v: [v[a if holds(v) else b]])

    def show(self, size):
        t = self.pick(size)
        for index in range(size):
            name = self.program.name()
            self.lines.append(f"{name} = tensor.extract {t}[%c{index}] : {tensor(size)}\nvector.print {name} : i8")
        self.steps.append(lambda v: self.program.printed.extend(v[t]))

    def call(self, size):
        if self.program.functions:
            name, inputs, results, model = self.random.choice(self.program.functions)
            given = [self.pick(size) for size in inputs]
            text = f"func.call {name}({', '.join(given)}) : ({types(inputs)}) -> ({types(results)})"
            self.define(results, text, lambda v: model([v[name] for name in given]))

    def choice(self, _):
        (name, holds), sizes, sides = self.condition(), self.some_sizes(), (self.inner(), self.inner())
        ends = [side.grow(3, sizes) for side in sides]
        first, second = (side.text("scf.yield", end, sizes) for side, end in zip(sides, ends, strict=True))
        text = f"scf.if {name} -> ({types(sizes)}) {{\n{first}\n}} else {{\n{second}\n}}"
        self.define(sizes, text, lambda v: sides[not holds(v)].run(v, (), ends[not holds(v)]))

    def _iteration(self, spell):
        sizes, counter, trips = self.some_sizes(), self.program.name(), self.random.choice((0, 1, 2, 2, 2))
        inits, carried = [self.pick(size) for size in sizes], self.fresh(sizes)
        body, names = self.inner(carried, [counter]), [name for name, _ in carried]
        ends = body.grow(4, sizes)

        def model(v):
            state = [v[name] for name in inits]
            for trip in range(trips):
                state = body.run(v, [(counter, trip), *zip(names, state, strict=True)], ends)
            return state

        self.define(sizes, spell(body, counter, f"%c{trips}", names, inits, ends, sizes), model)

    def loop(self, _):
        def spell(body, i, limit, names, inits, ends, sizes):
            pairs = ", ".join(f"{name} = {init}" for name, init in zip(names, inits, strict=True))
            head = f"scf.for {i} = %c0 to {limit} step %c1 iter_args({pairs}) -> ({types(sizes)})"
            return f"{head} {{\n{body.text('scf.yield', ends, sizes)}\n}}"

        self._iteration(spell)

    def repeat(self, _):
        def spell(body, i, limit, names, inits, ends, sizes):
            pairs = ", ".join(f"{name} = {init}" for name, init in zip(names, inits, strict=True))
            state, results = f"index, {types(sizes)}", ", ".join(f"{i}r#{n + 1}" for n in range(len(sizes)))
            return f"""scf.execute_region -> ({types(sizes)}) {{
              {i}r:{len(sizes) + 1} = scf.while ({i} = %c0, {pairs}) : ({state}) -> ({state}) {{
                {i}go = arith.cmpi slt, {i}, {limit} : index
                scf.condition({i}go) {i}, {", ".join(names)} : {state}
              }} do {{
              ^bb0({i}: index, {declared(names, sizes)}):
                {chr(10).join(body.lines)}
                {i}next = arith.addi {i}, %c1 : index
                scf.yield {i}next, {", ".join(ends)} : {state}
              }}
              scf.yield {results} : {types(sizes)} }}"""

        self._iteration(spell)

    def blocks(self, _):
        def spell(body, i, limit, names, inits, ends, sizes):
            return f"""scf.execute_region -> ({types(sizes)}) {{
              cf.br ^head(%c0, {", ".join(inits)} : index, {types(sizes)})
            ^head({i}: index, {declared(names, sizes)}):
              {i}go = arith.cmpi slt, {i}, {limit} : index
              cf.cond_br {i}go, ^body, ^done
            ^done:
              scf.yield {", ".join(names)} : {types(sizes)}
            ^body:
              {chr(10).join(body.lines)}
              {i}next = arith.addi {i}, %c1 : index
              cf.br ^head({i}next, {", ".join(ends)} : index, {types(sizes)}) }}"""

        self._iteration(spell)

    def forall(self, _):
        init, i, shared, part = self.pick(4), *(self.program.name() for _ in range(3))
        body = self.inner([(part, 2)], [i])
        [end] = body.grow(3, [2])
        text = f"""scf.forall ({i}) in (2) shared_outs({shared} = {init}) -> {tensor(4)} {{
          {i}at = arith.muli {i}, %c2 : index
          {part} = tensor.extract_slice {shared}[{i}at] [2] [1] : {tensor(4)} to {tensor(2)}
          {chr(10).join(body.lines)}
          scf.forall.in_parallel {{
            tensor.parallel_insert_slice {end} into {shared}[{i}at] [2] [1] : {tensor(2)} into {tensor(4)}
          }} }}"""

        def half(v, n):
            return body.run(v, {i: n, part: v[init][2 * n : 2 * n + 2]}, [end])[0]

        self.define([4], text, lambda v: [half(v, 0) + half(v, 1)])


def replaced(whole, start, part):
    return whole[:start] + part + whole[start + len(part) :]


def declared(names, sizes):
    return ", ".join(f"{name}: {tensor(size)}" for name, size in zip(names, sizes, strict=True))


PRELUDE = "\n".join(
    [
        *(f"%c{n} = arith.constant {n} : index" for n in range(4)),
        *(f"%empty{size} = tensor.empty() : {tensor(size)}" for size in SIZES),
        "%sevens = arith.constant dense<7> : vector<4xi8>",
    ]
)
NUMBERS = {f"%c{n}": n for n in range(4)}


class Program:
    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), count()
        self.functions, self.texts, self.printed = [], [], []
        for number in range(3):
            self.add_function(f"@f{number}")
        main = Body(self)
        for _ in range(8):
            main.tensors = []
            main.grow(14)
            for size in self.random.choices(SIZES, k=3):
                main.show(size)
        self.texts.append("\n".join(["func.func @main() {", PRELUDE, *main.lines, "return\n}"]))
        main.run(dict(NUMBERS))

    def name(self):
        return f"%v{next(self.numbers)}"

    def add_function(self, name):
        body = Body(self, depth=1)
        inputs, results = body.some_sizes(), body.some_sizes()
        body.tensors = body.fresh(inputs)
        arguments = [argument for argument, _ in body.tensors]
        ends = body.grow(4, results)
        head = f"func.func {name}({declared(arguments, inputs)}) -> ({types(results)})"
        self.texts.append(f"{head} {{\n{PRELUDE}\n{body.text('return', ends, results)}\n}}")
        self.functions.append(
            (name, inputs, results, lambda given: body.run(dict(NUMBERS), zip(arguments, given, strict=True), ends))
        )


MADE, FREED = 1000, 2000
REST = (
    *("--lower-vector-mask", "--convert-vector-to-scf", "--expand-strided-metadata", "--lower-affine"),
    *("--convert-scf-to-cf", "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"),
)
#: With glibc, memory is scrambled as it is allocated and freed.
SCRAMBLING = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


def output_of(text, options):
    """Each allocation prints MADE, and each deallocation FREED."""
    module = module_of(text)
    bufferize = Step(
        PASSES["one-shot-bufferize"].with_options(
            {"bufferize-function-boundaries": True, "free-buffers": True, **options}
        )
    )
    steps = [*steps_named("convert-elementwise-to-linalg"), bufferize, *steps_named("convert-linalg-to-loops")]
    PassManager(module, bundled_registry()).run(steps)
    traced = print_module(module, bundled_registry())
    for op, mark in (("alloc", MADE), ("dealloc", FREED)):
        traced = re.sub(rf"memref\.{op}\b.*", rf'\g<0>\nvector.print str "{mark}\\n"', traced)
    return list(map(int, printed_under_mlir(traced, REST, os.environ | SCRAMBLING).split()))


OPTIONS = (
    {},
    {"function-boundary-type-conversion": "identity-layout-map"},
    {},
    {"function-boundary-type-conversion": "fully-dynamic-layout-map"},
    {"copy-before-write": True},
)


@pytest.mark.parametrize("seed", range(5))
def test_prints_what_the_model_does_and_frees_every_buffer(seed):
    program = Program(seed)
    out = output_of("\n".join(program.texts), OPTIONS[seed % len(OPTIONS)])
    assert [number % 256 for number in out if number < MADE] == program.printed
    assert out.count(MADE) == out.count(FREED) > 0
