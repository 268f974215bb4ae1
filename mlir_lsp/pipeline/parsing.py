"""Reads pipelines and pass options, as mlir-opt spells them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from mlir_lsp.pipeline.base import Option, Pass
from mlir_lsp.pipeline.manager import Step
from mlir_lsp.pipeline.old_names import RENAMED, fate_of_option, fate_of_pass
from mlir_lsp.pipeline.passes import PASSES
from mlir_lsp.rewrite.errors import PipelineError
from mlir_lsp.source.grammars import read_grammar
from mlir_lsp.source.similarity import spelling_hint

if TYPE_CHECKING:
    from lark import Lark, Tree

_TRUTH = {"": True, "true": True, "1": True, "false": False, "0": False}
_ONLY_SOME = "; mlir-lsp has only some of mlir-opt's passes and flags, which `mlir-lsp opt --help` lists"
_WANTED = {bool: "true or false", int: "an integer", tuple: "integers with commas between them"}


def parse_pipeline(text: str, passes: Mapping[str, Pass] = PASSES) -> list[Step]:
    """Reads `builtin.module(func.func(lower-affine),cse{opt=1})`."""
    outer: list[Any] = _parse(text, "pipeline").children[0].children
    if len(outer) != 1 or outer[0].data != "nest" or outer[0].children[0] not in ("builtin.module", "any"):
        raise PipelineError(f"a pipeline must be wrapped in the op that it runs on: 'builtin.module({text.strip()})'")
    return list(_steps(outer[0].children[1], (), passes))


def parse_step(name: str, options: str = "", *, passes: Mapping[str, Pass] = PASSES) -> Step:
    """Reads `--name=opt=1 opt2=2`."""
    pass_ = find_pass(name, passes)
    return Step(_configured(pass_, _parse(options, "options")) if options else pass_)


def parse_passes(words: Sequence[str], passes: Mapping[str, Pass] = PASSES) -> list[Step]:
    """Reads command-line words: flags such as `--name=opt=1`, with or without dashes, or parts of a pipeline."""
    steps = []
    for word in (word.strip().lstrip("-") for word in words):
        name, *options = word.split("=", 1)
        if not any(mark in name for mark in "({,"):
            steps.append(parse_step(name, *options, passes=passes))
        else:
            steps += parse_pipeline(word if word.startswith("builtin.module(") else f"builtin.module({word})", passes)
    return steps


def find_pass(name: str, passes: Mapping[str, Pass] = PASSES) -> Pass:
    if name not in passes:
        if fate := fate_of_pass(name):
            is_lacking = name in RENAMED and RENAMED[name] not in passes
            raise PipelineError(f"the pass '{name}' {fate}{', which only mlir-opt has' if is_lacking else ''}")
        raise PipelineError(f"'{name}' does not refer to a registered pass{spelling_hint(name, passes) or _ONLY_SOME}")
    return passes[name]


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(read_grammar("pipeline"), parser="lalr", start=["pipeline", "options"])


def _parse(text: str, start: str) -> "Tree[Any]":
    from lark import UnexpectedInput

    try:
        return _parser().parse(text, start)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", None) == "$END"
        what = "it ends too soon" if ended else f"unexpected '{text[error.pos_in_stream :][:20]}'"
        form = "; they are written 'name=value other=1'" * (start == "options")
        raise PipelineError(f"cannot read the {start} '{text}': {what}{form}") from None


def _steps(elements: "Tree[Any]", nesting: tuple[str, ...], passes: Mapping[str, Pass]) -> Iterator[Step]:
    for element in elements.children:
        children: list[Any] = element.children
        name, *rest = children
        if element.data == "nest":
            if "." not in name and name != "any":
                raise PipelineError(
                    f"'{name}' is not an op's name; a pass takes its options in braces: '{name}{{...}}'"
                )
            yield from _steps(rest[0], (*nesting, str(name)), passes)
        else:
            pass_ = find_pass(str(name), passes)
            yield Step(_configured(pass_, rest[0]) if rest else pass_, nesting)


def _configured(pass_: Pass, tree: "Tree[Any]") -> Pass:
    known = {option.name: option for option in pass_.options}
    found = {}
    pairs: list[Any] = [option.children for option in tree.children]
    for name, value in pairs:
        if name not in known:
            if fate := fate_of_option(pass_.name, name):
                raise PipelineError(f"the option '{name}' of '{pass_.name}' {fate}")
            has = f"it has {', '.join(known)}" if known else "it has none"
            raise PipelineError(f"no such option '{name}' of '{pass_.name}': {has}")
        text = (value or "")[1:]
        found[str(name)] = _converted(known[name], text[1:-1] if text.startswith(("'", '"', "{")) else text)
    return pass_.with_options(found)


def _converted(option: Option[Any], text: str) -> object:
    kind = type(option.default)
    try:
        if kind is tuple:
            return tuple(map(int, text.split(","))) if text else ()
        return _TRUTH[text.lower()] if kind is bool else int(text) if kind is int else text
    except (KeyError, ValueError):
        raise PipelineError(f"the option '{option.name}' takes {_WANTED[kind]}, not '{text}'") from None
