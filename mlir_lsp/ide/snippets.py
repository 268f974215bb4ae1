"""What is inserted for an op, in the TextMate snippet syntax that editors share."""

import re
from itertools import count

from mlir_lsp.ide.forms import form_of, required, wrapped_enum
from mlir_lsp.schema.definitions import AttrField, OpDef
from mlir_lsp.schema.registry import Registry
from mlir_lsp.syntax.literals.strings import keyword_or_string


def literally(text: str) -> str:
    return re.sub(r"[$}\\]", r"\\\g<0>", text)


def _choices(field: AttrField, registry: Registry) -> list[str]:
    _, enum, is_bracketed = wrapped_enum(field, registry) or (None, field.constraint.enum, False)
    if enum is None or field.constraint.keyword:
        return []
    cases = (re.sub(r"[,|\\]", r"\\\g<0>", keyword_or_string(case)) for case in enum.cases)
    return [f"<{case}>" if is_bracketed else case for case in cases]


def op_snippet(name: str, definition: OpDef, registry: Registry) -> str:
    """`name` is as it will be written. Optional groups are left out. Empty if there is only the name."""
    numbers, out = count(1), [literally(name)]
    for piece in required(form_of(definition) or ()):
        field = definition.attributes.get(piece.name) if piece.kind == "attribute" else None
        cases = _choices(field, registry) if field else []
        out.append(" " * piece.is_spaced)
        if piece.kind == "literal":
            out.append(literally(piece.name))
        elif piece.kind == "region":
            out.append(f"{{\n\t${next(numbers)}\n\\}}")
        elif cases:
            out.append(f"${{{next(numbers)}|{','.join(cases)}|}}")
        else:
            out.append(f"${{{next(numbers)}:{literally('type' if piece.kind == 'type' else piece.label)}}}")
    return "".join(out) if len(out) > 1 else ""
