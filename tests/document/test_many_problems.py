"""The work of listing one op's problems grows with their number, and no faster."""

import sys

import pytest
from support import analysed


def listed(item, count):
    return ", ".join(item.replace("N", str(n)) for n in range(count))


def use(count):
    return f'"a.b"({listed("%vN", count)}) : ({listed("i32", count)}) -> ()'


def results(name, count):
    return f'{listed(name, count)} = "a.b"() : () -> ({listed("i32", count)})'


def function(body, arguments=""):
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("undefined-value", lambda n: function(use(n))),
        ("type-mismatch", lambda n: function(use(n), listed("%vN: f32", n))),
        ("redefined-value", lambda n: function("", listed("%v: f32", n + 1))),
        ("redefined-value", lambda n: function(results("%v", n + 1))),
        ("dominance", lambda n: function(f"{use(n)}\n{results('%vN', n)}")),
        ("isolation", lambda n: function(function(use(n)), listed("%vN: i32", n))),
    ],
)
def test_four_times_the_problems_take_four_times_the_calls(code, text):
    def calls(count):
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            found = analysed(text(count)).diagnostics()
        finally:
            sys.setprofile(None)
        assert len({each.span for each in found if each.code == code}) == count
        return len(events)

    calls(1)
    few, many = calls(100), calls(400)
    assert many < 4.5 * few
