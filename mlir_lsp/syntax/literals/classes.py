"""Tells MLIR's own C++ classes from those that a project writes by hand."""

import re

_is_builtin = re.compile(
    r"(Integer|Index|B?Float\w*|Complex|None|Function|Tuple|Opaque|Shaped|(Fixed|Scalable)?Vector"
    r"|(Ranked|Unranked)?Tensor|(Base|Unranked)?MemRef)?Type|Attribute"
    r"|(Integer|Bool|Float|String|Type|Typed|Unit|Array|Dictionary|(Flat)?SymbolRef|AffineMap|IntegerSet|Location"
    r"|Distinct|StridedLayout|Opaque|Dense\w*Array|(Dense\w*|Sparse|Splat)?Elements)Attr"
).fullmatch


def is_handwritten(cpp: str | None) -> bool:
    """For a class, without its namespace, that ODS gives no mnemonic.

    Formats call its `parse` method if it has one, so that `i8` may well be short for `!dialect.i8`.
    """
    return cpp is not None and cpp.isidentifier() and not cpp.endswith("Interface") and not _is_builtin(cpp)
