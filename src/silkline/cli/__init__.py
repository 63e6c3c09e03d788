"""The `silkline` command. Each file here is one command: it parses, calls and prints."""

import atexit
import contextlib
import gc
import io
import os
import signal
import sys

INTERRUPTED = 130


def __getattr__(name: str) -> object:
    """`app` is loaded only when it is asked for, which `main` does once it can catch Ctrl+C."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from silkline.cli.commands import app

    return app


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Python would try it again on its way out, and print the failure."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run() -> None:
    # Imported here, so that Ctrl+C in the first moments is caught too.
    import multiprocessing

    # Frozen, a worker is this same program started again, and must not read its arguments.
    multiprocessing.freeze_support()
    from silkline.cli.commands import app

    try:
        app(prog_name="silkline")
    finally:
        sys.stdout.flush()


def _complaint(error: Exception) -> str:
    from silkline.errors import SilklineError

    if isinstance(error, SilklineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is too little memory. Close other programs, or ask for less."
    if isinstance(error, OSError):
        what = error.filename or "The output"
        return f"{what}: {error.strerror or error}. Check the path, and that the disk has room."
    return (
        f"Silkline failed with {type(error).__name__}: {error}. If memory is short, free some. "
        "If not, please report it: PYTHONDEVMODE=1 shows where it failed."
    )


def _is_interruption(error: BaseException | None) -> bool:
    """A library that Ctrl+C stops while it is imported may raise something else in its place."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None


def main() -> None:
    _prepare_streams()
    try:
        _run()
    except BrokenPipeError:
        # The reader has had enough, as `head` does.
        sys.exit(1)
    except (Exception, KeyboardInterrupt) as error:
        if _is_interruption(error) or not isinstance(error, Exception):
            sys.exit(INTERRUPTED)
        if sys.flags.dev_mode:
            raise
        message = "".join(c if c.isprintable() or c == "\n" else " " for c in _complaint(error))
        with contextlib.suppress(OSError):
            print(f"Error: {message}", file=sys.stderr)
        sys.exit(1)
    finally:
        _drop_unwritable_output()
        # Only Python's own tidying is left, where Ctrl+C would print a traceback.
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)
        # Every file is closed by now, and looking for garbage would be most of the wait to exit.
        atexit.register(gc.freeze)
