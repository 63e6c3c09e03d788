"""The two ways that a function gets compiled, and the key that keeps the cache fresh."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from silkline._core.linking import EntryCompiler, compile_calls

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and pays for no reference counts.
# There is no fastmath: the same inputs must give the same bits wherever code is inlined.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "nogil": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": EntryCompiler,
}


def _hash_sources() -> str:
    core = Path(__file__).parent
    digest = hashlib.sha256()
    for source in [*sorted(core.rglob("*.py")), core.parent / "spatial" / "values.py"]:
        # A frozen application has no sources, and then nothing can go stale.
        if source.is_file():
            digest.update(source.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


SOURCE_HASH = _hash_sources()


def kernel(function: Function) -> Function:
    """Compiled when compiled code calls it, and plain Python when Python does."""
    compile_calls(function, function)
    return function


def entry(function: Function) -> Function:
    """A door from Python into compiled code, cached on disk where there is a place for it."""
    # Numba looks only at the function's own file, and would serve stale callees.
    function.__qualname__ += f"_{SOURCE_HASH}"
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    except RuntimeError:
        return cast(Function, numba.njit(**OPTIONS)(function))
