"""Finds the ODS definition that a C++ name denotes."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

from mlir_lsp.tablegen.ods.fields import child, children, flag, number, text
from mlir_lsp.tablegen.records import Record, Records, TableGenError

T = TypeVar("T")

#: Ops that dialects name as parents or terminators without including their `.td` files.
_COMMON_OPS = {
    "mlir::ModuleOp": "builtin.module",
    "mlir::func::FuncOp": "func.func",
    "mlir::scf::ForOp": "scf.for",
    "mlir::scf::YieldOp": "scf.yield",
    "mlir::transform::YieldOp": "transform.yield",
    "mlir::linalg::YieldOp": "linalg.yield",
    "mlir::gpu::GPUModuleOp": "gpu.module",
    "mlir::LLVM::LLVMFuncOp": "llvm.func",
}

#: Types that only C++ defines.
_CPP_TYPES = {
    "mlir::LLVM::LLVMVoidType": "llvm.void",
    "mlir::LLVM::LLVMTokenType": "llvm.token",
    "mlir::LLVM::LLVMLabelType": "llvm.label",
    "mlir::LLVM::LLVMMetadataType": "llvm.metadata",
    "mlir::LLVM::LLVMPointerType": "llvm.ptr",
    "mlir::LLVM::LLVMStructType": "llvm.struct",
    "mlir::gpu::AsyncTokenType": "gpu.async.token",
    "mlir::gpu::MMAMatrixType": "gpu.mma_matrix",
    "mlir::gpu::SparseDnTensorHandleType": "gpu.sparse.dntensor_handle",
    "mlir::gpu::SparseSpMatHandleType": "gpu.sparse.spmat_handle",
    "mlir::gpu::SparseSpGEMMOpHandleType": "gpu.sparse.spgemmop_handle",
    "mlir::spirv::ArrayType": "spirv.array",
    "mlir::spirv::CooperativeMatrixType": "spirv.coopmatrix",
    "mlir::spirv::ImageType": "spirv.image",
    "mlir::spirv::MatrixType": "spirv.matrix",
    "mlir::spirv::PointerType": "spirv.ptr",
    "mlir::spirv::RuntimeArrayType": "spirv.rtarray",
    "mlir::spirv::SampledImageType": "spirv.sampled_image",
    "mlir::spirv::StructType": "spirv.struct",
    "mlir::spirv::TensorArmType": "spirv.arm.tensor",
}


def dialect_name(record: Record) -> str:
    dialect = child(record, "opDialect") or child(record, "dialect")
    return text(dialect, "name") if dialect else ""


def mlir_name(record: Record) -> str:
    """ "dialect.mnemonic" of an op, type or attribute; empty if it has none."""
    mnemonic = text(record, "opName") or text(record, "mnemonic")
    return f"{dialect_name(record)}.{mnemonic}" if mnemonic and dialect_name(record) else ""


def namespace_of(record: Record) -> str:
    dialect = child(record, "opDialect") or child(record, "dialect")
    own = text(record, "cppNamespace") if record.is_a("Op") or not dialect else ""
    return (own or (text(dialect, "cppNamespace") if dialect else "")).strip(":")


def unqualified(cpp: str) -> str:
    return re.sub(r"(?:\w*::)+", "", cpp).strip()


def _qualified(namespace: str, name: str) -> str:
    return f"{namespace}::{name}".strip(":")


def look_up(table: Mapping[str, T], name: str, namespace: str) -> T | None:
    """Searches from `namespace` outwards, as C++ does, and then in `mlir`."""
    name = name.strip().strip(":")
    scopes = namespace.split("::")
    prefixes = ["::".join(scopes[:depth]) for depth in range(len(scopes), -1, -1)]
    return next((table[key] for prefix in (*prefixes, "mlir") if (key := _qualified(prefix, name)) in table), None)


class Names:
    """Tables by qualified C++ name."""

    def __init__(self, sources: Iterable[Records]) -> None:
        self.ops = dict(_COMMON_OPS)
        self.type_names = dict(_CPP_TYPES)
        self.definitions: dict[str, Record] = {}
        self.enums: dict[str, Record] = {}
        self.enum_cases: dict[str, int] = {}
        #: The classes of IntegerAttr that hold one enum.
        self.enum_attrs: dict[str, Record] = {}
        for records in sources:
            for record in records.defs.values():
                # A faulty record is reported where it is converted.
                with suppress(TableGenError):
                    self._add(record)

    def _add(self, record: Record) -> None:
        if record.is_a("Op"):
            prefix, _, rest = record.name.partition("_")
            self.ops[_qualified(namespace_of(record), rest if prefix and rest else record.name)] = mlir_name(record)
        elif record.is_a("AttrOrTypeDef") and dialect_name(record) != "builtin":
            name = _qualified(namespace_of(record), text(record, "cppClassName"))
            self.definitions.setdefault(name, record)
            if record.is_a("TypeDef") and mlir_name(record):
                self.type_names[name] = mlir_name(record)
            # An enum written as a template argument has no `def` of its own.
            if record.is_a("EnumAttr") and (enum := child(record, "enum")):
                self._add(enum)
        elif record.is_a("EnumInfo") or record.is_a("EnumAttrInfo"):
            name = _qualified(namespace_of(record), text(record, "className"))
            if self.enums.setdefault(name, record) is record:
                for case in children(record, "enumerants"):
                    self.enum_cases[f"{name}::{text(case, 'symbol')}"] = number(case, "value")
            if flag(record, "genSpecializedAttr"):
                self.enum_attrs[_qualified(namespace_of(record), text(record, "specializedAttrClassName"))] = record
