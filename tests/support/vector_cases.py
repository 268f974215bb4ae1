"""Random uses of each vector op, with what NumPy says they give. Values are small integers, so floats are exact too."""

import itertools
import random
import re

import numpy as np

from support.hiding import with_hidden_constants

KINDS = {
    "add": np.add,
    "mul": np.multiply,
    "minsi": np.minimum,
    "maxsi": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "minnumf": np.minimum,
    "maxnumf": np.maximum,
    "minimumf": np.minimum,
    "maximumf": np.maximum,
}


def shaped(kind, shape, element):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def listed(items):
    return f"[{', '.join(map(str, items))}]"


def affine_map(dims, results):
    picked = ", ".join("0" if result is None else f"d{result}" for result in results)
    return f"affine_map<({', '.join(f'd{n}' for n in range(dims))}) -> ({picked})>"


class Known:
    """A value of the program, and its elements."""

    def __init__(self, name, type_, array):
        self.name, self.type, self.array = name, type_, np.asarray(array)

    def __str__(self):
        return self.name


class Program:
    def __init__(self, seed):
        self.random, self.lines, self.expected, self.element = random.Random(seed), [], [], "i32"

    @property
    def text(self):
        return with_hidden_constants("func.func @main() {\n" + "\n".join(self.lines) + "\nreturn\n}")

    def check(self, output):
        for (line, want), got in zip(self.expected, output.splitlines(), strict=True):
            assert [float(number) for number in re.findall(r"[-\w.+]+", got)] == want.ravel().tolist(), line

    def define(self, text, type_, array):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return Known(f"%v{len(self.lines) - 1}", type_, array)

    def type(self, shape, scalar=False):
        return self.element if scalar and not len(shape) else shaped("vector", shape, self.element)

    def show(self, value, what=None):
        self.expected.append((what or self.lines[-1], value.array))
        self.lines.append(f"vector.print {value} : {value.type}")

    def expect(self, text, array, scalar=False):
        """`$` in the text stands for the result's type."""
        type_ = self.type(np.shape(array), scalar)
        self.show(self.define(text.replace("$", type_), type_, array))

    def shape(self, least=1, most=3):
        return [self.random.choice([1, 2, 3, 4, 5]) for _ in range(self.random.randint(least, most))]

    def values(self, shape, low=-3, high=3):
        return np.array([self.random.randint(low, high) for _ in range(int(np.prod(shape)))]).reshape(shape)

    def constant(self, array, element=None, kind="vector"):
        element = element or self.element
        type_ = shaped(kind, array.shape, element) if kind else element
        literal = str(array.astype(float if "f" in element else int).tolist())
        return self.define(f"arith.constant {f'dense<{literal}>' if kind else literal} : {type_}", type_, array)

    def vector(self, shape, scalar=False):
        return self.constant(self.values(shape), kind=None if scalar and not len(shape) else "vector")

    def mask(self, shape):
        return self.constant(self.values(shape, 0, 1), "i1")

    def index(self, number):
        return self.constant(np.array(number), "index", None)

    def indices(self, numbers):
        return listed(map(self.index, numbers))

    def kind(self):
        others = [kind for kind in KINDS if kind.endswith("f") == ("f" in self.element) and kind not in ("add", "mul")]
        return self.random.choice(["add", "add", *others])

    def memref(self, shape):
        """Filled and read back by scalar ops."""
        array, type_ = self.values(shape), shaped("memref", shape, self.element)
        memref, source = self.define(f"memref.alloca() : {type_}", type_, array), self.constant(array)
        self.each(
            shape,
            f"%e = vector.extract {source}[@] : {self.element} from {source.type}",
            f"memref.store %e, {memref}[@] : {type_}",
        )
        return memref

    def show_memref(self, memref):
        what, element = self.lines[-1], self.element
        load = f"%e = memref.load {memref}[@] : {memref.type}"
        self.each(memref.array.shape, load, f"vector.print %e : {element} punctuation <comma>")
        self.lines.append("vector.print punctuation <newline>")
        self.expected.append((what, memref.array.copy()))

    def each(self, shape, *body):
        loops = [f"affine.for %i{axis} = 0 to {size} {{" for axis, size in enumerate([*shape, 1])]
        at = ", ".join(f"%i{axis}" for axis in range(len(shape)))
        self.lines += [*loops, *(line.replace("@", at) for line in body), "}" * len(loops)]

    def masked(self, text, shape):
        """The op, perhaps within a vector.mask, and which of its lanes are on."""
        if self.random.random() < 0.5:
            return text, np.ones(shape, int)
        mask = self.mask(shape)
        return f"vector.mask {mask} {{ {text} }} : {mask.type} -> $", mask.array


def transpose(p, shape=None):
    v = p.vector(shape or p.shape(0, 4))
    order = p.random.sample(range(v.array.ndim), v.array.ndim) if not shape else list(range(len(shape)))[::-1]
    p.expect(f"vector.transpose {v}, {order} : {v.type} to $", v.array.transpose(order))


def shape_cast(p, shape=None):
    v = p.vector(shape or p.shape(0))
    for target in ([v.array.size], [1, *v.array.shape[::-1]]):
        p.expect(f"vector.shape_cast {v} : {v.type} to $", v.array.reshape(target))


def broadcast(p):
    shape = p.shape(0)
    v = p.vector(
        [p.random.choice([1, size]) for size in shape[p.random.randint(0, len(shape)) :]], p.random.random() < 0.5
    )
    p.expect(f"vector.broadcast {v} : {v.type} to $", np.broadcast_to(v.array, shape))


def shuffle(p):
    rest = p.shape(0, 2)
    a, b = (p.vector([*p.shape(1, 1), *rest]) for _ in range(2))
    both = np.concatenate([a.array, b.array])
    mask = p.random.choices(range(len(both)), k=p.random.randint(1, 6))
    p.expect(f"vector.shuffle {a}, {b} {mask} : {a.type}, {b.type}", both[mask])


def interleave(p):
    shape = p.shape(0)
    a, b = p.vector(shape), p.vector(shape)
    both = np.stack([a.array, b.array], -1).reshape([*shape[:-1], -1])
    p.expect(f"vector.interleave {a}, {b} : {a.type} -> $", both)
    whole, half = p.constant(both), p.type(shape or [1])
    name = f"%h{len(p.lines)}"
    p.lines.append(f"{name}:2 = vector.deinterleave {whole} : {whole.type} -> {half}")
    for number, part in enumerate((a, b)):
        p.show(Known(f"{name}#{number}", half, part.array))


def positions(p):
    v = p.vector(shape := p.shape(0))
    at = tuple(p.random.randrange(size) for size in shape[: p.random.randint(0, len(shape))])
    written = listed(p.random.choice([n, p.index(n)]) for n in at)
    p.expect(f"vector.extract {v}{written} : $ from {v.type}", v.array[at], scalar=True)
    part, changed = p.vector(shape[len(at) :], scalar=True), v.array.copy()
    changed[at] = part.array
    p.expect(f"vector.insert {part}, {v}{written} : {part.type} into $", changed)


def slices(p):
    v = p.vector(shape := p.shape())
    offsets = [p.random.randrange(size) for size in shape]
    sizes = [p.random.randint(1, size - offset) for size, offset in zip(shape, offsets, strict=True)]
    n = p.random.randint(1, len(shape))
    attributes = f"{{offsets = {offsets[:n]}, sizes = {sizes[:n]}, strides = {[1] * n}}}"
    window = tuple(slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True))
    p.expect(f"vector.extract_strided_slice {v} {attributes} : {v.type} to $", v.array[window[:n]])
    part, changed = p.vector(sizes[-n:]), v.array.copy()
    changed[(*offsets[:-n], *window[-n:])] = part.array
    attributes = f"{{offsets = {offsets}, strides = {[1] * n}}}"
    p.expect(f"vector.insert_strided_slice {part}, {v} {attributes} : {part.type} into $", changed)


def elements(p):
    v = p.vector(p.shape(0, 2))
    name, count = f"%s{len(p.lines)}", v.array.size
    p.lines.append(f"{name}:{count} = vector.to_elements {v} : {v.type}")
    backwards = ", ".join(f"{name}#{n}" for n in reversed(range(count)))
    p.expect(f"vector.from_elements {backwards} : $", v.array.ravel()[::-1].reshape(v.array.shape))


def create_mask(p):
    shape = p.shape()
    bounds, type_ = [p.random.choice([-1, 1, 2, 3, size, 2**32]) for size in shape], shaped("vector", shape, "i1")
    mask = np.zeros(shape, int)
    mask[tuple(slice(max(bound, 0)) for bound in bounds)] = 1
    p.show(p.define(f"vector.create_mask {p.indices(bounds)[1:-1]} : {type_}", type_, mask))
    sizes = np.minimum(bounds, shape) * mask.any()
    p.show(p.define(f"vector.constant_mask {listed(sizes)} : {type_}", type_, mask))


def _folded(kind, start, loops, terms):
    total = start.copy()
    for point, term in terms:
        at = tuple(point[loop] for loop in loops)
        total[at] = KINDS[kind](total[at], term)
    return total


def reduction(p, shape=None):
    v, kind = p.vector(shape := shape or p.shape()), p.kind()
    reduced = sorted(p.random.sample(range(len(shape)), p.random.randint(1, len(shape))))
    kept = [axis for axis in range(len(shape)) if axis not in reduced]
    start = p.vector([shape[axis] for axis in kept], scalar=True)
    text = f"vector.multi_reduction <{kind}>, {v}, {start} {reduced} : {v.type} to $"
    text, on = p.masked(
        f"vector.reduction <{kind}>, {v}, {start} : {v.type} into $" if len(shape) == 1 else text, shape
    )
    p.expect(text, _folded(kind, start.array, kept, (term for term in np.ndenumerate(v.array) if on[term[0]])), True)


def contract(p, sizes=None):
    roles = ["lr", *p.random.choices(["lro", "lo", "ro", "lr"], k=p.random.randint(0, 3))]
    roles = ["lo", "ro", "lr"] if sizes else p.random.sample(roles, len(roles))
    sizes, kind = sizes or p.shape(len(roles), len(roles)), p.kind()
    loops = [[loop for loop, role in enumerate(roles) if side in role] for side in "lro"]
    left, right, kept = (p.random.sample(side, len(side)) for side in loops)
    a, b, start = (p.vector([sizes[loop] for loop in side], scalar=True) for side in (left, right, kept))
    maps = listed(affine_map(len(roles), side) for side in (left, right, kept))
    iterators = listed('"parallel"' if "o" in role else '"reduction"' for role in roles)
    attributes = f"{{indexing_maps = {maps}, iterator_types = {iterators}, kind = #vector.kind<{kind}>}}"
    text, on = p.masked(f"vector.contract {attributes} {a}, {b}, {start} : {a.type}, {b.type} into $", sizes)
    points = (point for point in np.ndindex(*sizes) if on[point])
    terms = ((at, a.array[tuple(at[n] for n in left)] * b.array[tuple(at[n] for n in right)]) for at in points)
    p.expect(text, _folded(kind, start.array, kept, terms), scalar=True)


def outerproduct(p):
    a, b, kind = p.vector(p.shape(1, 1)), p.vector(p.shape(0, 1), scalar=True), p.kind()
    product = np.multiply.outer(a.array, b.array)
    p.expect(f"vector.outerproduct {a}, {b} : {a.type}, {b.type}", product)
    start = p.vector(product.shape)
    text = f"vector.outerproduct {a}, {b}, {start} {{kind = #vector.kind<{kind}>}} : {a.type}, {b.type}"
    text, on = p.masked(text, product.shape)
    p.expect(text, np.where(on, KINDS[kind](start.array, product), start.array))


def scan(p):
    v, kind, inclusive = p.vector(shape := p.shape()), p.kind(), p.random.random() < 0.5
    along = p.random.randrange(len(shape))
    start, steps = p.vector(shape[:along] + shape[along + 1 :]), np.moveaxis(v.array, along, 0)
    totals = KINDS[kind].accumulate(steps if inclusive else np.concatenate([[start.array], steps[:-1]]))
    name, attributes = f"%s{len(p.lines)}", f"{{inclusive = {str(inclusive).lower()}, reduction_dim = {along} : i64}}"
    p.lines.append(f"{name}:2 = vector.scan <{kind}>, {v}, {start} {attributes} : {v.type}, {start.type}")
    p.show(Known(f"{name}#0", v.type, np.moveaxis(totals, 0, along)))
    p.show(Known(f"{name}#1", start.type, totals[-1]))


def load_and_store(p):
    m = p.memref(whole := p.shape())
    start = [p.random.randrange(size) for size in whole]
    rank = p.random.randint(1, len(whole))
    shape = [p.random.randint(1, size - index) for size, index in zip(whole, start, strict=True)][-rank:]
    window = m.array[(*start[:-rank], *(slice(n, n + size) for n, size in zip(start[-rank:], shape, strict=True)))]
    at, v, mask = f"{m}{p.indices(start)}", p.vector(shape), p.mask(shape)
    p.expect(f"vector.load {at} : {m.type}, $", window.copy())
    types = f"{m.type}, {mask.type}, {v.type}"
    p.expect(f"vector.maskedload {at}, {mask}, {v} : {types} into $", np.where(mask.array, window, v.array))
    p.lines.append(f"vector.maskedstore {at}, {mask}, {v} : {types}")
    window[...] = np.where(mask.array, v.array, window)
    p.show_memref(m)
    p.lines.append(f"vector.store {v}, {at} : {m.type}, {v.type}")
    window[...] = v.array
    p.show_memref(m)


def scattered(p):
    m, shape = p.memref([6, 5]), p.shape(1, 2)
    flat, v, mask = m.array.reshape(-1), p.vector(shape), p.mask(shape)
    places = np.array(p.random.sample(range(30), v.array.size)).reshape(shape)
    distances = p.constant(np.where(mask.array, places - 7, 10**6), p.random.choice(["i32", "index"]))
    access = f"{m}{p.indices([1, 2])}[{distances}], {mask}, {v} : {m.type}, {distances.type}, {mask.type}, {v.type}"
    p.expect(f"vector.gather {access} into $", np.where(mask.array, flat[places], v.array))
    p.lines.append(f"vector.scatter {access}")
    flat[places] = np.where(mask.array, v.array, flat[places])
    p.show_memref(m)


def packed(p):
    m, v, mask = p.memref([7]), p.vector([5]), p.mask([5])
    on, expanded = mask.array == 1, v.array.copy()
    start = 7 - max(on.sum(), 1)
    expanded[on] = m.array[start:][: on.sum()]
    access = f"{m}{p.indices([start])}, {mask}, {v} : {m.type}, {mask.type}, {v.type}"
    p.expect(f"vector.expandload {access} into $", expanded)
    p.lines.append(f"vector.compressstore {access}")
    m.array[start:][: on.sum()] = v.array[on]
    p.show_memref(m)


def _transfer(p, whole, broadcasts):
    """The operands after the base, the attributes, the vector's shape, and each lane that is moved with its place."""
    along = p.random.sample([*range(len(whole)), *[None] * broadcasts], p.random.randint(0, len(whole) + broadcasts))
    shape, start = p.shape(len(along), len(along)), [p.random.randrange(size) for size in whole]
    walked = sorted((axis, n) for n, axis in enumerate(along) if axis is not None)
    fits = [
        axis is None or (start[axis] + size <= whole[axis] and p.random.random() < 0.5)
        for axis, size in zip(along, shape, strict=True)
    ]
    mask = p.mask([shape[n] for _, n in walked] or [1]) if p.random.random() < 0.5 else None
    moved = []
    for lane in itertools.product(*map(range, shape)):
        place = list(start)
        for axis, n in walked:
            place[axis] += lane[n]
        if all(np.less(place, whole)) and (not mask or mask.array[tuple(lane[n] for _, n in walked) or 0]):
            moved.append((lane, tuple(place)))
    attributes = f"{{permutation_map = {affine_map(len(whole), along)}, in_bounds = {str(fits).lower()}}}"
    return p.indices(start), f"{f', {mask}' if mask else ''} {attributes}", shape, moved


def _read(p, base):
    indices, rest, shape, moved = _transfer(p, base.array.shape, 1)
    padding, read = p.constant(np.array(7), kind=None), np.full(shape, 7)
    for lane, place in moved:
        read[lane] = base.array[place]
    p.expect(f"vector.transfer_read {base}{indices}, {padding}{rest} : {base.type}, $", read)


def _write(p, base):
    indices, rest, shape, moved = _transfer(p, base.array.shape, 0)
    v = p.vector(shape)
    for lane, place in moved:
        base.array[place] = v.array[lane]
    return f"vector.transfer_write {v}, {base}{indices}{rest} : {v.type}, {base.type}"


def transfer(p):
    m = p.memref(shape := p.shape(0))
    dynamic = shaped("memref", "?" * len(shape), p.element)
    if shape and p.random.random() < 0.5:
        dynamic = dynamic[:-1] + f", strided<{listed('?' * len(shape))}, offset: ?>>"
    view = p.random.choice([m, p.define(f"memref.cast {m} : {m.type} to {dynamic}", dynamic, m.array)])
    _read(p, view)
    p.lines.append(_write(p, view))
    p.show_memref(m)


def tensor_transfer(p):
    t = p.constant(p.values(p.shape(0)), kind="tensor")
    _read(p, t)
    _read(p, p.define(_write(p, t), t.type, t.array))
