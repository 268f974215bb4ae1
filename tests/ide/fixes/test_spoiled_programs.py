"""Spoil a running program, fix it safely, and it prints the same."""

from random import Random

from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from support import analysed, errors
from support.fixing import assert_valid, fixed_safely
from support.running import output_of

TABLE = "memref<64xi64>"
VIEW = "memref<32xi64, strided<[1], offset: ?>>"
LOOSE = "memref<?xi64, strided<[1], offset: ?>>"
#: `main` takes `%n` as an argument, so that the compiler cannot fold what depends on it.
N = 6
OLD_NAMES = {"addi": "addi", "muli": "std.muli", "xori": "xor", "addf": "addf", "mulf": "mulf", "subf": "std.subf"}


class Twins:
    """Writes a program twice: as it should be, and with slips."""

    def __init__(self, random):
        self.random = random
        self.right = []
        self.wrong = []
        #: The comments, attributes and locations in the text.
        self.marks = []

    def name(self):
        return f"%v{len(self.right)}"

    def mark(self, template):
        if self.random.random() < 0.8:
            return ""
        self.marks.append(template.replace("@", f"mark{len(self.marks)}"))
        return f" {self.marks[-1]}"

    def line(self, right, *slips):
        ending = self.mark('loc("@.py":1:2)') + self.mark("// @.") if not right.endswith("{") else ""
        self.right.append(right + ending)
        self.wrong.append(self.random.choice([right, *slips]) + ending)

    def value(self, right, *slips):
        name = self.name()
        self.line(f"{name} = {right}", *(f"{name} = {slip}" for slip in slips))
        return name

    def constant(self, number, type_):
        return self.value(f"arith.constant {number} : {type_}", f"constant {number} : {type_}")

    def arithmetic(self, op, left, number, type_):
        right, tail = self.constant(number, type_), f"{self.mark('{@}')} : {type_}"
        slips = [f"arith.{op} {left}, {number}{tail}", f"arith.{op}({left}, {right}){tail}"]
        slips += [f"{OLD_NAMES[op]} {left}, {right}{tail}"] if op in OLD_NAMES else []
        return self.value(f"arith.{op} {left}, {right}{tail}", *slips)

    def numbers(self):
        integer = self.value("arith.index_cast %n : index to i32", "index_cast %n : index to i32")
        real = self.value(f"arith.sitofp {integer} : i32 to f32")
        for _ in range(self.random.randint(1, 3)):
            op = self.random.choice(["addi", "muli", "xori"])
            integer = self.arithmetic(op, integer, self.random.choice([-7, 5, 2**31 - 1]), "i32")
            op = self.random.choice(["addf", "mulf", "subf"])
            real = self.arithmetic(op, real, self.random.choice([0.5, -2.0, 2.5]), "f32")
        self.line(f"vector.print {integer} : i32")
        self.line(f"vector.print {real} : f32")

    def view(self):
        view = self.name()
        subview = f"{view} = memref.subview %table[%n] [32] [1] : {TABLE} to"
        start = len(self.wrong)
        self.line(f"{subview} {VIEW}")
        loose = self.value(f"memref.cast {view} : {VIEW} to {LOOSE}")
        self.line(f"vector.print {self.value(f'memref.load {loose}[%n] : {LOOSE}')} : i64")
        if self.random.random() < 0.7:
            self.wrong[start:] = [line.replace(", strided<[1], offset: ?>", "") for line in self.wrong[start:]]

    def subscripts(self):
        """The index may be negative, or wrap around, before its last step brings it into the table."""
        self.line(f"affine.for %i = 0 to {self.random.choice(['8', '%n'])} {{")
        index = self.arithmetic("muli", "%i", self.random.choice([3, 2**62]), "index")
        for _ in range(self.random.randint(0, 2)):
            op = self.random.choice(["addi", "subi", "muli", "divsi", "divui", "floordivsi", "remsi"])
            index = self.arithmetic(op, index, self.random.choice([2, 3, 4, 2**62]), "index")
        index = self.arithmetic("remui", index, self.random.choice([7, 61]), "index")
        load = f"load %table[{index}] : {TABLE}"
        self.line(f"vector.print {self.value(f'memref.{load}', f'affine.{load}', f'affine.{load}')} : i64")
        self.line("}")

    def programs(self):
        head = [f'memref.global "private" constant @table : {TABLE} = dense<{list(range(100, 164))}>']
        head += ["func.func @main(%n: index) {", f"%table = memref.get_global @table : {TABLE}"]
        for piece in self.random.choices([self.numbers, self.view, self.subscripts, self.subscripts], k=12):
            piece()
        return ("\n".join([*head, *lines, "return", "}"]) for lines in (self.right, self.wrong))


def with_guesses_undone(text):
    """An access that no safe fix makes affine becomes what it was."""
    lines = text.split("\n")
    for error in errors(analysed(text)):
        number = text.count("\n", 0, error.span.start)
        assert error.code == "affine-dimension"
        lines[number] = lines[number].replace("affine.load", "memref.load")
    return "\n".join(lines)


@settings(max_examples=2, phases=[Phase.explicit, Phase.generate])
@given(st.integers(min_value=2))
@example(1).via("a product that wraps around")
def test_it_prints_the_same_and_keeps_its_text(seed):
    twins = Twins(Random(seed))
    right, wrong = twins.programs()
    fixed = with_guesses_undone(fixed_safely(wrong))
    assert_valid(fixed)
    assert [mark for mark in twins.marks if fixed.count(mark) != 1] == []
    assert output_of(fixed, str(N)) == output_of(right, str(N))
