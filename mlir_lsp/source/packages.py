"""The compiled packages that only some features need. The VS Code extension starts without them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

#: With what needs each.
NATIVE = {"llvmlite": "compiling", "numpy": "a .npy file", "islpy": "analysing loops"}


def missing_packages() -> list[str]:
    from importlib.util import find_spec

    return [name for name in NATIVE if find_spec(name) is None]


def package_lacked_by(error: BaseException | None) -> str | None:
    """Returns the compiled package whose absence led to the error, if any did."""
    while error and not isinstance(error, ModuleNotFoundError):
        error = error.__context__
    name = (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else None
    return name if name in NATIVE else None


@contextmanager
def explaining_missing(failure: Callable[[str], Exception]) -> Iterator[None]:
    """Raises `failure` where one cannot be imported. docs/editors.md promises the words "needs the Python package"."""
    try:
        yield
    except ModuleNotFoundError as error:
        if not (name := package_lacked_by(error)):
            raise
        raise failure(f"{NATIVE[name]} needs the Python package {name}, which is not installed") from None
