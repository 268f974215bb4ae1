"""The compiled packages that only some features need. The VS Code extension starts without them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: With what needs each.
NATIVE = {"llvmlite": "compiling", "numpy": "a .npy file", "islpy": "analysing loops"}


def missing_packages() -> list[str]:
    from importlib.util import find_spec

    return [name for name in NATIVE if find_spec(name) is None]


@contextmanager
def explaining_missing(failure: Callable[[str], Exception]) -> Iterator[None]:
    """Raises `failure` where one cannot be imported. Editors know the message by "needs the Python package"."""
    try:
        yield
    except ModuleNotFoundError as error:
        name = (error.name or "").partition(".")[0]
        if name not in NATIVE:
            raise
        raise failure(f"{NATIVE[name]} needs the Python package {name}, which is not installed") from None
