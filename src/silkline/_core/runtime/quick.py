"""A second door for an entry that is called on every tick, where `ctypes` would cost a tick.

The library has a function in the form of Python's own built-ins: see `_compiler/quick.py`. All that
it needs of Python is in the stable ABI, so one library still serves every version.
"""

import ctypes
from collections.abc import Callable
from typing import Any, cast

from silkline._core.runtime import library
from silkline._core.runtime.doors import Function
from silkline._core.runtime.record import IS_PLAIN_PYTHON

# For each entry that has a quick door, the place of the argument that it returns a copy of.
COPIED: dict[str, int] = {}
SUFFIX, MEETING = "_quickly", "meet_python"
# The library links to nothing, and so is told where these are.
BORROWED = ("PyLong_AsVoidPtr", "PyBytes_FromStringAndSize")
_METH_FASTCALL = 0x80


class _PyMethodDef(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


# A built-in reads its definition for as long as it lives.
_definitions: list[_PyMethodDef] = []


def with_quick_door(copied: str) -> Callable[[Function], Function]:
    """For an entry that takes only records and a world. `copied` names one of the records."""

    def mark(function: Function) -> Function:
        COPIED[function.__name__] = list(function.__annotations__).index(copied)
        return function

    return mark


def quick_door(door: Callable[..., None]) -> Callable[..., bytes]:
    """It is given the `pointer` of each argument, and checks none. It returns the copy."""
    name = door.__name__

    def in_plain_python(*values: Any) -> bytes:
        door(*values)
        return bytes(values[COPIED[name]])

    if IS_PLAIN_PYTHON:
        return in_plain_python
    meet = ctypes.PYFUNCTYPE(None, *[ctypes.c_void_p] * len(BORROWED))(library.address_of(MEETING))
    meet(*(ctypes.pythonapi[each] for each in BORROWED))
    definition = _PyMethodDef(name.encode(), library.address_of(name + SUFFIX), _METH_FASTCALL)
    _definitions.append(definition)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)
    built_in = make(("PyCFunction_NewEx", ctypes.pythonapi))(ctypes.byref(definition), None, None)
    return cast(Callable[..., bytes], built_in)
