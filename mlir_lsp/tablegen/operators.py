"""The bang operators that evaluate all their operands."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from mlir_lsp.source.posix_classes import POSIX_CLASSES
from mlir_lsp.tablegen.instances import Instance, World
from mlir_lsp.tablegen.records import Dag, Record, Value
from mlir_lsp.tablegen.values import (
    BadValueError,
    Bits,
    ValueType,
    as_dag,
    as_int,
    as_list,
    as_string,
    as_text,
    check_length,
    freeze,
    mismatch,
    show,
    substituted,
    wrap,
)


@dataclass(frozen=True, slots=True)
class Site:
    """What an operator written `!name<type>(...)` knows besides its operands."""

    world: World
    record: Instance
    type: ValueType


@dataclass(frozen=True, slots=True)
class Operator:
    function: Callable[..., Value]
    #: Checks and converts each operand.
    operands: tuple[Callable[[Value], object], ...]
    optional: int = 0
    #: Whether the last operand may repeat.
    variadic: bool = False
    #: Whether it takes a `<type>`, and so a Site before its operands.
    typed: bool = False


def _any(value: Value) -> Value:
    return value


def _optional_string(value: Value) -> str | None:
    return None if value is None else as_string(value)


def _optional_list(value: Value) -> list[Value] | None:
    return None if value is None else as_list(value)


def _regex(value: Value) -> re.Pattern[str]:
    pattern = re.sub(r"\[:(\w+):\]", lambda match: POSIX_CLASSES.get(match[1], match[0]), as_string(value))
    try:
        return re.compile(pattern)
    except re.error as error:
        raise BadValueError(f"invalid regular expression {show(value)}: {error.msg}") from None


def _shift_count(value: Value) -> int:
    if not 0 <= as_int(value) < 64:
        raise mismatch("a shift count from 0 to 63", value)
    return as_int(value)


def _arithmetic(step: Callable[[int, int], int]) -> Operator:
    return Operator(lambda *numbers: wrap(reduce(step, numbers)), (as_int, as_int), variadic=True)


def _comparison(holds: Callable[[Any, Any], bool], *kinds: type) -> Operator:
    def compare(left: Value, right: Value) -> int:
        left, right = (as_int(side) if isinstance(side, Bits) else side for side in (left, right))
        if not any(isinstance(left, kind) and isinstance(right, kind) for kind in kinds):
            raise BadValueError(f"cannot compare {show(left)} with {show(right)}")
        return int(holds(left, right))

    return Operator(compare, (_any, _any))


def _divide(left: int, right: int) -> int:
    if right == 0:
        raise BadValueError("division by zero")
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    if quotient != wrap(quotient):
        raise BadValueError("the quotient does not fit in 64 bits")
    return quotient


def _logtwo(number: int) -> int:
    if number <= 0:
        raise mismatch("a positive integer", number)
    return number.bit_length() - 1


def _size(value: Value) -> int:
    if isinstance(value, Dag):
        return len(value.arguments)
    if isinstance(value, str | list):
        return len(value)
    raise mismatch("a string, a list or a dag", value)


def _filled_list(value: Value) -> list[Value]:
    if not as_list(value):
        raise BadValueError("the list is empty")
    return as_list(value)


def _flatten(items: list[Value]) -> Value:
    return [leaf for item in items for leaf in (item if type(item) is list else [item])]


def _remove(items: list[Value], unwanted: list[Value]) -> Value:
    keys = set(map(freeze, unwanted))
    return [item for item in items if freeze(item) not in keys]


def _interleave(items: list[Value], between: str) -> str:
    texts = [*map(as_text, items)]
    check_length(sum(map(len, texts)) + len(between) * len(texts[1:]))
    return between.join(texts)


def _range(first: Value, end: int | None = None, step: int = 1) -> Value:
    if step == 0:
        raise BadValueError("the step is 0")
    if end is None:
        numbers = range(len(first) if type(first) is list else as_int(first))
    else:
        numbers = range(as_int(first), end, step)
    check_length(max(0, (numbers.stop - numbers.start) // step))
    return list(numbers)


def _start_in(text: str, start: int) -> int:
    if not 0 <= start <= len(text):
        raise mismatch(f"a position from 0 to {len(text)}", start)
    return start


def _substr(text: str, start: int, length: int | None = None) -> str:
    if length is not None and length < 0:
        raise BadValueError("the length is negative")
    return text[_start_in(text, start) :][:length]


def _subst(target: Value, replacement: Value, value: Value) -> Value:
    if isinstance(value, str):
        return substituted(value, as_string(target), as_string(replacement))
    return replacement if value == target else value


def _repr(value: Value) -> str:
    if not isinstance(value, Instance):
        return show(value)
    classes = f"\t// {' '.join(value.classes)}" if value.classes else ""
    fields = "".join(f"  {kind} {name} = {show(value.slot(name))};\n" for name, kind in value.shape.fields.items())
    return f"{value.name} {{{classes}\n{fields}}}\n"


def _concatenate_dags(left: Dag, right: Dag) -> Dag:
    if left.operator is not None and right.operator is not None and left.operator != right.operator:
        raise BadValueError(f"the dags have different operators, {show(left.operator)} and {show(right.operator)}")
    head = right.operator if left.operator is None else left.operator
    return Dag(head, left.arguments + right.arguments, left.operator_name or right.operator_name)


def _dag(head: Value, values: list[Value] | None, names: list[Value] | None) -> Dag:
    if values is None:
        values = [None for _ in names or ()]
    if names is None:
        names = [None for _ in values]
    if len(values) != len(names):
        raise BadValueError(f"there are {len(values)} arguments but {len(names)} names")
    return Dag(head, tuple(zip(values, map(_optional_string, names), strict=True)))


def _argument_index(dag: Dag, key: Value) -> int:
    for index, (_, name) in enumerate(dag.arguments):
        if key is not None and key in (index, name):
            return index
    raise BadValueError(f"the dag has no argument {show(key)}")


def _get_argument(site: Site, dag: Dag, key: Value) -> Value:
    value = dag.arguments[_argument_index(dag, key)][0]
    return site.type.convert(value) if site.type.admits(value) else None


def _with_argument(dag: Dag, index: int, value: Value, name: str | None) -> Dag:
    return replace(dag, arguments=(*dag.arguments[:index], (value, name), *dag.arguments[index + 1 :]))


def _set_argument(dag: Dag, key: Value, value: Value) -> Dag:
    index = _argument_index(dag, key)
    return _with_argument(dag, index, value, dag.arguments[index][1])


def _set_name(dag: Dag, key: Value, name: str | None) -> Dag:
    index = _argument_index(dag, key)
    return _with_argument(dag, index, dag.arguments[index][0], name)


def _cast(site: Site, value: Value) -> Value:
    if site.type.name == "string" and value is not None:
        return as_text(value)
    if isinstance(value, str) and site.type.name in site.world.classes:
        record = site.record if value == site.record.name else site.world.defs.get(value)
        if record is None:
            raise BadValueError(f"there is no record named '{value}'")
        return site.type.convert(record)
    return site.type.convert(value)


def _exists(site: Site, name: str) -> int:
    record = site.world.defs.get(name)
    return int(record is not None and record.horizon <= site.record.horizon and record.is_a(site.type.name))


def _instances(site: Site, pattern: re.Pattern[str] | None = None) -> Value:
    """Unlike llvm-tblgen, this leaves out records written `Class<...>` inside values, which are made on demand."""
    defs = site.world.defs
    return [defs[name] for name in sorted(defs) if _exists(site, name) and (not pattern or pattern.search(name))]


OPERATORS = {
    "add": _arithmetic(operator.add),
    "mul": _arithmetic(operator.mul),
    "xor": _arithmetic(operator.xor),
    "sub": Operator(lambda left, right: wrap(left - right), (as_int, as_int)),
    "div": Operator(_divide, (as_int, as_int)),
    "shl": Operator(lambda number, count: wrap(number << count), (as_int, _shift_count)),
    "sra": Operator(operator.rshift, (as_int, _shift_count)),
    "srl": Operator(lambda number, count: wrap(number % (1 << 64) >> count), (as_int, _shift_count)),
    "logtwo": Operator(_logtwo, (as_int,)),
    "not": Operator(lambda number: int(not number), (as_int,)),
    "eq": _comparison(operator.eq, int, str, Record),
    "ne": _comparison(operator.ne, int, str, Record),
    "lt": _comparison(operator.lt, int, str),
    "le": _comparison(operator.le, int, str),
    "gt": _comparison(operator.gt, int, str),
    "ge": _comparison(operator.ge, int, str),
    "size": Operator(_size, (_any,)),
    "empty": Operator(lambda value: int(not _size(value)), (_any,)),
    "initialized": Operator(lambda value: int(value is not None), (_any,)),
    "repr": Operator(_repr, (_any,)),
    "head": Operator(lambda items: items[0], (_filled_list,)),
    "tail": Operator(lambda items: items[1:], (_filled_list,)),
    "listconcat": Operator(lambda *lists: [item for items in lists for item in items], (as_list,) * 2, variadic=True),
    "listflatten": Operator(_flatten, (as_list,)),
    "listremove": Operator(_remove, (as_list,) * 2),
    "listsplat": Operator(lambda value, count: [value] * check_length(count), (_any, as_int)),
    "range": Operator(_range, (_any, as_int, as_int), optional=2),
    "strconcat": Operator(lambda *parts: "".join(parts), (as_string, as_string), variadic=True),
    "interleave": Operator(_interleave, (as_list, as_string)),
    "tolower": Operator(lambda text: text.encode().lower().decode(), (as_string,)),
    "toupper": Operator(lambda text: text.encode().upper().decode(), (as_string,)),
    "substr": Operator(_substr, (as_string, as_int, as_int), optional=1),
    "find": Operator(
        lambda text, part, start=0: text.find(part, _start_in(text, start)), (as_string, as_string, as_int), optional=1
    ),
    "match": Operator(lambda text, pattern: int(bool(pattern.search(text))), (as_string, _regex)),
    "subst": Operator(_subst, (_any, _any, _any)),
    "con": Operator(lambda *dags: reduce(_concatenate_dags, dags), (as_dag, as_dag), variadic=True),
    "dag": Operator(_dag, (_any, _optional_list, _optional_list)),
    "getdagop": Operator(lambda dag: dag.operator, (as_dag,)),
    "getdagopname": Operator(lambda dag: dag.operator_name, (as_dag,)),
    "getdagarg": Operator(_get_argument, (as_dag, _any), typed=True),
    "getdagname": Operator(lambda dag, index: dag.arguments[_argument_index(dag, index)][1], (as_dag, as_int)),
    "setdagop": Operator(lambda dag, head: replace(dag, operator=head), (as_dag, _any)),
    "setdagopname": Operator(lambda dag, name: replace(dag, operator_name=name), (as_dag, _optional_string)),
    "setdagarg": Operator(_set_argument, (as_dag, _any, _any)),
    "setdagname": Operator(_set_name, (as_dag, _any, _optional_string)),
    "cast": Operator(_cast, (_any,), typed=True),
    "isa": Operator(lambda site, value: int(site.type.admits(value)), (_any,), typed=True),
    "exists": Operator(_exists, (as_string,), typed=True),
    "instances": Operator(_instances, (_regex,), optional=1, typed=True),
}
OPERATORS |= {"getop": OPERATORS["getdagop"], "setop": OPERATORS["setdagop"]}
