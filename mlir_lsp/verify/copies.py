"""Fresh IR for printing, passes and running. It shares nothing that can change with an open document."""

from collections.abc import Callable

from mlir_lsp.ir.attributes import UNKNOWN_ATTR, LocationAttr
from mlir_lsp.ir.module import Alias, Module
from mlir_lsp.ir.operation import IMPLICIT, Operation, Status, Value
from mlir_lsp.syntax.directives import ALIAS, METADATA, alias_name, alias_value
from mlir_lsp.syntax.hooks import implies_regions
from mlir_lsp.verify.checked import CheckedText


def take_module(part: CheckedText, add_locations: Callable[[], None] | None = None) -> Module:
    """Returns the part's IR as a module. Nothing is copied, so the part can no longer be used.

    Each op's `origin` becomes its span in the document. `add_locations` is called once the implied regions exist.
    """
    root = part.root
    text = part.buffer.text
    faulty = {node for node, problem in part.problems if problem.code != "unknown-dialect"}
    module = Module(root)
    part.is_current = False
    ops = list(root.walk())
    for op in ops:
        span = (op.parent_op or op).span if op.source is IMPLICIT else op.span
        op.origin = span.shifted(part.start)
        op.attributes = dict(op.attributes)
        if op.definition is ALIAS:
            value = alias_value(op)
            alias = Alias(alias_name(op) or "", None if value is UNKNOWN_ATTR else value, text[slice(*span)])
            module.aliases.append(alias)
            module.directives[op.origin] = alias
        elif op.definition is METADATA:
            module.directives[op.origin] = None
            module.metadata.append(text[slice(*span)])
        elif op.source.status in (Status.OPAQUE, Status.BROKEN):
            module.unread[op] = text[slice(*span)]
    for op in ops:
        if op.definition.hook_key in implies_regions and op.is_read and op not in faulty:
            implies_regions[op.name](op)
            for inner in op.walk():
                inner.origin = inner.origin or op.origin
    if add_locations:
        add_locations()
        module.has_all_locations = True
    _resolve_locations(ops, module)
    top = root.body.ops = [op for op in root.body.ops if op.definition not in (ALIAS, METADATA)]
    if len(top) == 1 and top[0].name == "builtin.module" and top[0].is_read:
        module.op = top[0]
        module.op.parent = None
    return module


def _resolve_locations(ops: list[Operation], module: Module) -> None:
    """Replaces each location that names an alias further down with that alias's value."""
    values = {alias.name: alias.value for alias in module.aliases if isinstance(alias.value, LocationAttr)}
    for op in ops if values else ():
        holders: list[Operation | Value] = [op, *op.block_arguments()]
        for holder in holders:
            if (location := holder.location) and location.kind == "alias":
                holder.location = values.get(location.parts[0], location)
