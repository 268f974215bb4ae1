"""Fresh IR for printing, passes and running. It shares nothing that can change with an open document."""

from mlir_lsp.ir.attributes import UNKNOWN_ATTR
from mlir_lsp.ir.module import Alias, Module
from mlir_lsp.ir.operation import IMPLICIT, Operation, Status
from mlir_lsp.syntax.directives import ALIAS, METADATA, alias_name, alias_value
from mlir_lsp.syntax.hooks import IMPLIED_REGIONS
from mlir_lsp.verify.checked import CheckedText


def take_module(part: CheckedText) -> Module:
    """Uses the part's own IR, which the part then no longer has. Each op's `origin` is its span in the document."""
    root, text = part.root, part.buffer.text
    faulty = {node for node, problem in part.problems if problem.code != "unknown-dialect"}
    module, part.is_current = Module(root), False
    ops = list(root.walk())
    for op in ops:
        span = (op.parent_op or op).span if op.source is IMPLICIT else op.span
        op.origin, op.attributes = span.shifted(part.start), dict(op.attributes)
        if op.definition is ALIAS:
            value = alias_value(op)
            module.aliases.append(
                Alias(alias_name(op) or "", None if value is UNKNOWN_ATTR else value, text[slice(*span)])
            )
            module.directives[op.origin] = module.aliases[-1]
        elif op.definition is METADATA:
            module.directives[op.origin] = None
            module.metadata.append(text[slice(*span)])
        elif op.source.status in (Status.OPAQUE, Status.BROKEN):
            module.unread[op] = text[slice(*span)]
    for op in ops:
        if op.definition.hook_key in IMPLIED_REGIONS and op.is_read and op not in faulty:
            _imply_regions(op)
    top = root.body.ops = [op for op in root.body.ops if op.definition not in (ALIAS, METADATA)]
    if len(top) == 1 and top[0].name == "builtin.module" and top[0].is_read:
        module.op, top[0].parent = top[0], None
    return module


def _imply_regions(op: Operation) -> None:
    IMPLIED_REGIONS[op.name](op)
    for inner in op.walk():
        inner.origin = inner.origin or op.origin
