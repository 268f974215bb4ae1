"""One function of a part, to run or to lower without waiting for the others or failing on their errors."""

import re

from mlir_lsp.ide.excerpts import keeping
from mlir_lsp.ide.excerpts.cuts import cuts_for
from mlir_lsp.interfaces.calls import is_function
from mlir_lsp.ir.operation import Block, Operation, Status
from mlir_lsp.source.diagnostics import TextEdit, apply_edits
from mlir_lsp.transforms.reachability import ROOTS
from mlir_lsp.verify.checked import CheckedText
from mlir_lsp.verify.places import Places

#: Names of what takes effect although no symbol reference leads to it.
_UNREFERENCED = (*ROOTS, "@_mlir_ciface_")
_lines = re.compile(r"[^\n]+").sub


def function_at(part: CheckedText, offset: int) -> Operation | None:
    node = Places(part).node_at(offset)
    op = node.parent_op if isinstance(node, Block) else node
    return next((each for each in (op, *op.ancestors()) if is_function(each)), None) if op else None


def function_alone(part: CheckedText, function: Operation, for_a_pass: bool = False) -> str | None:
    """Returns the part's text with all but the function and what it needs blanked, so that no offset moves.

    Returns None if the whole part is needed, or will do because it is small and has no errors or opaque ops.
    """
    codes = {problem.code for _, problem in part.errors()}
    text = part.buffer.text
    opaque = (op for op in part.root.walk() if op.source.status is Status.OPAQUE)
    if len(text) <= keeping.LARGE and not codes and not any(opaque):
        return None
    # After these errors it is not certain which text a symbol stands for.
    if "redefined-symbol" in codes or any(part.repair) or any(word in text for word in _UNREFERENCED):
        return None
    cuts = cuts_for(part, [function], (), for_a_pass)
    if not cuts or not all(cut.is_of_symbols for cut in cuts):
        return None
    blanks = (_lines(lambda line: " " * len(line[0]), text[slice(*cut.span)]) for cut in cuts)
    return apply_edits(text, map(TextEdit, (cut.span for cut in cuts), blanks))
