"""Results go to standard output, and everything else to standard error."""

import json
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from silkline._system.tidying import impatiently, tidied
from silkline.cli import INTERRUPTED

# Names and paths are users' text, so nothing in them is markup.
_PLAIN: dict[str, Any] = {"markup": False, "emoji": False, "highlight": False}
_messages = Console(stderr=True, soft_wrap=True, **_PLAIN)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def say(message: str) -> None:
    _messages.print(_printable(message))


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> None:
    table = Table(*map(_printable, header), box=None, show_header=bool(header), pad_edge=False)
    for row in rows:
        table.add_row(*map(_printable, row))
    console = Console(**_PLAIN)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


@contextmanager
def working(what: str) -> Iterator[None]:
    spinner = "line" if _messages.options.ascii_only else "dots"
    with _messages.status(Text(_printable(what)), spinner=spinner):
        yield


@contextmanager
def reading(what: str) -> Iterator[None]:
    """For work that writes no file, and so needs no tidying: Ctrl+C ends the process at once.

    Python itself would hear it only after a parser or the tree's builder had returned.
    """
    is_ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    with working(what):
        # Nothing would be left to show it again.
        _messages.show_cursor()
        if is_ours:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            yield
        finally:
            if is_ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def drawing() -> Iterator[None]:
    """Ctrl+C does not wait for a frame, which takes seconds in software."""
    with impatiently(INTERRUPTED), tidied(_messages.show_cursor):
        yield


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with the work done and the work in all."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tenths_told = 0
    with Progress(
        *columns, console=_messages, transient=True, disable=not _messages.is_terminal
    ) as bar:
        task = bar.add_task(what, total=None)

        def report(done: int, total: int) -> None:
            nonlocal tenths_told
            bar.update(task, completed=done, total=total)
            if not _messages.is_terminal and 10 * done // total > tenths_told:
                tenths_told = 10 * done // total
                say(f"{what}: {done} of {total}")

        yield report
