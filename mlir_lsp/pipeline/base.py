"""What a pass is: one object with its name, options, place in a plan, and spelling for mlir-opt."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from mlir_lsp.ir.operation import Operation
from mlir_lsp.rewrite.context import Listener
from mlir_lsp.rewrite.errors import PassError
from mlir_lsp.rewrite.rewriter import Rewriter
from mlir_lsp.source.packages import explaining_missing

T = TypeVar("T", bool, int, str, tuple[int, ...])


def on_first_call(full_name: str) -> Callable[..., Any]:
    """Stands for a function whose module is imported only when it is called, so that listing the passes is quick."""
    module, _, name = full_name.rpartition(".")
    function = cache(lambda: getattr(import_module(module), name))
    return lambda *arguments: function()(*arguments)


@dataclass(eq=False)
class Option(Generic[T]):
    """An option, declared as an attribute of its pass. It has the type of its default; a tuple is a list of integers.

    `upstream` says how a command for mlir-opt spells it: "given" when the user gave it; "always", because mlir-opt's
    default is another; "changed" when it is not at its default, which mlir-opt cannot read; or "never".
    """

    default: T
    summary: str
    #: The least and the greatest number that it takes.
    within: tuple[int, int] | None = None
    upstream: Literal["given", "always", "changed", "never"] = "given"

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name.replace("_", "-")

    def __get__(self, pass_: "Pass", owner: type) -> T:
        value: T = pass_.given.get(self.name, self.default)
        return value


class Stage(NamedTuple):
    """A pass's place in the plan that lowers a module to a level."""

    #: Its rank. Of the stages that some op calls for, the one with the lowest order runs next.
    order: int
    #: The highest level that needs it.
    level: str
    #: The ops that call for it. By default, those that the pass applies to.
    wanted_by: Callable[[Operation], bool] | None = None
    options: Mapping[str, Any] = MappingProxyType({})
    #: Further options, for when every call of the program's functions is known.
    whole_program_options: Mapping[str, Any] = MappingProxyType({})
    #: Whether it adds run-time checks. Such a stage is planned only on request, and only once.
    is_check: bool = False


class Upstream(NamedTuple):
    """How mlir-opt's pass of the same name differs."""

    #: The op that it must be nested in.
    anchor: Literal["any", "function", "module"] = "any"
    #: The passes that it needs before and after it, to get as far as ours does when lowering to a level.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    #: The ops that ours lowers and no pass of mlir-opt does.
    leaves: tuple[str, ...] = ()


class Outcome(Enum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    REFUSED = "refused"


class PassResult(NamedTuple):
    outcome: Outcome
    #: Why it refused. The IR may then be half rewritten.
    reason: PassError | None = None


class _ChangeFlag(Listener):
    is_set = False

    def changed(self, op: Operation) -> None:
        self.is_set = True


class Pass:
    """A subclass sets what applies to it, and `implementation` or `run`. An instance has particular options."""

    name: str
    summary: str
    #: The ops that it rewrites, by name or as a whole dialect.
    applies_to: tuple[str, ...] = ()
    #: The dialects whose ops it may build although the input has none.
    dependent_dialects: tuple[str, ...] = ()
    #: The smallest unit that it can run on.
    scope: Literal["op", "module"] = "op"
    stages: tuple[Stage, ...] = ()
    #: How mlir-opt's pass differs, or None if mlir-opt has no such pass.
    upstream: Upstream | None = Upstream()
    #: The full name of a function of a rewriter and a root that does the work. It is imported when the pass runs.
    implementation: str
    #: The options that were given, by name.
    given: Mapping[str, Any] = MappingProxyType({})

    @property
    def options(self) -> list[Option[Any]]:
        return [each for kind in type(self).__mro__ for each in vars(kind).values() if isinstance(each, Option)]

    def with_options(self, given: Mapping[str, Any]) -> Self:
        configured = copy(self)
        configured.given = given
        return configured

    def applies(self, op: Operation) -> bool:
        return op.name in self.applies_to or op.definition.dialect in self.applies_to

    def check(self, root: Operation) -> None:
        """Raises the PassError that `run` would, where that is quick to tell. The editor asks, on a document's IR."""

    def run(self, rewriter: Rewriter, root: Operation, /) -> object:
        """Rewrites `root` and all within it. Raises PassError to refuse."""
        return on_first_call(self.implementation)(rewriter, root)

    def run_on_all(self, rewriter: Rewriter, roots: Sequence[Operation]) -> None:
        """Runs on each op that a nested pipeline picks. A pass that shares work among them overrides this."""
        for root in remaining(roots):
            self.run(rewriter.standing_for(root), root)

    def validate(self) -> None:
        """Raises PassError for options that make no sense."""
        for option in self.options:
            given = self.given.get(option.name, ())
            for number in given if isinstance(given, tuple) else (given,):
                if option.within and not option.within[0] <= number <= option.within[1]:
                    least, greatest = option.within
                    message = f"the option '{option.name}' takes numbers from {least} to {greatest}, not {number}"
                    raise PassError(message)

    def objection(self, root: Operation) -> PassError | None:
        """Why the pass would refuse `root`, as far as `check` can tell. Nothing is changed."""
        try:
            with explaining_missing(PassError):
                self.check(root)
        except PassError as reason:
            return reason
        return None

    def apply(self, rewriter: Rewriter, roots: Sequence[Operation]) -> PassResult:
        change = _ChangeFlag()
        try:
            with (
                explaining_missing(lambda message: PassError(f"'{self.name}' cannot run: {message}", roots[0].origin)),
                rewriter.listening(change),
            ):
                self.validate()
                self.run_on_all(rewriter, roots)
        except PassError as reason:
            return PassResult(Outcome.REFUSED, reason)
        return PassResult(Outcome.CHANGED if change.is_set else Outcome.UNCHANGED)

    def upstream_passes(self, level: str | None, met: set[str]) -> list[str]:
        """The passes of mlir-opt that do this one's work. `met` has the names of the ops and dialects seen so far."""
        assert self.upstream is not None
        return [*self.upstream.before, self.name, *self.upstream.after] if level else [self.name]

    def upstream_options(self) -> dict[str, Any]:
        options = {option.name: option for option in self.options}
        spelled = {
            name: value
            for name, value in self.given.items()
            if options[name].upstream != "never"
            and (options[name].upstream, value) != ("changed", options[name].default)
        }
        always = (option for option in self.options if option.upstream == "always" and option.name not in spelled)
        return spelled | {option.name: option.default for option in always}

    def upstream_gaps(self, root: Operation) -> Iterator[str]:
        """What this pass is about to do that mlir-opt's does not. Each completes "The command leaves out ..."."""
        assert self.upstream is not None
        return (f"the lowering of '{op.name}'" for op in root.walk() if op.name in self.upstream.leaves)


def remaining(roots: Iterable[Operation]) -> Iterator[Operation]:
    """The roots in turn, without those that have gone with an earlier one around them."""
    return (root for number, root in enumerate(roots) if number == 0 or root.parent is not None)
