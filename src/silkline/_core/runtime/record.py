"""Structs that read the same in compiled code and in Python.

A subclass of `Record` lists typed fields, and an instance is a view of bytes laid out for them.
In a kernel `body.position` is a `Vec3` loaded through a pointer; in Python it is unpacked from
the same bytes when asked for. NumPy's records cannot do this: their vector fields are arrays.
"""

import ctypes
import inspect
import os
import struct
from collections.abc import Callable
from enum import EnumType, IntEnum, StrEnum
from functools import cache
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
)

import numpy as np
from numpy.typing import NDArray

from silkline._core.runtime.fours import Four
from silkline.spatial.values import Quat, Vec3

# The second name is the one that Numba's users know.
IS_PLAIN_PYTHON = any(
    os.environ.get(name, "0") not in ("", "0")
    for name in ("SILKLINE_PLAIN_PYTHON", "NUMBA_DISABLE_JIT")
)

CACHE_LINE = 64

Float32 = Annotated[float, 32]
Int32 = Annotated[int, 32]
Item = TypeVar("Item", bound="Record")

# Each function that `scratch_maker` has made, with its item and count, for the compiler.
SCRATCH_MAKERS: list[tuple[Callable[[], Any], type["Record"], int]] = []
# Likewise for `viewer`.
VIEWERS: list[tuple[Callable[[Any], Any], type["Record"]]] = []


class NameType(EnumType):
    """By this the compiler knows a `Name`."""


class Name(StrEnum, metaclass=NameType):
    """Words for users, which records and kernels hold as their places in the list."""


@cache
def _codes(kind: type[Name]) -> dict[Name, int]:
    return {name: code for code, name in enumerate(kind)}


def code_of(name: Name) -> int:
    """The number that stands for it in a record, and so in a table's column."""
    return _codes(type(name))[name]


@cache
def handle_type(kind: Any, size: int) -> Any:
    """The C type through which a `kind` of value passes a door. A door refuses any other."""
    return type(getattr(kind, "__name__", "Handle"), (ctypes.c_char * size,), {})


def handle_to(kind: Any, *words: int) -> Any:
    """For a value that compiled code reads as a few addresses and counts."""
    return handle_type(kind, 8 * len(words)).from_buffer_copy(struct.pack(f"{len(words)}q", *words))


def pointer_to(value: Any) -> Any:
    """The form that an unchecked door takes. It is good only while the value lives."""
    return value if IS_PLAIN_PYTHON else ctypes.addressof(value._as_parameter_)


def bits_of(value: float) -> int:
    return int(struct.unpack("q", struct.pack("d", value))[0])


def rows_of(kind: Any) -> tuple[type["Record"], int] | None:
    """The item and the count, if `kind` is `Annotated[Rows[Item], count]`."""
    if get_origin(kind) is Annotated and get_origin(get_args(kind)[0]) is Rows:
        rows, count = get_args(kind)
        return get_args(rows)[0], count
    return None


def stored_as(kind: Any) -> Any:
    """An annotated number or flag, with no note on it but that of its size."""
    base, *notes = get_args(kind)
    return Annotated[base, 32] if 32 in notes else base


class _Layout(NamedTuple):
    """How one kind of field is stored, and how Python reaches it at a given offset."""

    dtype: np.dtype[Any]
    descriptor: Callable[[int], property]


def _packed(code: str, dtype: Any, build: Any, encode: Any = lambda value: value) -> _Layout:
    codec = struct.Struct(code)
    read, write, is_tuple = codec.unpack_from, codec.pack_into, code[0].isdigit()

    def descriptor(offset: int) -> property:
        def load(record: "Record") -> Any:
            values = read(record.memory, record.start + offset)
            return tuple.__new__(build, values) if is_tuple else build(values[0])

        def store(record: "Record", value: Any) -> None:
            write(record.memory, record.start + offset, *(value if is_tuple else (encode(value),)))

        return property(load, store)

    return _Layout(np.dtype(dtype), descriptor)


def _nested(dtype: Any, view: Callable[[Any, int], Any]) -> _Layout:
    def descriptor(offset: int) -> property:
        return property(lambda record: view(record.memory, record.start + offset))

    return _Layout(np.dtype(dtype), descriptor)


_PLAIN: dict[Any, _Layout] = {
    float: _packed("d", "f8", float),
    Float32: _packed("f", "f4", float),
    int: _packed("q", "i8", int),
    Int32: _packed("i", "i4", int),
    bool: _packed("?", "?", bool),
    Vec3: _packed("3d", ("f8", 3), Vec3),
    Quat: _packed("4d", ("f8", 4), Quat),
    Four: _packed("4f", ("f4", 4), Four),
}


def _layout(kind: Any) -> _Layout:
    if kind in _PLAIN:
        return _PLAIN[kind]
    if rows := rows_of(kind):
        item, count = rows
        return _nested((item.dtype, count), lambda memory, start: Rows(item, memory, start))
    if get_origin(kind) is Annotated:
        return _PLAIN[stored_as(kind)]
    if issubclass(kind, Record):
        return _nested(kind.dtype, kind)
    if issubclass(kind, Name):
        return _packed("q", "i8", list(kind).__getitem__, code_of)
    assert issubclass(kind, IntEnum)
    return _packed("q", "i8", kind)


class _WithoutDict(type):
    """With no `__dict__` to fall into, a misspelt field is an error."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        return super().__new__(cls, name, bases, {"__slots__": (), **members})


class Record(metaclass=_WithoutDict):
    """A view of a struct in a buffer.

    A field is a float, int, bool, `Vec3`, `Quat`, `IntEnum`, `Name`, another record, or a fixed
    number of records, written `Annotated[Rows[Item], count]`. A subclass adds fields at the end.
    Only a record that owns its memory, as those from `blank` and `copy_of` do, can pass a door.
    """

    __slots__ = ("_as_parameter_", "memory", "pointer", "start")
    _as_parameter_: Any
    # For `quick_door` and `together`.
    pointer: Any
    dtype: ClassVar[np.dtype[Any]]
    kinds: ClassVar[dict[str, Any]]
    handle_type: ClassVar[Any]
    # Most ticks read none of its fields from this one on, nor any of these. `prefetch` leaves them.
    cold_from = ""
    cold = cast(tuple[str, ...], ())
    # Its size, and its place within another record, are multiples of this.
    padded_to = 1

    def __init__(self, memory: Any, start: int = 0) -> None:
        self.memory = memory
        self.start = start

    def __init_subclass__(cls) -> None:
        cls.kinds = {
            name: kind
            for base in reversed(cls.__mro__)
            if base is not Record
            for name, kind in inspect.get_annotations(base, eval_str=True).items()
        }
        if taken := cls.kinds.keys() & Record.__slots__:
            raise TypeError(f"A record's field cannot be named {taken.pop()!r}.")
        layouts = {name: _layout(kind) for name, kind in cls.kinds.items()}
        offsets, end, widest = [], 0, cls.padded_to
        for name, layout in layouts.items():
            item = (rows_of(cls.kinds[name]) or [cls.kinds[name]])[0]
            alignment = max(layout.dtype.alignment, getattr(item, "padded_to", 1))
            offsets.append(end + -end % alignment)
            end, widest = offsets[-1] + layout.dtype.itemsize, max(widest, alignment)
        formats = [each.dtype for each in layouts.values()]
        fields: Any = {"names": list(layouts), "formats": formats, "offsets": offsets}
        cls.dtype = np.dtype(fields | {"itemsize": end + -end % widest}, align=True)
        cls.handle_type = handle_type(cls, cls.dtype.itemsize)
        for name, layout in layouts.items():
            setattr(cls, name, layout.descriptor(cls.offset_of(name)))

    @classmethod
    def offset_of(cls, name: str) -> int:
        return int(cls.dtype.fields[name][1])  # type: ignore[index]

    @classmethod
    def blank(cls) -> Self:
        """A new record, all zeros."""
        return cls.copy_of(bytes(cls.dtype.itemsize))

    @classmethod
    def copy_of(cls, data: bytes) -> Self:
        record = cls(bytearray(data))
        # This refuses too few bytes, and stops the memory from being resized or freed.
        record._as_parameter_ = cls.handle_type.from_buffer(record.memory)
        record.pointer = pointer_to(record)
        return record

    def __bytes__(self) -> bytes:
        return bytes(self.memory[self.start : self.start + self.dtype.itemsize])

    def __reduce__(self) -> tuple[Any, ...]:
        return self.copy_of, (bytes(self),)


class Rows(Generic[Item]):
    """Records one after another. Indices are not checked."""

    __slots__ = ("item", "memory", "start")

    def __init__(self, item: type[Item], memory: Any, start: int = 0) -> None:
        self.item = item
        self.memory = memory
        self.start = start

    def __getitem__(self, index: int) -> Item:
        return self.item(self.memory, self.start + index * self.item.dtype.itemsize)


class Table(Rows[Item]):
    """Rows that own their memory and know their number. Indices are checked, in kernels too."""

    __slots__ = ("_as_parameter_", "address", "columns", "pointer")

    def __init__(self, item: type[Item], count: int) -> None:
        # It begins on a line of the cache, so that a row lies in as few lines as it can.
        room = np.zeros(count * item.dtype.itemsize + CACHE_LINE, np.uint8)
        self._adopt(item, room[-room.ctypes.data % CACHE_LINE :][: len(room) - CACHE_LINE])

    def _adopt(self, item: type[Item], memory: NDArray[np.uint8]) -> None:
        super().__init__(item, memory)
        # The same memory as a structured array, for work on whole columns.
        self.columns: NDArray[Any] = memory.view(item.dtype)
        self.address: int = memory.ctypes.data
        self._as_parameter_ = handle_to(Table[item], self.address, len(self.columns))  # type: ignore[valid-type]
        self.pointer = pointer_to(self)

    @classmethod
    def over(cls, item: type[Item], array: NDArray[Any]) -> "Table[Item]":
        """An array's own memory, if it lies as rows do, and else a copy."""
        table = cls.__new__(cls)
        table._adopt(item, np.require(array, requirements=["C", "A"]).reshape(-1).view(np.uint8))
        return table

    @classmethod
    def copy_of(cls, item: type[Item], data: Any) -> "Table[Item]":
        """From the bytes of whole rows."""
        given = np.frombuffer(data, np.uint8)
        table = cls(item, len(given.view(item.dtype)))
        table.memory[:] = given
        return table

    @classmethod
    def of(cls, item: type[Item], **columns: Any) -> "Table[Item]":
        """As many rows as the first column has."""
        table = cls(item, len(next(iter(columns.values()))))
        for name, values in columns.items():
            table.columns[name] = values
        return table

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, index: int) -> Item:
        if not 0 <= index < len(self.columns):
            raise IndexError(index)
        return super().__getitem__(index)

    def __reduce__(self) -> tuple[Any, ...]:
        # An address is good only for this table in this process.
        return self.copy_of, (self.item, self.memory.tobytes())


def columns_of(item: type[Record], data: Any) -> NDArray[Any]:
    """The bytes of whole rows, seen as a structured array."""
    return np.frombuffer(data, np.uint8).view(item.dtype)


def scratch_maker(item: type[Item], count: int) -> Callable[[], Rows[Item]]:
    """A function that gives `count` unset records, which last until its caller returns."""

    def make() -> Rows[Item]:
        return Rows(item, bytearray(count * item.dtype.itemsize))

    SCRATCH_MAKERS.append((make, item, count))
    return make


def copy_record(target: Item, source: Item) -> None:
    data = bytes(source)
    memoryview(target.memory)[target.start : target.start + len(data)] = data


def clone(record: Item) -> Item:
    """In a kernel, the copy lasts until the caller returns."""
    return record.copy_of(bytes(record))


def viewer(item: type[Item]) -> Callable[[Record], Rows[Item]]:
    """A function that sees a record's first fields as rows of `item`, to reach them by number."""

    def view(record: Record) -> Rows[Item]:
        return Rows(item, record.memory, record.start)

    VIEWERS.append((view, item))
    return view


def prefetch(record: Record, piece: int, pieces: int) -> None:
    """Start to bring one of some equal pieces of a record into the cache. It changes nothing.

    Both numbers are constants. It leaves out rows, and whatever is cold.
    """


def packer(item: type[Item]) -> Callable[..., Item]:
    """A quick way to make a flat record: from its floats and bools in order, vectors unpacked."""
    fields = (item.dtype[name] for name in item.kinds)
    codes = (f"{each.itemsize // each.base.itemsize}{each.base.char}" for each in fields)
    pack = struct.Struct("".join(codes) + "0d").pack
    return lambda *values: item.copy_of(pack(*values))
