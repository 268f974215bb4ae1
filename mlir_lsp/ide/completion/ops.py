"""Ops and dialects: first those that belong here, that the text uses already, or that are written most."""

from collections.abc import Iterable
from functools import cache

from mlir_lsp.ide.completion.items import MOST_ITEMS, Item, Request
from mlir_lsp.ide.op_docs import dialect_summary, our_prose, our_summary
from mlir_lsp.ide.snippets import op_snippet
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import Region

#: The ops that people write most, in order.
_OFTEN = {
    "func": "func return call",
    "arith": "constant addi addf mulf muli subi subf cmpi index_cast select cmpf divf sitofp",
    "memref": "load store alloc dealloc dim cast subview copy alloca global get_global",
    "scf": "for yield if while forall parallel condition",
    "affine": "for load store apply if yield min parallel",
    "tensor": "empty extract_slice insert_slice dim extract cast insert pad",
    "linalg": "generic yield fill matmul index transpose",
    "vector": "print transfer_read transfer_write broadcast extract insert load store contract",
    "cf": "br cond_br assert",
    "gpu": "module func return launch launch_func thread_id block_id terminator",
    "llvm": "func return mlir.constant call load store getelementptr alloca br add",
    "builtin": "module",
}
_RANKS = {
    f"{dialect}.{mnemonic}": (column, line)
    for line, (dialect, row) in enumerate(_OFTEN.items())
    for column, mnemonic in enumerate(row.split())
}
#: Other dialects have ops of these names, and they are common there too.
_MNEMONICS = frozenset(" ".join(_OFTEN.values()).split())
_BELONGS, _MAY_BE, _MISPLACED = range(3)
#: From this many letters, the start of a dialect's name finds its ops.
_SHORTEST_DIALECT = 3


def ops(request: Request, region: Region) -> tuple[list[Item], bool]:
    """And whether there were more."""
    registry, prefix, is_generic = request.registry, request.prefix, request.lead.endswith('"')
    used, default = request.nearby.ops(), None if is_generic or "." in prefix else region.default_dialect
    dialects = [] if "." in prefix else [name for name in registry.dialect_names() if name.startswith(prefix)]

    def label(name: str) -> str:
        dialect, _, mnemonic = name.partition(".")
        is_bare = dialect == default and mnemonic.startswith(prefix) and "." not in mnemonic
        # At the top of a function, `func` and `constant` are likelier to be the starts of other names.
        return mnemonic if is_bare and name not in ("func.func", "func.constant") else name

    def likelihood(name: str) -> tuple[bool, bool, int, tuple[int, int], str]:
        starts = label(name).startswith(prefix)
        rank = _RANKS.get(name, (len(_RANKS), name.rpartition(".")[2] not in _MNEMONICS))
        return label(name) != prefix, not starts, -used[name] - (label(name) != name), rank, name

    is_settled = len(dialects) == 1 and len(prefix) >= _SHORTEST_DIALECT
    names = sorted(set(_names(request, default, dialects[0] if is_settled else "", used)), key=likelihood)
    has_results = request.lead.rstrip(' \t"').endswith("=")
    known = {name: registry.op(name) for name in names[:MOST_ITEMS]}
    takes_snippet = not is_generic and request.rest.lstrip()[:1] in ("", "}", "/")
    items = []
    for name in sorted(known, key=lambda name: (*likelihood(name)[:2], _fit(known[name], region, has_results))):
        definition = known[name]
        snippet = op_snippet(label(name), definition, registry) if definition and takes_snippet else ""
        items.append(Item(label(name), "op", (definition and definition.summary) or our_summary(name), "", snippet))
    groups = [Item(name, "dialect", dialect_summary(name)) for name in dialects] if not is_settled else []
    # Past the dot, the list is another one.
    return [*items[: MOST_ITEMS - len(groups)], *groups], len(names) > MOST_ITEMS or "." not in prefix


def _names(request: Request, default: str | None, named: str, used: Iterable[str]) -> Iterable[str]:
    registry, prefix = request.registry, request.prefix

    def of(dialect_name: str) -> Iterable[str]:
        dialect = registry.dialect(dialect_name)
        return dialect.ops if dialect else ()

    def may_exist(name: str) -> bool:
        dialect = registry.dialect(name.partition(".")[0])
        return dialect is None or dialect.is_open or name in dialect.ops

    head, dot, typed = prefix.partition(".")
    if dot:
        yield from (name for name in of(head) if typed in name.partition(".")[2])
        yield from (name for name in used if name.startswith(prefix) and may_exist(name))
        return
    yield from (name for name in of(default or "") if name.startswith(f"{default}.{prefix}"))
    yield from of(named)
    for name in (*used, *_RANKS, *(_everyday() if len(prefix) > 1 else ())):
        # `addi` finds `arith.addi`.
        is_sought = f".{prefix}" in name or (name.startswith(prefix) and (name in used or name in _RANKS))
        if is_sought and (may_exist(name) if name in used else registry.knows(name.partition(".")[0])):
            yield name


@cache
def _everyday() -> list[str]:
    """The names that are at hand without loading a dialect."""
    return [f"{dialect}.{mnemonic}" for dialect, row in our_prose()["ops"].items() for mnemonic in row]


def _fit(definition: OpDef | None, region: Region, has_results: bool) -> int:
    holder = region.parent
    if definition is None or holder is None:
        return _MAY_BE
    parents = definition.traits.get("HasParent")
    if (has_results and not definition.results) or (parents and holder.definition.known and holder.name not in parents):
        return _MISPLACED
    if not has_results and any(group.arity == "one" for group in definition.results):
        return _MISPLACED
    if holder.has_trait("SymbolTable"):
        return _BELONGS if "sym_name" in definition.attributes else _MAY_BE
    if holder.definition.known and "sym_name" in definition.attributes:
        return _MISPLACED
    if "IsTerminator" in definition.traits and (
        implied := holder.definition.traits.get("SingleBlockImplicitTerminator")
    ):
        return _BELONGS if definition.name in implied else _MISPLACED
    return _MAY_BE
