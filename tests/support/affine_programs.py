"""A Hypothesis strategy for the bodies of affine kernels, and a `main` that prints what each kernel leaves behind."""

from hypothesis import strategies as st

SIDE, MIDDLE = 128, 48
GRID = f"memref<{SIDE}x{SIDE}xi64>"
SHIFTED = f"memref<{SIDE - 1}x{SIDE - 1}xi64, strided<[{SIDE}, 1], offset: {SIDE + 1}>>"
LOOSE = "memref<?x?xi64>"
MEMREFS = {"%a": GRID, "%b": GRID, "%out": GRID, "%cast": LOOSE, "%view": SHIFTED, "%either": GRID}
PROLOGUE = f"""func.func @kernel(%a: {GRID}, %b: {GRID}, %out: {GRID}, %n: index, %flag: i1) {{
%seven = arith.constant 7 : i64
%cast = memref.cast %out : {GRID} to {LOOSE}
%view = memref.subview %out[1, 1] [{SIDE - 1}, {SIDE - 1}] [1, 1] : {GRID} to {SHIFTED}
%either = arith.select %flag, %out, %b : {GRID}
"""


class Writer:
    """Counters stay within -4 and 18, and so indices within the memrefs."""

    def __init__(self, random):
        self.random, self.lines, self.names = random, [], 0
        #: Half of the kernels keep to plain indices and steps, as few others can be vectorized.
        self.is_tame = self.pick(True, False)

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self):
        self.names += 1
        return f"%v{self.names}"

    def emit(self, text):
        self.lines.append(f"{(name := self.name())} = {text}")
        return name

    def bound(self, counters, extreme, constants, others):
        choices = [*map(str, constants), *others, *(["d0", "d0 + 2", "7 - d0 floordiv 2"] if counters else [])]
        if self.pick(True, False):
            return str(self.pick(*constants))
        results = [self.pick(*choices) for _ in range(self.pick(1, 1, 2))]
        dims, operands = ("d0", self.pick(*counters)) if counters else ("", "")
        keyword = extreme if len(results) > 1 else ""
        return f"{keyword} affine_map<({dims})[s0] -> ({', '.join(results)})>({operands})[%n]"

    def index(self, counters, usual):
        counter = self.pick(*counters)
        if usual and (self.is_tame or self.random.random() < 0.75):
            return f"{usual} + {MIDDLE + self.pick(0, 0, 0, 0, 1, -1, 4)}"
        applied = self.emit(f"affine.apply affine_map<(d0)[s0] -> (d0 - s0 + 6)>({counter})[%n]")
        forms = "0", f"{counter} * 2", f"-{counter}", f"{counter} floordiv 2", f"{counter} mod 3", "symbol(%n)", applied
        return f"{self.pick(*forms, f'{counter} + {self.pick(*counters)}')} + {MIDDLE + self.pick(0, 1, -2)}"

    def place(self, counters, memrefs):
        memref, usual = self.pick(*memrefs), [None, *counters][-2:]
        indices = [self.index(counters, counter) for counter in self.pick(usual, usual, usual, usual[::-1])]
        return f"{memref}[{', '.join(indices)}] : {MEMREFS[memref]}"

    def value(self, counters):
        total = self.emit(f"arith.index_cast {self.pick(*counters)} : index to i64")
        for _ in range(self.pick(1, 2)):
            loaded = self.emit(f"affine.load {self.place(counters, ['%a', '%b', '%out'] * 4 + list(MEMREFS))}")
            scaled = self.emit(f"arith.muli {total}, %seven : i64")
            total = self.emit(f"arith.{self.pick('addi', 'xori', 'subi')} {scaled}, {loaded} : i64")
        return total

    def store(self, counters, value):
        place = self.place(counters, ["%out"] * 8 + ["%b", "%cast", "%view"]) if counters else f"%b[0, 0] : {GRID}"
        self.lines.append(f"affine.store {value}, {place}")

    def statement(self, counters):
        guarded = self.random.random() < 0.2
        if guarded:
            test = self.pick("d0 - d1 >= 0", "d0 mod 2 == 0", "s0 - d0 - 3 >= 0", "d0 - 2 == 0")
            operands = f"({self.pick(*counters)}, {self.pick(*counters)})[%n]"
            self.lines.append(f"affine.if affine_set<(d0, d1)[s0] : ({test})>{operands} {{{self.pick('', '} else {')}")
        self.store(counters, self.value(counters))
        self.lines += ["}"] * guarded

    def loop(self, counters, depth):
        lower = self.bound(counters, "max", (0, 0, 1, -2), ("s0 - 6",))
        upper = self.bound(counters, "min", (8, 9, 5, 12, 0), ("s0", "s0 + 3", "s0 - 9"))
        inner = [*counters, self.name()]
        head = f"affine.for {inner[-1]} = {lower} to {upper} step {1 if self.is_tame else self.pick(1, 1, 2, 3)}"
        if depth == 1 and self.random.random() < 0.2:
            result = self.emit(f"{head} iter_args(%sum = %seven) -> i64 {{")
            total = self.emit(f"arith.{self.pick('addi', 'addi', 'subi')} {self.value(inner)}, %sum : i64")
            self.lines += f"affine.yield {total} : i64", "}"
            self.store(counters, result)
            return
        self.lines.append(f"{head} {{")
        if depth > 1:
            self.loop(inner, depth - 1)
        if depth == 1 or self.random.random() < 0.2:
            for _ in range(self.pick(1, 1, 2)):
                self.statement(inner)
        self.lines.append("}")


@st.composite
def kernels(draw):
    writer = Writer(draw(st.randoms(use_true_random=True)))
    writer.loop([], writer.pick(1, 2, 2, 2, 3))
    return PROLOGUE + "\n".join(writer.lines) + "\nreturn\n}\n"


def program(functions):
    """`functions` has the text of each kernel, by its name. One number is printed for each."""
    signature = f"({GRID}, {GRID}, {GRID}, index, i1) -> ()"
    calls = "\n".join(
        f"""func.call @fill(%a, %b, %out) : ({GRID}, {GRID}, {GRID}) -> ()
        func.call @{name}(%a, %b, %out, %n, %flag) : {signature}
        func.call @show(%b, %out) : ({GRID}, {GRID}) -> ()"""
        for name in functions
    )
    return f"""module attributes {{gpu.container_module}} {{
    {"".join(functions.values())}
    func.func @fill(%a: {GRID}, %b: {GRID}, %out: {GRID}) attributes {{no_inline}} {{
      affine.for %i = 0 to {SIDE} {{
        affine.for %j = 0 to {SIDE} {{
          %k = affine.apply affine_map<(i, j) -> (i * 1009 + j * 13)>(%i, %j)
          %x = arith.index_cast %k : index to i64
          %y = arith.muli %x, %x : i64
          %z = arith.muli %y, %x : i64
          affine.store %x, %a[%i, %j] : {GRID}
          affine.store %y, %b[%i, %j] : {GRID}
          affine.store %z, %out[%i, %j] : {GRID}
        }}
      }}
      return
    }}
    func.func @show(%b: {GRID}, %out: {GRID}) attributes {{no_inline}} {{
      %prime = arith.constant 1000003 : i64
      %hash = affine.for %k = 0 to {SIDE * SIDE} iter_args(%h = %prime) -> i64 {{
        %x = affine.load %b[%k floordiv {SIDE}, %k mod {SIDE}] : {GRID}
        %y = affine.load %out[%k floordiv {SIDE}, %k mod {SIDE}] : {GRID}
        %0 = arith.addi %h, %x : i64
        %1 = arith.muli %0, %prime : i64
        %2 = arith.addi %1, %y : i64
        %3 = arith.muli %2, %prime : i64
        affine.yield %3 : i64
      }}
      vector.print %hash : i64
      return
    }}
    func.func @main() {{
      %a = memref.alloc() : {GRID}
      %b = memref.alloc() : {GRID}
      %out = memref.alloc() : {GRID}
      %n = arith.constant 7 : index
      %flag = arith.constant true
      {calls}
      return
    }}
    }}"""
