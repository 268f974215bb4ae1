"""Which ops' text still says what the IR says, perhaps but for names."""

from mlir_lsp.ide.rewriting.names import Clash, StableNamer
from mlir_lsp.ide.rewriting.snapshot import Snapshot, form_of, mentions
from mlir_lsp.ir.operation import Block, Operation, Region, Value


class Changes:
    def __init__(self, before: Snapshot, may_clash: Clash, unit: Operation) -> None:
        """Nothing has changed but within `unit`."""
        self.before = before
        self.namer = StableNamer(before, may_clash)
        #: The ops and labels whose own text can stay, each with the names to replace in it.
        self.kept: dict[Operation | Block, dict[str, str]] = {}
        #: The ops that need no edit, in their regions either.
        self.untouched: set[Operation] = set(before.ops).difference(unit.walk(), unit.ancestors())
        self.untouched.intersection_update(before.root.walk())
        for op in [*reversed(list(unit.walk())), *unit.ancestors()]:
            # Every region is looked at, for the sake of its labels.
            same = [self._is_untouched(region) for region in op.regions]
            if op in before.ops and (op not in before.touched or before.ops[op].form == form_of(op)):
                hidden = (is_same for region, is_same in zip(op.regions, same, strict=True) if not self._shows(region))
                if all(hidden) and self._keep(op) and not self.kept[op] and all(same):
                    self.untouched.add(op)

    def _shows(self, region: Region) -> bool:
        return self.before.regions[region].inside is not None

    def _is_untouched(self, region: Region) -> bool:
        old = self.before.regions.get(region)
        same = old is not None and old.blocks == region.blocks
        for block in region.blocks:
            was = self.before.blocks.get(block)
            if was is None or was.form != form_of(block) or (was.label and (not self._keep(block) or self.kept[block])):
                same = False
            same = same and was is not None and was.ops == block.ops and self.untouched.issuperset(block.ops)
        return same

    def _keep(self, node: Operation | Block) -> bool:
        """Not when one name in its text would have to become two, or a nameless value has gained a use."""
        old = self.before.ops[node] if isinstance(node, Operation) else self.before.blocks[node]
        is_written = isinstance(node, Block) or self.before.ops[node].span is not None
        names: dict[str, str] = {}
        for was, item in zip(old.names, mentions(node), strict=True):
            if was is None:
                if isinstance(item, Value) and item.users and item.owner is node and is_written:
                    return False
                continue
            now = self.namer.value(item).removesuffix("#0") if isinstance(item, Value) else self.namer.label(item)
            if names.setdefault(was, now) != now:
                return False
        self.kept[node] = {was: now for was, now in names.items() if was != now}
        return True
