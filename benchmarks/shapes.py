"""Generated files of any length, in the shapes that large MLIR files have."""

import random


def kernel(number: int, rng: random.Random) -> str:
    rows, columns, t = rng.choice([16, 64, 256]), rng.randrange(8, 200), rng.choice(["f32", "f64"])
    matrix, vector = f"memref<{rows}x{columns}x{t}>", f"memref<{rows}x{t}>"
    return f"""  func.func @k{number}(%A: {matrix}, %B: {matrix}, %v: {vector}, %n: index) -> {t} {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %z = arith.constant {rng.randrange(9999)}.5 : {t}
    affine.for %i = 0 to {rows} {{
      affine.for %j = 0 to {columns - 4} {{
        %a = affine.load %A[%i, %j + {rng.randint(1, 3)}] : {matrix}
        %p = arith.mulf %a, %z : {t}
        affine.store %p, %B[%i, %j] : {matrix}
      }}
    }}
    %sum = scf.for %k = %c0 to %n step %c1 iter_args(%acc = %z) -> ({t}) {{
      %m = affine.apply affine_map<()[s0] -> (s0 mod {rows})>()[%n]
      %r = func.call @pick(%m) : (index) -> index
      %x = memref.load %v[%r] : {vector}
      %c = arith.cmpf ogt, %x, %z : {t}
      %y = scf.if %c -> ({t}) {{
        %u = arith.addf %acc, %x : {t}
        scf.yield %u : {t}
      }} else {{
        scf.yield %acc : {t}
      }}
      scf.yield %y : {t}
    }}
    return %sum : {t}
  }}
"""


def many_functions(lines: int, rng: random.Random) -> str:
    body = "".join(kernel(number, rng) for number in range(lines // 26))
    return f"module {{\n  func.func private @pick(index) -> index\n{body}}}\n"


def one_function(lines: int, rng: random.Random) -> str:
    """Shaped like an exported model: a single function holds everything."""
    layers, value, width = [], "%input", 64
    for n in range(lines // 12):
        wider = rng.randint(1, 400) * 8
        x, w, y = f"tensor<64x{width}xf32>", f"tensor<{width}x{wider}xf32>", f"tensor<64x{wider}xf32>"
        maps = 'indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel"]'
        layers.append(f"""  %c{n} = arith.constant {rng.randrange(9999)}.5 : f32
  %w{n} = arith.constant dense<{rng.random():.6e}> : {w}
  %e{n} = tensor.empty() : {y}
  %f{n} = linalg.fill ins(%c{n} : f32) outs(%e{n} : {y}) -> {y}
  %m{n} = linalg.matmul ins({value}, %w{n} : {x}, {w}) outs(%f{n} : {y}) -> {y}
  %g{n} = linalg.generic {{{maps}}} ins(%m{n} : {y}) outs(%e{n} : {y}) {{
  ^bb0(%in: f32, %out: f32):
    %p = arith.mulf %in, %c{n} : f32
    %q = arith.addf %p, %in : f32
    linalg.yield %q : f32
  }} -> {y}
  %s{n} = arith.addf %g{n}, %m{n} : {y}
""")
        value, width = f"%s{n}", wider
    head = f"#map = affine_map<(d0, d1) -> (d0, d1)>\nfunc.func @main(%input: tensor<64x64xf32>) -> {y} {{\n"
    return f"{head}{''.join(layers)}  return {value} : {y}\n}}\n"


def located(lines: int, rng: random.Random) -> str:
    """Shaped like a dump with debug information: numbered values, and a location alias on each op."""
    ops, types = [], ["f32", "vector<8xf32>", "tensor<4x64xf32>"]
    for n in range(lines // 2):
        t, name = types[n % 3], rng.choice(["addf", "mulf", "subf"])
        left, right = (f"%{m}" if m >= 0 else f"%arg{n % 3}" for m in (n - 3, n - 3 * rng.randint(1, 9)))
        ops.append(f"    %{n} = arith.{name} {left}, {right} : {t} loc(#loc{n + 1})\n")
    parameters = ", ".join(f"%arg{n}: {t}" for n, t in enumerate(types))
    places = "".join(f'#loc{n + 1} = loc("model.py":{n // 3 + 1}:{rng.randrange(80)})\n' for n in range(len(ops)))
    return (
        f"module {{\n  func.func @main({parameters}) -> f32 {{\n{''.join(ops)}    return %0 : f32\n  }}\n}}\n{places}"
    )


SHAPES = {"many functions": many_functions, "one function": one_function, "locations": located}
