"""Regenerates mlir_lsp/dialects/catalogue/*.json from the `.td` files of an installed MLIR."""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mlir_lsp.dialects.catalogue import FOLDER
from mlir_lsp.tablegen.ods.convert import convert
from mlir_lsp.tablegen.ods.terms import is_complete
from mlir_lsp.tablegen.reader import Reader
from mlir_lsp.tablegen.records import TableGenError

Data = dict[str, Any]

#: What mlir-tblgen writes beside a `.td` file that it is run on, for ops, types and attributes.
GENERATED = re.compile(rb"GET_OP_LIST|GET_TYPEDEF_LIST|GET_ATTRDEF_LIST|GET_OP_CLASSES|GET_(TYPE|ATTR)DEF_CLASSES")
#: Roots whose generated header has another name.
OTHER_ROOTS = (
    "Complex/IR/ComplexAttributes.td",
    "DLTI/DLTIAttrs.td",
    "EmitC/IR/EmitC.td",
    "LLVMIR/LLVMTypes.td",
    "NVGPU/IR/NVGPUOps.td",
    "SMT/IR/SMT.td",
    "SPIRV/IR/SPIRVAttributes.td",
)
#: Their C++ parses more than the `.td` files show.
CPP_TYPES = ("gpu", "llvm", "quant", "spirv", "transform")
CPP_ATTRIBUTES = ("spirv", "transform")


def registered_dialects(mlir_opt: str) -> set[str]:
    listing = subprocess.run([mlir_opt, "--show-dialects"], check=True, capture_output=True, text=True).stdout
    return {name for name in listing.partition(":")[2].strip().split(",") if not name.startswith("test")}


def root_files(include: Path) -> list[Path]:
    dialects = include / "mlir" / "Dialect"
    roots = {include / "mlir" / "IR" / "BuiltinOps.td", *(dialects / name for name in OTHER_ROOTS)}
    for path in dialects.rglob("*.td"):
        header = path.with_suffix(".h.inc")
        if header.is_file() and GENERATED.search(header.read_bytes()):
            roots.add(path)
    return sorted(roots)


def dumped(dialect: Data) -> str:
    """JSON with one definition on each line."""

    def dump(value: Any) -> str:
        return json.dumps(value, separators=(",", ":"))

    def section(value: Any) -> str:
        if not isinstance(value, dict):
            return dump(value)
        return "{\n" + ",\n".join(f"{dump(name)}:{dump(entry)}" for name, entry in value.items()) + "\n}"

    return "{\n" + ",\n".join(f"{dump(key)}:{section(value)}" for key, value in dialect.items()) + "\n}\n"


def tests_used(dialect: Data) -> Iterator[tuple[str, Any]]:
    for op in dialect.get("ops", {}).values():
        for value in op.get("operands", []) + op.get("results", []):
            yield "type constraints", dialect["type_constraints"][value["constraint"]]["test"]
        for attribute in op.get("attributes", []):
            yield "attribute constraints", dialect["attr_constraints"][attribute["constraint"]]["test"]
        for key in op.get("relations", []):
            yield "relations", dialect["relations"][key]["test"]
        for derivation in op.get("derivations", []):
            yield "derivations", derivation.get("derive", True)


def report(dialects: list[Data]) -> None:
    counts = (
        f"{sum(len(dialect.get(key, ())) for dialect in dialects)} {key}" for key in ("ops", "types", "attributes")
    )
    print(f"{len(dialects)} dialects: {', '.join(counts)}")
    uses = [use for dialect in dialects for use in tests_used(dialect)]
    whole = Counter(kind for kind, test in uses if is_complete(test))
    unknown = Counter(kind for kind, test in uses if test is None)
    for kind, count in sorted(Counter(kind for kind, _ in uses).items()):
        print(f"{kind}: {count} uses, {whole[kind] / count:.1%} fully translated, {unknown[kind]} wholly unknown")


def generate(include: Path, mlir_opt: str, output: Path) -> int:
    names = registered_dialects(mlir_opt)
    reader = Reader([include])
    conversion = convert([reader.read(path) for path in root_files(include)], wanted=names.__contains__)
    problems = [f"{place.path}:{place.line}: {message}" for place, message in conversion.problems + conversion.losses]
    problems += [f"no .td file defines the dialect {name}" for name in sorted(names - set(conversion.dialects))]
    if problems:
        print("\n".join(problems), file=sys.stderr)
        return 1
    for name, dialect in conversion.dialects.items():
        for section in ("ops", "types", "attributes"):
            for entry in dialect.get(section, {}).values():
                entry["origin"][0] = Path(entry["origin"][0]).relative_to(include).as_posix()
        for key, listed in (("has_cpp_types", CPP_TYPES), ("has_cpp_attributes", CPP_ATTRIBUTES)):
            dialect |= {key: True} if name in listed else {}
        (output / f"{name}.json").write_text(dumped(dialect), encoding="utf-8")
    report(list(conversion.dialects.values()))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"), help="MLIR's include folder")
    parser.add_argument("--mlir-opt", default="mlir-opt-22", help="the mlir-opt that lists the dialects")
    parser.add_argument("--output", type=Path, default=FOLDER, help="the folder to write to")
    options = parser.parse_args()
    try:
        return generate(options.include.absolute(), options.mlir_opt, options.output)
    except (OSError, subprocess.CalledProcessError, TableGenError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
