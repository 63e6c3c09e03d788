"""Structs that read the same in compiled code and in Python.

A subclass of `Record` lists typed fields, and an instance is a view of bytes laid out for them.
In a kernel `body.position` is a `Vec3` loaded through a pointer; in Python it is unpacked from
the same bytes when asked for. NumPy's records cannot do this: their vector fields are arrays.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, cast, get_args, get_origin

import numpy as np
from numba import types
from numpy.typing import NDArray

from silkline._core import pointers
from silkline.spatial.values import Quat, Vec3

Memory = NDArray[np.uint8]
# For an index that is kept many times over.
Int32 = Annotated[int, 32]
Item = TypeVar("Item", bound="Record")


@dataclass(frozen=True)
class Layout:
    """How one kind of field is stored, and how each of the three worlds sees it."""

    dtype: np.dtype[Any]
    compiled: Any
    descriptor: Callable[[int], property]


def _packed(code: str, dtype: Any, compiled: Any, build: Any) -> Layout:
    codec = struct.Struct(code)
    read, write, is_tuple = codec.unpack_from, codec.pack_into, code[0].isdigit()

    def descriptor(offset: int) -> property:
        def load(record: "Record") -> Any:
            values = read(record.memory, record.start + offset)
            return tuple.__new__(build, values) if is_tuple else build(values[0])

        def store(record: "Record", value: Any) -> None:
            write(record.memory, record.start + offset, *(value if is_tuple else (value,)))

        return property(load, store)

    return Layout(np.dtype(dtype), compiled, descriptor)


def _nested(dtype: Any, compiled: Any, view: Callable[[Any, int], Any]) -> Layout:
    def descriptor(offset: int) -> property:
        return property(lambda record: view(record.memory, record.start + offset))

    return Layout(np.dtype(dtype), compiled, descriptor)


_PLAIN: dict[Any, Layout] = {
    float: _packed("d", "f8", types.float64, float),
    int: _packed("q", "i8", types.int64, int),
    Int32: _packed("i", "i4", types.int32, int),
    bool: _packed("?", "?", types.boolean, bool),
    Vec3: _packed("3d", ("f8", 3), types.NamedUniTuple(types.float64, 3, Vec3), Vec3),
    Quat: _packed("4d", ("f8", 4), types.NamedUniTuple(types.float64, 4, Quat), Quat),
}


def _layout(kind: Any) -> Layout:
    if kind in _PLAIN:
        return _PLAIN[kind]
    if get_origin(kind) is Annotated:
        rows, count = get_args(kind)
        (item,) = get_args(rows)
        return _nested(
            (item.dtype, count),
            pointers.RowsType(item.compiled, count),
            lambda memory, start: Rows(item, memory, start),
        )
    if issubclass(kind, Record):
        return _nested(kind.dtype, kind.compiled, kind)
    assert issubclass(kind, IntEnum)
    return _packed("q", "i8", types.IntEnumMember(kind, types.int64), kind)


class Record:
    """A view of a struct in a buffer.

    A field is a float, int, bool, `Vec3`, `Quat`, `IntEnum`, another record, or a fixed number of
    records, written `Annotated[Rows[Item], count]`.
    """

    __slots__ = ("memory", "start")
    dtype: ClassVar[np.dtype[Any]]
    compiled: ClassVar[Any]

    def __init__(self, memory: Any, start: int = 0) -> None:
        self.memory = memory
        self.start = start

    def __init_subclass__(cls) -> None:
        layouts = {name: _layout(kind) for name, kind in cls.__annotations__.items()}
        cls.dtype = np.dtype([(name, each.dtype) for name, each in layouts.items()], align=True)
        fields = []
        for name, layout in layouts.items():
            offset = cls.dtype.fields[name][1]  # type: ignore[index]
            setattr(cls, name, layout.descriptor(offset))
            fields.append((name, {"type": layout.compiled, "offset": offset}))
        cls.compiled = pointers.RecordType(cls.__name__, fields, cls.dtype.itemsize)

    @classmethod
    def blank(cls) -> Self:
        """A new record, all zeros."""
        return cls(zeros(cls, 1))


class Rows(Generic[Item]):
    """Records one after another. Indices are not checked."""

    __slots__ = ("item", "memory", "start")

    def __init__(self, item: type[Item], memory: Any, start: int = 0) -> None:
        self.item = item
        self.memory = memory
        self.start = start

    def __getitem__(self, index: int) -> Item:
        return self.item(self.memory, self.start + index * self.item.dtype.itemsize)


def zeros(item: type[Record], count: int) -> Memory:
    return np.zeros(count * item.dtype.itemsize, np.uint8)


def table(item: type[Record], memory: Memory) -> NDArray[Any]:
    """The same memory as a structured array, for work on whole columns."""
    return memory.view(item.dtype)


def rows_reader(item: type[Item]) -> Callable[[Memory], Rows[Item]]:
    """A function, for kernels too, that sees an array of bytes as rows of `item`."""

    def read(memory: Memory) -> Rows[Item]:
        return Rows(item, memory)

    pointers.compile_as_view(read, pointers.RowsType(item.compiled, 0))
    return read


def scratch_maker(item: type[Item], count: int) -> Callable[[], Rows[Item]]:
    """A function that gives `count` unset records, which last until its caller returns."""

    def make() -> Rows[Item]:
        return Rows(item, zeros(item, count))

    pointers.compile_as_stack_space(make, pointers.RowsType(item.compiled, count))
    return make


def copy_record(target: Item, source: Item) -> None:
    size = source.dtype.itemsize
    data = bytes(source.memory[source.start : source.start + size])
    memoryview(target.memory)[target.start : target.start + size] = data


pointers.compile_as_copy(copy_record)


def prefetch(record: Record) -> None:
    """Start to bring a record into the cache, but for its rows. It changes nothing."""


pointers.compile_as_prefetch(prefetch)


def packer(item: type[Record]) -> Callable[..., Memory]:
    """A quick way to fill a flat record: its floats and bools in order, vectors unpacked."""
    codes = {float: "d", Vec3: "3d", bool: "?"}
    codec = struct.Struct("".join(codes[kind] for kind in item.__annotations__.values()))
    size = item.dtype.itemsize

    def pack(*values: float) -> Memory:
        memory: Any = np.zeros(size, np.uint8)
        codec.pack_into(memory, 0, *values)
        return cast(Memory, memory)

    return pack
