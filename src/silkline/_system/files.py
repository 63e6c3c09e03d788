"""Reading and writing users' files: clear errors, and never half a file."""

import errno
import itertools
import math
import os
import reprlib
import shutil
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from silkline._system.tidying import tidied
from silkline.errors import BadValueError, FileError

PathLike = str | os.PathLike[str]

# The strictest comes first: UTF-16 needs its byte-order mark, and nearly any bytes are cp1252.
ENCODINGS = ["utf_16", "utf_8", "cp1252"]
# A byte-order mark as cp1252 shows it. The rest of such a file is damaged Unicode.
MISREAD_MARKS = ("ÿþ", "þÿ", "ï»¿")


def as_path(path: PathLike) -> Path:
    try:
        file = Path(path)
        if b"\0" in os.fsencode(file):
            raise ValueError
    except TypeError:
        raise BadValueError(f"Expected the path of a file, not {type(path).__name__}.") from None
    except ValueError:
        raise BadValueError(
            f"{reprlib.repr(os.fspath(path))} holds a character that no file's name can. "
            "Choose another name."
        ) from None
    return file


def file_error(verb: str, path: PathLike, error: OSError) -> FileError:
    """The system's complaint, with a remedy. `verb` is "read" or "write"."""
    remedy = "Check the path" if verb == "read" else "Make room, or choose another place"
    if error.errno == errno.ENAMETOOLONG:
        remedy = "Choose a shorter name"
    return FileError(f"Cannot {verb} {path}: {error.strerror or error}. {remedy}.")


@contextmanager
def explained(verb: str, path: PathLike) -> Iterator[None]:
    """Around work on a file, so that whatever the system raises is a `FileError`."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        raise file_error(verb, path, error) from error


def readable(path: PathLike, *, most_bytes: int) -> Path:
    """`path`, once it is known to be a file with something in it, and not too much."""
    file = as_path(path)
    with explained("read", file):
        if not file.is_file():
            problem = "is not a file" if file.exists() else "does not exist"
            raise FileError(f"{file} {problem}. Check the path.")
        if not os.access(file, os.R_OK):
            raise FileError(f"{file} may not be read. Check its permissions.")
        size = file.stat().st_size
    if size == 0:
        raise BadValueError(f"{file} is empty. Save or download it again.")
    if size > most_bytes:
        raise BadValueError(
            f"{file} is {size / 1e6:,.0f} MB, over the limit of {most_bytes / 1e6:,.0f} MB for "
            "this kind of file. Check that it is the right one, or export less."
        )
    return file


def read_text(path: PathLike, *, most_bytes: int) -> str:
    """A file's text, in any of the encodings that editors on Windows and Unix save."""
    # Imported here, so that a program that reads no file does not wait for it.
    import charset_normalizer

    with explained("read", path):
        data = readable(path, most_bytes=most_bytes).read_bytes()
    # The library's scores are made for prose, and misjudge short files and tables of numbers. So
    # no score rules an encoding out, and the order of ENCODINGS chooses among those that fit.
    fits = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    best = min(fits, key=lambda fit: ENCODINGS.index(fit.encoding), default=None)
    if best is None or "\0" in (text := str(best)) or text.startswith(MISREAD_MARKS):
        raise BadValueError(f"{path} is not a text file. Check the path, or save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def keyword(value: object) -> str:
    """A format's fixed word, without the case, width or spaces that an editor may have given it."""
    return unicodedata.normalize("NFKC", str(value)).strip(" .\t").lower()


def writable(path: PathLike) -> Path:
    """`path`, once it is known that a file can go there. Call it before long work."""
    file = as_path(path)
    with explained("write", file):
        if file.is_dir():
            raise FileError(f"Cannot write {file}: it is a folder. Give a file's name.")
        if not file.parent.is_dir():
            raise FileError(
                f"Cannot write {file}: there is no folder {file.parent}. Create it first."
            )
        if not os.access(file if file.exists() else file.parent, os.W_OK):
            raise FileError(f"Cannot write {file}: permission denied. Choose another place.")
    return file


def real_path(path: PathLike) -> Path:
    """Absolute, and through any links. `Path.resolve` would raise on a loop of them."""
    return Path(os.path.realpath(path))


def discard(file: Path) -> None:
    """Remove a scratch file. Failing to must not hide the error that made it useless."""
    with suppress(OSError):
        file.unlink()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` only if all goes well."""
    given = writable(path)
    with explained("write", path):
        if given.exists() and not given.is_file():
            # A device or a pipe must be written to, not replaced.
            yield given
            return
        file = real_path(given)
        scratch = file.with_name(f".{uuid.uuid4().hex}{given.suffix[:32]}")
        with tidied(lambda: discard(scratch)):
            yield scratch
            if file.exists():
                shutil.copymode(file, scratch)
            scratch.replace(file)


def set_aside(file: Path, label: str) -> Path:
    """Rename a file to the first free `NAME.label-N`, and return that."""
    for number in itertools.count(1):
        aside = file.with_name(f"{file.name}.{label}-{number}")
        # Claiming the name first keeps two programs from choosing the same one.
        with suppress(FileExistsError):
            aside.touch(exist_ok=False)
            break
    try:
        return file.replace(aside)
    except OSError:
        discard(aside)
        raise


def write_text(path: PathLike, text: str, *, keep_old: bool = False) -> Path | None:
    """With `keep_old`, the file that is there is set aside, and its new name is returned."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
        if scratch.is_file():
            # Or else a power cut just after the rename could leave an empty file.
            with scratch.open("r+b") as stream:
                os.fsync(stream.fileno())
        return set_aside(real_path(path), "old") if keep_old else None
