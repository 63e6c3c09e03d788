"""Every error that Silkline raises on purpose."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class SilklineError(Exception):
    """The base of all Silkline's errors."""


class BadValueError(SilklineError, ValueError):
    """An argument, or the content of a file, that cannot be used."""


class MissingExtraError(SilklineError, ImportError):
    """An optional package that is not installed."""


class FileError(SilklineError, OSError):
    """A file that cannot be read or written."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of an optional package."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs {error.name}, which is in Silkline's [{extra}] extra. In its folder, run: "
            f'pip install ".[{extra}]"'
        ) from None


def suggest(word: object, choices: Iterable[str]) -> str:
    """The remedy for a misspelt name: the likeliest choice, or else a list of them."""
    known = list(choices)
    by_lower_case = {choice.lower(): choice for choice in known}
    close = difflib.get_close_matches(str(word).lower(), by_lower_case, n=1)
    if close:
        return f"did you mean {by_lower_case[close[0]]!r}?"
    shown = ", ".join(known[:12]) + (", ..." if len(known) > 12 else "")
    return f"choose from: {shown}."
