"""Times compiled kernels beside `mlir-opt | mlir-runner -O3`, and a small program from start to result.

Each program times its own kernel with the process's CPU clock, so compiling is left out and other load matters less.
The tools take turns, and the least time of each counts. The exit status is 1 if a goal is missed.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GOALS = {"no checks": 1.0, "checks": 1.25}
SMALL_GOAL = 1.0
REPEATS = 5
PASSES = (
    "--convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm "
    "--convert-to-llvm --reconcile-unrealized-casts"
)
OURS = [sys.executable, "-m", "mlir_lsp", "run"]

MATMUL = "linalg.matmul ins(%a, %b : !m, !m) outs(%c : !m)"
STENCIL = """%fifth = arith.constant 0.2 : f32
  affine.for %step = 0 to 20 {
    affine.for %i = 1 to 511 {
      affine.for %j = 1 to 511 {
        %0 = affine.load %a[%i, %j] : !m
        %1 = affine.load %a[%i - 1, %j] : !m
        %2 = affine.load %a[%i + 1, %j] : !m
        %3 = affine.load %a[%i, %j - 1] : !m
        %4 = affine.load %a[%i, %j + 1] : !m
        %5 = arith.addf %0, %1 : f32
        %6 = arith.addf %5, %2 : f32
        %7 = arith.addf %6, %3 : f32
        %8 = arith.addf %7, %4 : f32
        %9 = arith.mulf %8, %fifth : f32
        affine.store %9, %c[%i, %j] : !m
      }
    }
    linalg.copy ins(%c : !m) outs(%a : !m)
  }"""
CHAIN = """affine.for %step = 0 to 20 {
    linalg.mul ins(%a, %b : !m, !m) outs(%c : !m)
    linalg.add ins(%c, %a : !m, !m) outs(%c : !m)
    linalg.max ins(%c, %b : !m, !m) outs(%c : !m)
    linalg.sub ins(%c, %b : !m, !m) outs(%a : !m)
    linalg.min ins(%a, %b : !m, !m) outs(%a : !m)
  }"""
KERNELS = {"matmul 512": MATMUL, "stencil": STENCIL, "elementwise chain": CHAIN}

HARNESS = """!m = memref<512x512xf32>
func.func private @clock() -> i64
func.func @kernel(%a: !m, %b: !m, %c: !m) {
  KERNEL
  return
}
func.func @fill(%m: !m, %scale: f32) {
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      %k = affine.apply affine_map<(i, j) -> ((i * 7 + j * 3) mod 13 + 1)>(%i, %j)
      %n = arith.index_cast %k : index to i32
      %x = arith.sitofp %n : i32 to f32
      %y = arith.mulf %x, %scale : f32
      affine.store %y, %m[%i, %j] : !m
    }
  }
  return
}
func.func @main() {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %c = memref.alloc() : !m
  %one = arith.constant 1.0 : f32
  %half = arith.constant 0.5 : f32
  %zero = arith.constant 0.0 : f32
  affine.for %repeat = 0 to REPEATS {
    func.call @fill(%a, %one) : (!m, f32) -> ()
    func.call @fill(%b, %half) : (!m, f32) -> ()
    func.call @fill(%c, %half) : (!m, f32) -> ()
    %start = func.call @clock() : () -> i64
    func.call @kernel(%a, %b, %c) : (!m, !m, !m) -> ()
    %end = func.call @clock() : () -> i64
    %ticks = arith.subi %end, %start : i64
    vector.print %ticks : i64
    %sum = affine.for %i = 0 to 512 iter_args(%rows = %zero) -> f32 {
      %row = affine.for %j = 0 to 512 iter_args(%s = %rows) -> f32 {
        %x = affine.load %c[%i, %j] : !m
        %t = arith.addf %s, %x : f32
        affine.yield %t : f32
      }
      affine.yield %row : f32
    }
    vector.print %sum : f32
  }
  return
}
"""
SMALL = Path(__file__).parents[1] / "examples" / "stencil.mlir"


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def commands_for(source: Path, llvm: Path) -> dict[str, list[str]]:
    lowered = source.with_suffix(".llvm.mlir")
    output_of([str(llvm / "bin" / "mlir-opt"), str(source), *PASSES.split(), "-o", str(lowered)])
    library = next((llvm / "lib").glob("libmlir_c_runner_utils.*"))
    runner = [str(llvm / "bin" / "mlir-runner"), "-O3", "--entry-point-result=void", f"--shared-libs={library}"]
    # For `clock`, which is not among the functions that a program may call unasked.
    ours = [*OURS, str(source), "--shared-libs", str(library)]
    return {"mlir-runner": [*runner, str(lowered)], "no checks": [*ours, "--no-checks"], "checks": ours}


def kernel_times(commands: dict[str, list[str]], rounds: int) -> dict[str, float]:
    """In milliseconds."""
    ticks, sums = {name: list[int]() for name in commands}, set[str]()
    for _ in range(rounds):
        for name, command in commands.items():
            lines = output_of(command).split()
            ticks[name] += map(int, lines[::2])
            sums.update(lines[1::2])
    if len(sums) != 1:
        sys.exit(f"the results differ: {sorted(sums)}")
    return {name: min(found) / 1000 for name, found in ticks.items()}


def time_to_result(command: list[str]) -> tuple[float, float]:
    """Seconds on the wall, and of CPU."""
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    output_of(command)
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    tool = shutil.which("mlir-opt-22") or shutil.which("mlir-opt") or sys.exit("mlir-opt is not on PATH")
    missed = False
    print("| Kernel | mlir-runner -O3 | No checks | Checks |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, kernel in KERNELS.items():
            source = Path(folder, "kernel.mlir")
            source.write_text(HARNESS.replace("KERNEL", kernel).replace("REPEATS", str(REPEATS)), encoding="utf-8")
            times = kernel_times(commands_for(source, Path(tool).resolve().parents[1]), rounds)
            ratios = {mode: times[mode] / times["mlir-runner"] for mode in GOALS}
            missed |= any(round(ratios[mode], 2) > goal for mode, goal in GOALS.items())
            cells = " | ".join(f"{times[mode]:.2f} ms ({ratio:.2f}x)" for mode, ratio in ratios.items())
            print(f"| {name} | {times['mlir-runner']:.2f} ms | {cells} |", flush=True)
    wall, cpu = map(min, zip(*(time_to_result([*OURS, str(SMALL)]) for _ in range(rounds)), strict=True))
    print(f"\n{SMALL.name}, from start to result: {wall:.2f} s ({cpu:.2f} s of CPU)")
    return int(missed or wall > SMALL_GOAL)


if __name__ == "__main__":
    sys.exit(main())
