"""The C++ classes of types and attributes that ODS names: MLIR's builtin ones, and those written by hand."""

import re

from mlir_lsp.ir.types import F32, F64, I1, I8, I16, I32, I64, Type

#: The element type of each dense array class. Formats write these as a plain `[1, 2]`.
DENSE_ARRAYS: dict[str | None, Type] = {
    f"Dense{name}ArrayAttr": element
    for name, element in {"Bool": I1, "I8": I8, "I16": I16, "I32": I32, "I64": I64, "F32": F32, "F64": F64}.items()
}
_is_builtin = re.compile(
    r"(Integer|Index|B?Float\w*|Complex|None|Function|Tuple|Opaque|Shaped|(Fixed|Scalable)?Vector"
    r"|(Ranked|Unranked)?Tensor|(Base|Unranked)?MemRef)?Type|Attribute"
    r"|(Integer|Bool|Float|String|Type|Typed|Unit|Array|Dictionary|(Flat)?SymbolRef|AffineMap|IntegerSet|Location"
    r"|Distinct|StridedLayout|Opaque|Dense\w*Array|(Dense\w*|Sparse|Splat)?Elements)Attr"
).fullmatch


def is_handwritten(cpp: str | None) -> bool:
    """Whether a C++ class, named without its namespace, is a project's own and has no mnemonic in ODS.

    Formats call its `parse` method if it has one, so `i8` may well be short for `!dialect.i8`.
    """
    return cpp is not None and cpp.isidentifier() and not cpp.endswith("Interface") and not _is_builtin(cpp)
