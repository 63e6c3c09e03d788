"""`@kernel` and `@entry`, which mark what is compiled, and the way from Python into the library.

An entry's annotations are its C signature. An int or a float goes as itself. Anything else goes as
a pointer: to a record, or to the 8-byte words of a table or a named tuple. A result comes back in
words too, through one more pointer. The C function returns nonzero if an index was out of range.
"""

import ctypes
import struct
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, TypeVar, cast, get_origin

from silkline._core.runtime import library
from silkline._core.runtime.record import IS_PLAIN_PYTHON, Record, Table, handle_type
from silkline.spatial.values import Vec3

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list[Callable[..., Any]] = []
# LLVM's attributes for the kernels that have any.
ATTRIBUTES: dict[Callable[..., Any], tuple[str, ...]] = {}
ENTRIES: dict[str, Callable[..., Any]] = {}
HOOKS: dict[Callable[..., Any], Callable[..., Any]] = {}

_WORD_CODES = {float: "d", int: "q", bool: "?7x"}


_Vector = ctypes.c_double * 3


def signature_of(function: Callable[..., Any]) -> tuple[list[Any], Any]:
    """The kinds of an entry's arguments, and of its result."""
    *arguments, result = function.__annotations__.values()
    return arguments, result


def _c_type(kind: Any) -> Any:
    if get_origin(kind) is Table:
        return handle_type(kind, 16)
    if issubclass(kind, Record):
        return kind.handle_type
    plain = {int: ctypes.c_int64, float: ctypes.c_double, Vec3: _Vector}
    return plain.get(kind) or handle_type(kind, 8 * len(kind._fields))


def _word_codes(kind: Any) -> str:
    return _WORD_CODES.get(kind) or "".join(map(_word_codes, kind.__annotations__.values()))


def _from_words(kind: Any, words: Iterator[Any]) -> Any:
    if kind in _WORD_CODES:
        return next(words)
    return kind._make([_from_words(each, words) for each in kind.__annotations__.values()])


def _with_result(c_function: Any, kind: Any) -> Callable[..., Any]:
    codec = struct.Struct(_word_codes(kind))
    new_words = ctypes.c_char * codec.size

    def call(*arguments: Any) -> Any:
        words = new_words()
        if c_function(*arguments, words):
            raise IndexError("A table has too few rows.")
        return _from_words(kind, iter(codec.unpack(words)))

    return call


def _with_vectors(call: Callable[..., Any], places: list[int]) -> Callable[..., Any]:
    """Not by `from_param`: there ctypes would turn Ctrl+C into an `ArgumentError`."""

    def converted(*values: Any) -> Any:
        ready = list(values)
        for place in places:
            x, y, z = ready[place]
            ready[place] = _Vector(x, y, z)
        return call(*ready)

    return converted if places else call


def _door(function: Function, prototype: Any) -> Function:
    ENTRIES[function.__name__] = function
    if IS_PLAIN_PYTHON:
        return function
    arguments, result = signature_of(function)
    call: Callable[..., Any]

    def open_and_call(*values: Any) -> Any:
        nonlocal call
        kinds = [*map(_c_type, arguments), *([] if result is None else [ctypes.c_void_p])]
        c_function = prototype(ctypes.c_int, *kinds)(library.address_of(function.__name__))
        call = c_function if result is None else _with_result(c_function, result)
        call = _with_vectors(call, [n for n, kind in enumerate(arguments) if kind is Vec3])
        return call(*values)

    call = open_and_call

    def door(*values: Any) -> Any:
        # ctypes lets spare arguments through, and one would be taken for the result's place.
        if len(values) != len(arguments):
            raise TypeError(f"{function.__name__} takes {len(arguments)} arguments.")
        return call(*values)

    def door_without_result(*values: Any) -> None:
        if call(*values):
            raise IndexError("A table has too few rows.")

    chosen: Any = door if result else door_without_result
    return cast(Function, wraps(function)(chosen))


def kernel(function: Function) -> Function:
    """Compiled when compiled code calls it, and plain Python when Python does."""
    KERNELS.append(function)
    return function


def inlined(function: Function) -> Function:
    """A kernel that is always written into its caller, to keep what they share in registers."""
    ATTRIBUTES[function] = ("alwaysinline",)
    return kernel(function)


def rare(function: Function) -> Function:
    """A kernel that few ticks call. It is kept out of the way of the code that every tick runs."""
    ATTRIBUTES[function] = ("noinline", "cold")
    return kernel(function)


def hook(declared: Function) -> Function:
    """A kernel that is only declared here. Code further up gives it its body, with `fills`."""

    @wraps(declared)
    def call(*values: Any) -> Any:
        return HOOKS[call](*values)

    return cast(Function, call)


def fills(declared: Callable[..., Any]) -> Callable[[Function], Function]:
    def fill(function: Function) -> Function:
        HOOKS[declared] = function
        return function

    return fill


def entry(function: Function) -> Function:
    """A door into compiled code. It keeps the GIL, so no other thread can touch its records."""
    return _door(function, ctypes.PYFUNCTYPE)


def long_entry(function: Function) -> Function:
    """A door that lets other threads run. The caller must keep them off its records."""
    return _door(function, ctypes.CFUNCTYPE)
