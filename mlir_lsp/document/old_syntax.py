"""Rewrites a statement of an older MLIR as MLIR 22 has it. What comes out is a candidate, to be tried."""

import re
from collections.abc import Callable, Iterator

from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX, VALUE
from mlir_lsp.syntax.old_names import new_names

Rewrite = tuple[str, str | Callable[[re.Match[str]], str]]

_ANGLES = r"<(?:->|-(?!>)|[^<>-])*>"
for _ in range(4):
    _ANGLES = rf"<(?:->|-(?!>)|[^<>-]|{_ANGLES})*>"
_TYPE = rf"!?[\w.]+(?![\w.])(?:{_ANGLES})?"
_POINTEE = rf"(?!\d)(?P<pointee>{_TYPE})(?:, *(?P<space>\d+))?"
_TYPED_POINTER = rf"!llvm\.ptr<{_POINTEE}>"
_SHAPE = r"(?P<shape>(?:(?:\d+|\?|\*|\[\d+\])x)*)"
_LLVM_FLOATS = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64", "fp128": "f128"}


def _opaque(found: re.Match[str]) -> str:
    return f"ptr<{found['space']}>" if found["space"] else "ptr"


def _element(text: str) -> str:
    """Returns the full spelling of a type that was inside an LLVM type, where `!llvm.` is left out."""
    return _LLVM_FLOATS.get(text) or (f"!llvm.{text}" if text.startswith(("ptr", "struct", "array", "vec<")) else text)


def _after_indexing(shape: str, element: str, position: str) -> str:
    rest = shape.split("x")[len(position.split(",")) if position.strip() else 0 : -1]
    return f"vector<{'x'.join([*rest, element])}>" if rest else element


_TYPES: list[Rewrite] = [
    (rf"(?:(?<=!llvm\.)|(?<![\w.]))ptr<{_POINTEE}>", _opaque),
    (r'!llvm<"[^"]*addrspace\((\d+)\) *\*">', r"!llvm.ptr<\1>"),
    (r'!llvm<"[^"]*\*">', "!llvm.ptr"),
    (r"!llvm\.(i\d+)\b", r"\1"),
    (rf"!llvm\.({'|'.join(_LLVM_FLOATS)})\b", lambda m: _LLVM_FLOATS[m[1]]),
    (
        rf"!llvm\.vec<(\? *x *)?(\d+) *x *({_TYPE})>",
        lambda m: f"vector<{f'[{m[2]}]' if m[1] else m[2]}x{_element(m[3])}>",
    ),
    (r"offset *: *([-\d?]+), *strides *: *(\[[^\]]*\])", r"strided<\2, offset: \1>"),
]

_EXPANDED: list[Rewrite] = [
    (
        r"\]\](\s*:.*\binto\s+\w+<((?:\d+x)+)[a-z!])",
        lambda m: f"]] output_shape [{m[2][:-1].replace('x', ', ')}]{m[1]}",
    )
]
_BUFFER = rf": *(?P<memref>memref<{_SHAPE}(?P<element>{_TYPE}).*>)$"
_VECTOR = rf"(?P<vector>vector<{_SHAPE}(?P<element>{_TYPE})>)"
#: A vector's constant positions had types, as in `[0 : i32, 1 : i32]`.
_TYPED_POSITION: Rewrite = (r"(?<![%\w])(\d+) *: *i\d+(?=[^\[\]{}]*\](?![^{]*\}))", r"\1")
#: How the text after an op's name has changed, by the op's new name.
_OPS: dict[str, list[Rewrite]] = {
    "llvm.load": [(rf"{_TYPED_POINTER}$", lambda m: f"!llvm.{_opaque(m)} -> {_element(m['pointee'])}")],
    "llvm.store": [(rf": *{_TYPED_POINTER}$", lambda m: f": {_element(m['pointee'])}, !llvm.{_opaque(m)}")],
    "llvm.getelementptr": [(rf"\({_TYPED_POINTER}.*$", lambda m: f"{m[0]}, {_element(m['pointee'])}")],
    "tensor.empty": [(r"^ *\[([^\]]*)\]", lambda m: f"({', '.join(re.findall(VALUE, m[1]))})")],
    "tensor.expand_shape": _EXPANDED,
    "memref.expand_shape": _EXPANDED,
    "bufferization.to_tensor": [(rf"(?!.* to ){_BUFFER}", r": \g<memref> to tensor<\g<shape>\g<element>>")],
    "bufferization.to_buffer": [(_BUFFER, r": tensor<\g<shape>\g<element>> to \g<memref>")],
    "bufferization.materialize_in_destination": [
        (rf", *({VALUE}) *{_BUFFER}", r" in writable \1 : (tensor<\g<shape>\g<element>>, \g<memref>) -> ()")
    ],
    "linalg.fill": [
        (rf"^\(({VALUE}), *({VALUE})\) *: *(\w+), *({_TYPE})", r" ins(\1 : \3) outs(\2 : \4)"),
        (rf"^\(({VALUE}), *({VALUE})\) *: *({_TYPE}), *(\w+)(?=$| *->)", r" ins(\2 : \4) outs(\1 : \3)"),
    ],
    "linalg.copy": [(rf"^\(({VALUE}), *({VALUE})\) *: *({_TYPE}), *({_TYPE})", r" ins(\1 : \3) outs(\2 : \4)")],
    "scf.reduce": [(rf"^\(({VALUE})\) *: *({_TYPE})", r"(\1 : \2)")],
    "vector.broadcast": [(rf": *{_VECTOR}$", r": \g<element> to \g<vector>")],
    "vector.extract": [
        _TYPED_POSITION,
        (rf"\[({VALUE}) *: *index\]", r"[\1]"),
        (
            rf"\[(?P<at>[^\]]*)\] *: *{_VECTOR}$",
            lambda m: f"[{m['at']}] : {_after_indexing(m['shape'], m['element'], m['at'])} from {m['vector']}",
        ),
    ],
    "vector.insert": [
        _TYPED_POSITION,
        (rf"\[(?:({VALUE}) *: *index)?\] *: *{_VECTOR}$", r"[\1] : \g<element> into \g<vector>"),
    ],
    "vector.reduction": [(r'^ *"(add|mul|and|or|xor)"', r" <\1>")],
}
_ALIASES: list[Rewrite] = [
    (rf"^(!{SUFFIX} *= *)type +", r"\1"),
    (rf"^(#{SUFFIX} *= *)(\([^)]*\)(?:\[[^\]]*\])? *-> *\(.*\))$", r"\1affine_map<\2>"),
    (rf"^(#{SUFFIX} *= *)(\([^)]*\)(?:\[[^\]]*\])? *: *\(.*\))$", r"\1affine_set<\2>"),
]
_head = re.compile(rf'((?:%[^=\n]*=\s*)?"?)({BARE_NAME})(.*)', re.DOTALL).fullmatch
_split_at_strings = re.compile(r'((?<!!llvm<)"[^"\n]*"(?!>)|//.*)').split


def modernised(statement: str, is_known_op: bool, has_no_body: bool = False) -> Iterator[str]:
    """Yields today's spellings of an op up to its first region, of a block's label, or of an alias's definition."""
    if head := _head(statement):
        before, name, rest = head.groups()
        names = [name] if is_known_op else new_names(name) or [name]
        if has_no_body and not is_known_op and names == ["func.func"] and "sym_visibility" not in rest:
            # A declaration may no longer be public.
            rest = re.sub(r"^ +(?:public +)?(?=@)", " private ", rest)
        rest, keyword, location = rest.partition(" loc(")
        candidates = [before + new + _rewritten(rest, _OPS.get(new, [])) + keyword + location for new in names]
    else:
        candidates = [_rewritten(statement, _ALIASES)]
    for candidate in candidates:
        pieces = _split_at_strings(candidate)
        pieces[::2] = [_rewritten(piece, _TYPES) for piece in pieces[::2]]
        if (text := "".join(pieces)) != statement:
            yield text


def _rewritten(text: str, rewrites: list[Rewrite]) -> str:
    for pattern, replacement in rewrites:
        text = re.sub(pattern, replacement, text, flags=re.DOTALL)
    return text
