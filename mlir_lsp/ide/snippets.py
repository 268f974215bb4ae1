"""What is inserted for an op, in the TextMate snippet syntax that editors share."""

import re
from itertools import count

from mlir_lsp.ide.forms import form_of, required
from mlir_lsp.schema.definitions import OpDef
from mlir_lsp.syntax.formats.elements import dialect_storage
from mlir_lsp.syntax.literals.strings import keyword_or_string


def literally(text: str) -> str:
    return re.sub(r"[$}\\]", r"\\\g<0>", text)


def op_snippet(name: str, definition: OpDef) -> str:
    """`name` is as it will be written. Optional groups are left out. Empty if there is only the name."""
    numbers, out = count(1), [literally(name)]
    for piece in required(form_of(definition) or ()):
        field = definition.attributes.get(piece.name) if piece.kind == "attribute" else None
        enum = field.constraint.enum if field and not dialect_storage(field.constraint.storage) else None
        out.append(" " * piece.is_spaced)
        if piece.kind == "literal":
            out.append(literally(piece.name))
        elif piece.kind == "region":
            out.append(f"{{\n\t${next(numbers)}\n\\}}")
        elif enum and enum.cases:
            cases = (re.sub(r"[,|\\]", r"\\\g<0>", keyword_or_string(case)) for case in enum.cases)
            out.append(f"${{{next(numbers)}|{','.join(cases)}|}}")
        else:
            out.append(f"${{{next(numbers)}:{literally('type' if piece.kind == 'type' else piece.label)}}}")
    return "".join(out) if len(out) > 1 else ""
