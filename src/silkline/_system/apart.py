"""Runs a call in another process, for libraries that keep the GIL and so cannot hear Ctrl+C."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from silkline.errors import SilklineError

Result = TypeVar("Result")

# `multiprocessing` would run the user's main module again, and few games guard theirs.
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as apart; apart.serve()"


def _has_interpreter() -> bool:
    """In a frozen game, or a program that embeds Python, `sys.executable` is that program."""
    name = Path(sys.executable or "").name.lower()
    return name.startswith("python") and not getattr(sys, "frozen", False)


def _ask_child(work: Callable[[], object]) -> object:
    with subprocess.Popen(
        [sys.executable, "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as child:
        assert child.stdin is not None and child.stdout is not None
        try:
            pickle.dump(work, child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)
        finally:
            child.kill()


def apart(work: Callable[[], Result], otherwise: Callable[[], Result]) -> Result:
    """What `work` gives in a child, which Ctrl+C ends. With no answer, `otherwise` runs here."""
    answer = None
    if _has_interpreter():
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            answer = _ask_child(work)
    if isinstance(answer, SilklineError | MemoryError):
        raise answer
    return otherwise() if answer is None else cast(Result, answer)


def serve() -> None:
    """The child's side. It ends with its parent, who holds its standard input open."""

    def follow_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answers:
        # Whatever a library prints must not get into the answer.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        work = pickle.load(sys.stdin.buffer)
        threading.Thread(target=follow_parent, daemon=True).start()
        try:
            answer = work()
        except (SilklineError, MemoryError) as error:
            answer = error
        pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
