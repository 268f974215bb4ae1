"""The parser of statements, blocks and regions. It never fails: a wrong statement becomes a broken op."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from mlir_lsp.ir.attributes import UNKNOWN_ATTR, LocationAttr
from mlir_lsp.ir.definitions import OpDef
from mlir_lsp.ir.operation import READ, Block, Operation, Region, Source, Status, Value
from mlir_lsp.ir.problems import Why
from mlir_lsp.ir.types import UNKNOWN, Type
from mlir_lsp.schema.registry import Registry
from mlir_lsp.source.faults import Checkpoint, survive_internal_error
from mlir_lsp.syntax import shortcuts
from mlir_lsp.syntax.braces import STRING, Repair
from mlir_lsp.syntax.cursor import BARE_NAME, SUFFIX, TRIVIA, ParseError, Unreadable, token
from mlir_lsp.syntax.directives import ALIAS, METADATA, Aliases, alias_name, alias_value, parse_alias, parse_metadata
from mlir_lsp.syntax.draft import Argument, Draft, Use
from mlir_lsp.syntax.formats.parsing import parser_for
from mlir_lsp.syntax.located import TrailingLocations, undefined_location
from mlir_lsp.syntax.op_parser import OpParser
from mlir_lsp.syntax.recovery import DOTTED_NAME, Skimmer, indentation
from mlir_lsp.syntax.stamps import BoundHeader, match_line, stamp
from mlir_lsp.syntax.templates import TemplateCache
from mlir_lsp.syntax.unknown import NOT_AN_OP, unknown_op

MAX_DEPTH = 256
_MOST_RESULTS = 100_000
_CHECKPOINT_EVERY = 8_000
_BLOCK_ENDS = frozenset(("}", "^", ""))

#: Values followed by a type, as in `%a, %b : i32`. These are operands, not the results of the next op.
_TYPED_VALUES = rf"%{SUFFIX}(?:, *%{SUFFIX})* *: *[A-Za-z!]"
_usual_head = token(rf"(?:(%{SUFFIX}) = )?({BARE_NAME})")
_may_follow_op = re.compile(
    rf"[}}^]|\Z|{STRING}{TRIVIA}\(|(?!{_TYPED_VALUES})%{SUFFIX}{TRIVIA}[,:=]|{DOTTED_NAME}|[#!]{SUFFIX}{TRIVIA}="
    rf"|\{{-#|(?P<word>{BARE_NAME})"
).match
_label_line = token(r"[^\n]{0,499}:(?![^\n])")
_rest_of_label = re.compile(r"(?:[^\n{}/,]+|,[ \t]*\n?|/(?!/))*").match
_names_in = re.compile(rf"%{SUFFIX}").finditer


class Parser(OpParser):
    """Parses a whole text, or some of its statements after an edit. Value names are bound later, by the verifier."""

    def __init__(self, text: str, registry: Registry, aliases: Aliases | None = None, pos: int = 0) -> None:
        self.defined_aliases = Aliases() if aliases is None else aliases
        super().__init__(text, registry, self.defined_aliases, pos)
        self.memo = {}
        self.repair = Repair()
        self.checkpoint: Checkpoint | None = None
        #: Regions from an earlier parse, by the offset of their brace. Each is skipped, and an empty stub is made.
        self.reusable: dict[int, Region] | None = None
        #: For each stub, the region that it stands for.
        self.stubs: dict[Region, Region] = {}
        #: The current statement's regions, by offset, that were parsed for a template which then did not fit.
        self.parsed_ahead: dict[int, Region] = {}
        #: The furthest offset that any failed parse has read.
        self.reach = 0
        self.depth = 0
        self.default_dialect: str | None = "builtin"
        self.draft = Draft(pos, NOT_AN_OP, None)
        self._templates: dict[str | None, TemplateCache] = defaultdict(TemplateCache)
        self._labels: dict[str, Block] = {}
        #: Set only while a whole text is parsed.
        self.locations: TrailingLocations | None = None
        self._next_checkpoint = _CHECKPOINT_EVERY
        #: The end of the last skimmed op did not depend on how the next line is indented.
        self.ended_plainly = False

    def file(self) -> Operation:
        """Parses the whole text. Returns an implicit module around its statements."""
        module = Operation(self.registry.op("builtin.module") or NOT_AN_OP, {})
        region = Region()
        block = Block()
        module.regions = [region]
        region.parent = module
        region.default_dialect = "builtin"
        module.length = region.length = region.append(block).length = len(self.text) + 1
        self.locations = TrailingLocations(self.defined_aliases)
        block.ops = self.statements(block, 0)
        self.locations.settle()
        return module

    @property
    def is_too_deep(self) -> bool:
        return self.depth > MAX_DEPTH

    def statements(
        self, block: Block, block_start: int, dedent: int | None = None, stop: Callable[[int], bool] | None = None
    ) -> list[Operation]:
        """Parses ops up to the end of the block, or to the first offset that `stop` accepts.

        `dedent` is for a region with no closing brace, which ends at a line that is indented no more than that.
        """
        text = self.text
        ops = []
        may_stop_early = stop is not None or dedent is not None
        memoise = self.memoise
        templates = self._templates[self.default_dialect]
        while True:
            start = self.pos
            if may_stop_early and (
                (stop and stop(start)) or (dedent is not None and 0 <= indentation(text, start) <= dedent)
            ):
                break
            line = match_line(text, start)
            if line and memoise:
                bound = templates.bound.get(line.groups())
                if type(bound) is tuple:
                    template = bound[0]
                    op = stamp(bound)
                    self.end = line.end(1) - template.trailing_length
                    self.pos = line.end()
                else:
                    stamped = bound.parse(self, line) if type(bound) is BoundHeader else None
                    op = stamped or templates.parse(self, line, bound is not None)
            elif text[start : start + 1] in _BLOCK_ENDS and (
                start >= len(text) or (self.depth and start not in self.repair.strays)
            ):
                break
            else:
                op = (not self.depth and memoise and shortcuts.location_alias(self)) or self.statement()
            op.parent = block
            op.offset = start - block_start
            op.length = self.end - start
            ops.append(op)
            if start > self._next_checkpoint and self.checkpoint:
                self._next_checkpoint = start + _CHECKPOINT_EVERY
                self.checkpoint(start / len(text))
        return ops

    def statement(self) -> Operation:
        """Parses one op, alias definition or `{-# #-}` section. One that cannot be parsed is skimmed."""
        draft = self.draft = Draft(self.pos, NOT_AN_OP, None)
        if self.distinct:
            # A statement must mean the same when it is parsed alone.
            self.distinct.clear()
        try:
            op = self._read(draft)
        except ParseError as error:
            op = self._skim(draft, error)
        except Unreadable:
            op = self._skim(draft, None)
        except Exception as error:
            survive_internal_error(f"parsing '{draft.definition.name}'", error)
            op = self._skim(draft, None)
        for region in op.regions:
            region.parent = op
        if draft.flaws:
            op.source.flaws = draft.flaws
        if draft.definition is ALIAS and (name := alias_name(op)):
            self.defined_aliases[name] = alias_value(op)
        return op

    def _read(self, draft: Draft) -> Operation:
        if head := _usual_head(self.text, draft.start):
            if head[2]:
                draft.result_names.append((Use(head[2], draft.start, head.end(2)), 1))
            draft.name_start, draft.name_end = head.span(3)
            self.end = draft.name_end
            self.pos = head.end()
            self._custom_form(draft, head[3])
        elif not self.depth and (self.at("{-#") or self.peek() in "#!"):
            return self._directive(draft)
        else:
            self._unusual_op(draft)
        location = self.optional_location()
        if self.text[self.end : self.end + 1] != "\n":
            self._check_end()
        source = Source(Status.OPAQUE if draft.is_untyped else READ, draft.operand_types)
        op = Operation(draft.definition, draft.attributes, source)
        op.operand_names = [use.name for use in draft.uses]
        if draft.result_names or draft.result_types:
            op.results = self._results(op, draft, draft.result_types)
        if draft.regions:
            op.regions = draft.regions
        if draft.successors:
            source.labels = [use.name for use in draft.successors]
        if location:
            op.location = location
        return op

    def _unusual_op(self, draft: Draft) -> None:
        """Parses an op in generic form, or one whose results are more than a single `%name =`."""
        if self.accept("}") or (self.pos in self.repair.unclosed and self.accept("{")):
            draft.name_end = self.end
            self.fail(f"this '{self.text[draft.start]}' has no partner", draft.start, code="unmatched-brace")
        if self.at("%"):
            self.separated(lambda: self._result_name(draft))
            self.expect("=", "after the result's name")
        draft.name_start = draft.name_end = self.pos
        if not self.at('"'):
            name = self.optional_keyword() or self.expected("an operation's name", Why.EXPECTED_OP_NAME)
            draft.name_end = self.end
            self._custom_form(draft, name)
            return
        name = self.string()
        draft.name_end = self.end
        draft.default_dialect = self.default_dialect
        if not name or "\0" in name:
            self.fail("an operation's name cannot be empty or hold a null character", draft.name_start)
        draft.definition = self.registry.op(name) or self._unknown(draft, name, generic=True)
        self.generic_form()

    def _result_name(self, draft: Draft) -> None:
        draft.result_names.append((use := self.new_name(), 1))
        draft.name_start = draft.name_end = self.end
        if self.accept(":"):
            count = self.integer()
            if not 0 < count <= _MOST_RESULTS:
                self.fail(f"expected from 1 to {_MOST_RESULTS} results under one name", use.start)
            draft.result_names[-1] = (use, count)

    def _custom_form(self, draft: Draft, name: str) -> None:
        definition = self.registry.op(name if "." in name else f"{self.default_dialect}.{name}")
        # In a function, `constant` is `func.constant` if a symbol follows, and else the old name of `arith.constant`.
        if definition is None or (name == "constant" and self.default_dialect == "func" and self.peek() not in "@{"):
            draft.definition = self._unknown(draft, name, generic=False)
            raise Unreadable
        draft.definition = definition
        parse = definition.compiled.get("parse") or parser_for(definition, self.registry)
        if parse is None:
            draft.default_dialect = definition.default_dialect
            raise Unreadable
        draft.default_dialect = definition.default_dialect or ""
        parse(self, draft)

    def _unknown(self, draft: Draft, name: str, generic: bool) -> OpDef:
        """Reports an op that has no definition, and returns a placeholder for one."""
        draft.definition = self.registry.placeholder(name)
        problem = unknown_op(name, self.registry, self.default_dialect, generic)
        if problem and problem.code in ("unknown-op", "old-spelling"):
            self.fail(problem.message, draft.name_start + generic, draft.name_end - generic, problem.code)
        if problem:
            draft.flaws.append(problem)
        return draft.definition

    def is_bare_op_name(self, word: str) -> bool:
        return word in ("return", "module") or self.registry.op(f"{self.default_dialect}.{word}") is not None

    def _check_end(self) -> None:
        """Fails if text is left on the line. The op was then misread, so nothing that it seemed to say is trusted."""
        if self.text.find("\n", self.end, self.pos) < 0:
            following = _may_follow_op(self.text, self.pos)
            word = following["word"] if following else None
            if not following or (word and self.default_dialect is not None and not self.is_bare_op_name(word)):
                self.expected("the end of the statement", Why.EXPECTED_END_OF_STATEMENT)

    def _results(self, op: Operation, draft: Draft, types: Sequence[Type] | None) -> list[Value]:
        names = draft.result_names
        if len(names) == 1 == names[0][1] and types is not None and len(types) == 1:
            return [Value(types[0], op, names[0][0].name)]
        spelt = [f"{use.name}#{n}" if n else use.name for use, count in names for n in range(count)]
        if types is None:
            return [Value(UNKNOWN, op, name) for name in spelt]
        if not names:
            return [Value(type_, op) for type_ in types]
        span = draft.start, names[-1][0].end
        if not types:
            self.fail("cannot name an operation with no results", *span, reason=Why.NO_RESULT_TO_NAME)
        if len(spelt) != len(types):
            self.fail(f"operation defines {len(types)} results but was provided {len(spelt)} to bind", *span)
        return [Value(type_, op, name) for type_, name in zip(types, spelt, strict=True)]

    def _directive(self, draft: Draft) -> Operation:
        if self.at("{"):
            draft.definition = METADATA
            parse_metadata(self)
        else:
            draft.definition = ALIAS
            parse_alias(self, self.defined_aliases)
        self._check_end()
        return Operation(draft.definition, draft.attributes, Source(Status.DIRECTIVE))

    def _skim(self, draft: Draft, error: ParseError | None) -> Operation:
        """Steps over a statement that could not be parsed. It becomes a broken op or, with no error, an opaque one."""
        reach = max(self.pos, error.end if error else 0, self.gave_up_at)
        self.reach = max(self.reach, reach)
        self.gave_up_at = 0
        self.draft = draft
        skimmer = Skimmer(self)
        if error and error.code == "unmatched-brace":
            op = Operation(NOT_AN_OP, {}, Source(Status.BROKEN))
        else:
            if draft.definition is METADATA:
                draft.name_end = draft.start
            op = skimmer.skim(Status.BROKEN if error else Status.OPAQUE)
        self.ended_plainly = skimmer.ends_plainly
        op.results = self._results(op, draft, None)
        if reach > self.token_end(self.pos):
            op.source.reach = reach - draft.start
        elif op.regions:
            op.source.reach = min(reach, self.end) - draft.start
        if draft.definition is ALIAS:
            op.attributes = {**draft.attributes, "value": UNKNOWN_ATTR}
        if error:
            # An op that stops short is blamed at its end, not at whatever comes next.
            start = min(error.start, self.end - 1)
            end = max(start + 1, min(error.end, self.end))
            draft.flaws.append(error.problem(start - draft.start, end - draft.start))
        return op

    def location(self) -> LocationAttr:
        found = super().location()
        if found.kind == "alias":
            self.draft.flaws.append(undefined_location(found.parts[0]))
        return found

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        start = self.pos
        draft = self.draft
        if self.parsed_ahead and (region := self.parsed_ahead.pop(start, None)):
            draft.parsed_regions.append(region)
            self.seek(start + region.length)
        elif self.is_too_deep:
            self.fail(f"regions nest more than {MAX_DEPTH} levels deep", code="too-deep")
        elif self.accept("{"):
            region = self.opened_region(arguments)
            if region is None:
                self.fail("invalid block name in region with named arguments", start, start + 1)
        elif indentation(self.text, start) > max(0, indentation(self.text, draft.start)):
            # The indented lines were meant as the region.
            region = Region()
            region.is_unopened = True
            self._fill(region, self.end - 1, arguments)
        else:
            self.expected("'{' to begin a region")
        draft.region_arguments.append(arguments)
        return region

    def opened_region(self, arguments: Sequence[Argument]) -> Region | None:
        """Parses a region whose `{` has been read. Returns None if it is too deep, or names its arguments twice."""
        if self.depth > MAX_DEPTH or (arguments and self.text.startswith("^", self.pos)):
            return None
        return self._fill(Region(), self.end - 1, arguments)

    def _fill(self, region: Region, start: int, arguments: Sequence[Argument]) -> Region:
        """Parses the blocks of a region that starts at `start`, or skips them if they can be reused."""
        draft = self.draft
        region.offset = start - draft.start
        region.default_dialect = draft.default_dialect
        known = self.reusable.get(start) if self.reusable else None
        if known and self._can_reuse(known, draft):
            self.stubs[region] = known
            self._entry_block(region, arguments)
            self.seek(start + known.length)
        else:
            outer_dialect = self.default_dialect
            reusable = self.reusable
            self.default_dialect = draft.default_dialect
            self.reusable = None
            self.depth += 1
            self._blocks(region, start, arguments)
            self.depth -= 1
            self.default_dialect = outer_dialect
            self.reusable = reusable
            self.draft = draft
        region.length = self.end - start
        draft.parsed_regions.append(region)
        return region

    def _can_reuse(self, known: Region, draft: Draft) -> bool:
        assert known.parent is not None
        return known.parent.definition is draft.definition and known.default_dialect == draft.default_dialect

    def _entry_block(self, region: Region, arguments: Sequence[Argument]) -> Block:
        block = Block()
        block.parent = region
        block.offset = 1
        region.blocks = [block]
        for argument in arguments:
            block.arguments.append(Value(argument.type, block, argument.use.name, argument.location))
        return block

    def _blocks(self, region: Region, region_start: int, arguments: Sequence[Argument]) -> None:
        text = self.text
        dedent = None
        if region.is_unopened or region_start in self.repair.unclosed:
            dedent = region.dedent = max(0, indentation(text, self.draft.start))
        block = None
        block_start = region_start + 1
        if arguments or text[self.pos : self.pos + 1] not in _BLOCK_ENDS or self.pos in self.repair.strays:
            block = self._entry_block(region, arguments)
            block.ops = self.statements(block, block_start, dedent)
        while text.startswith("^", self.pos):
            if block:
                block.length = self.pos - block_start
            block_start = self.pos
            block = region.append(self._repeated_label() or self.block_label())
            block.offset = block_start - region_start
            block.ops = self.statements(block, block_start, dedent)
        if dedent is not None or not self.accept("}"):
            region.dedent = -1 if dedent is None else dedent
            if region.is_unopened and self.pos in self.repair.strays:
                self.accept("}")
        if block:
            block.length = self.end - block_start

    def _repeated_label(self) -> Block | None:
        """Reads a block's label through a cache, as small bodies such as linalg's repeat one word for word."""
        line = _label_line(self.text, self.pos) if self.memoise else None
        if line is None:
            return None
        model = self._labels.get(line[1])
        if model is None:
            block = self.block_label()
            if self.end == line.end(1) and not (block.flaws or block.is_broken):
                self._labels[line[1]] = block
            return block
        block = Block()
        block.label = model.label
        block.label_length = model.label_length
        block.arguments = [Value(value.type, block, value.name, value.location) for value in model.arguments]
        self.end = line.end(1)
        self.pos = line.end()
        return block

    def block_label(self) -> Block:
        """Parses `^name(%a: type, ...):`. Returns a block with no ops, which is broken if the label is."""
        start = self.pos
        block = Block()
        draft = self.draft = Draft(start, NOT_AN_OP, None)
        try:
            block.label = self.successor().name
            arguments = self.optional_delimited("()", self.typed_argument)
            self.expect(":", "after the block's name")
        except (ParseError, Unreadable) as error:
            self.reach = max(self.reach, self.pos, self.gave_up_at)
            self.gave_up_at = 0
            end = start + len(_rest_of_label(self.text, start)[0].rstrip())  # type: ignore[index]
            self.seek(end)
            arguments = [Argument(Use(name[0], *name.span())) for name in _names_in(self.text, start, end)]
            block.label = block.label or "^"
            block.is_broken = True
            if isinstance(error, ParseError):
                first = min(error.start, end - 1) - start
                draft.flaws.append(error.problem(first, max(first + 1, min(error.end, end) - start)))
        block.arguments = [Value(each.type, block, each.use.name, each.location) for each in arguments]
        block.label_length = self.end - start
        block.flaws = draft.flaws
        return block
