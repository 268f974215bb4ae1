"""The globals that hold constant tensors, one for each value."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count

from mlir_lsp.dialects.memref.view_types import dense_type
from mlir_lsp.dialects.shared.sizes import ranked, spelled
from mlir_lsp.interfaces.calls import nearest_symbol_table
from mlir_lsp.ir.attributes import UNIT, Attribute, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from mlir_lsp.ir.operation import Operation, Value
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.transforms.reachability import free_name


class Constants:
    def __init__(self, rewriter: Rewriter, alignment: int) -> None:
        self.rewriter = rewriter
        self.alignment = alignment
        self._names: dict[tuple[Operation, Attribute], str] = {}
        self._taken: dict[Operation, set[str | None]] = {}
        self._numbers: dict[tuple[Operation, str], Iterator[int]] = defaultdict(partial(count, 1))

    def buffer_of(self, constant: Operation) -> Value:
        table = nearest_symbol_table(constant)
        key = table, constant.attributes["value"]
        if key not in self._names:
            self._names[key] = self._define(table, constant)
        name = SymbolRefAttr((self._names[key],))
        return self.rewriter.value("memref.get_global", (), dense_type(constant.result.type), {"name": name})

    def _define(self, table: Operation, constant: Operation) -> str:
        type_ = ranked(constant.result.type)
        if table not in self._taken:
            self._taken[table] = {op.symbol_name for op in table.body.ops}
        stem = "__constant_" + "x".join([*map(spelled, type_.shape), str(type_.element).partition("<")[0]])
        name = free_name(stem, self._taken[table], self._numbers[table, stem])
        self._taken[table].add(name)
        attributes: dict[str, Attribute] = {
            "sym_name": StringAttr(name),
            "sym_visibility": StringAttr("private"),
            "type": TypeAttr(dense_type(type_)),
            "initial_value": constant.attributes["value"],
            "constant": UNIT,
            **({"alignment": IntegerAttr(self.alignment)} if self.alignment else {}),
        }
        with self.rewriter.insertion_guard():
            self.rewriter.at_start(table.body).create("memref.global", attributes=attributes)
        return name
