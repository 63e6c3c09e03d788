"""What Numba needs to know to compile records as bare pointers."""

import itertools
import operator
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from silkline._compiler.fours import FOUR
from silkline._core.runtime.fours import Four
from silkline._core.runtime.record import (
    CACHE_LINE,
    Float32,
    Int32,
    Name,
    NameType,
    Record,
    Rows,
    Table,
    bits_of,
    clone,
    code_of,
    copy_record,
    prefetch,
    rows_of,
    stored_as,
)
from silkline._core.runtime.shares import add_at_once

# In bytes. Up to this, a record is copied in pieces that LLVM writes out, and not by a loop.
LONGEST_INLINE_COPY = 256

_SCALARS = {
    float: types.float64,
    Float32: types.float32,
    int: types.int64,
    Int32: types.int32,
    bool: types.boolean,
    Four: FOUR,
}
# Numba tells types apart by name, and two records may share one.
_serial_numbers = itertools.count()


class RecordType(types.Record):  # type: ignore[misc]
    def __init__(self, record: type[Record]) -> None:
        fields = [
            (name, {"type": numba_type(kind), "offset": record.offset_of(name)})
            for name, kind in record.kinds.items()
        ]
        super().__init__(fields, record.dtype.itemsize, aligned=True)
        self.cold_from, self.cold = record.cold_from, record.cold
        self.name = f"{record.__name__}{next(_serial_numbers)}"

    @property
    def dtype(self) -> np.dtype[np.void]:
        # Numba asks for one, and NumPy has no type for a Vec3.
        return np.dtype((np.void, self.size))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name, ()


class RowsType(types.Type):  # type: ignore[misc]
    def __init__(self, item: RecordType, count: int) -> None:
        self.item = item
        self.size = item.size * count
        super().__init__(f"{item.name}Rows{count}")


class TableType(types.Type):  # type: ignore[misc]
    def __init__(self, item: RecordType) -> None:
        self.item = item
        super().__init__(f"{item.name}Table")


@cache
def _numbered(kind: type[Name]) -> Any:
    return IntEnum(kind.__name__, {each.name: code_of(each) for each in kind})


@typeof_impl.register(NameType)  # type: ignore[untyped-decorator]
def _type_of_names(kind: type[Name], context: Any) -> Any:
    return types.IntEnumClass(_numbered(kind), types.int64)


@cache
def numba_type(kind: Any) -> Any:
    """For the annotation of a record's field or of an entry's argument."""
    if kind in _SCALARS:
        return _SCALARS[kind]
    if rows := rows_of(kind):
        return RowsType(numba_type(rows[0]), rows[1])
    origin, inner = get_origin(kind), next(iter(get_args(kind)), None)
    if origin is Annotated:
        return numba_type(stored_as(kind))
    if origin is Rows:
        return RowsType(numba_type(inner), 0)
    if origin is Table:
        return TableType(numba_type(inner))
    if issubclass(kind, Record):
        return RecordType(kind)
    if issubclass(kind, Name):
        return types.IntEnumMember(_numbered(kind), types.int64)
    if issubclass(kind, IntEnum):
        return types.IntEnumMember(kind, types.int64)
    members = [numba_type(each) for each in kind.__annotations__.values()]
    return types.BaseTuple.from_types(members, kind)


@register_model(RecordType)
@register_model(RowsType)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.ArrayType(ir.IntType(8), kind.size).as_pointer())

    def load_from_data_pointer(self, builder: Any, pointer: Any, align: Any = None) -> Any:
        """A record that is a field of another lies in place: its value is its address."""
        return builder.bitcast(pointer, self.get_value_type())


@register_model(TableType)
class _TableModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("first", kind.item), ("count", types.int64)])


def declare(function: Any, result: Callable[..., Any], *arguments: Any) -> Callable[[Any], Any]:
    """Give `function` a result type; returns the decorator that takes its code generator."""
    type_callable(function)(lambda context: result)
    return lower_builtin(function, *arguments)  # type: ignore[no-any-return]


def _item_type(rows: Any, index: Any) -> Any:
    is_ours = isinstance(rows, RowsType | TableType) and isinstance(index, types.Integer)
    return rows.item if is_ours else None


@declare(operator.getitem, _item_type, RowsType, types.Integer)
def _index_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = builder.bitcast(values[0], context.get_value_type(signature.return_type))
    return builder.gep(first, [context.cast(builder, values[1], signature.args[1], types.int64)])


@lower_builtin(operator.getitem, TableType, types.Integer)  # type: ignore[untyped-decorator]
def _index_table(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first, count = (builder.extract_value(values[0], member) for member in range(2))
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, count)):
        context.call_conv.return_user_exc(builder, IndexError, ())
    return builder.gep(first, [index])


@declare(len, lambda table: types.int64 if isinstance(table, TableType) else None, TableType)
def _count_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.extract_value(values[0], 1)


@declare(code_of, lambda name: types.int64, types.IntEnumMember)
def _code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[0]


@declare(bits_of, lambda value: types.int64, types.float64)
def _bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(values[0], ir.IntType(64))


@declare(add_at_once, lambda counter, amount: types.int64, RecordType, types.Integer)
def _add_at_once(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    count = builder.bitcast(values[0], ir.IntType(64).as_pointer())
    # A thread that sees the sum also sees all that was written before it.
    return builder.atomic_rmw("add", count, values[1], "acq_rel")


def _reserve(context: Any, builder: Any, kind: Any) -> Any:
    with builder.goto_entry_block():
        words = builder.alloca(ir.ArrayType(ir.IntType(64), (kind.size + 7) // 8))
    # A `Four` is loaded from a multiple of its size.
    words.align = 16
    return builder.bitcast(words, context.get_value_type(kind))


def compile_as_stack_space(function: Any, item: type[Record], count: int) -> None:
    rows = RowsType(numba_type(item), count)

    @declare(function, lambda: rows)
    def reserve(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _reserve(context, builder, rows)


def compile_as_view(function: Any, item: type[Record]) -> None:
    rows = RowsType(numba_type(item), 0)

    @declare(function, lambda record: rows, RecordType)
    def view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(rows))


def _hot_bytes(record: RecordType, start: int) -> Iterator[int]:
    for name, (kind, offset, *_) in record.fields.items():
        if name == record.cold_from:
            return
        if name in record.cold:
            continue
        if isinstance(kind, RecordType):
            yield from _hot_bytes(kind, start + offset)
        elif not isinstance(kind, RowsType):
            yield from range(start + offset, start + offset + 8 * getattr(kind, "count", 1), 8)


@declare(
    prefetch, lambda record, piece, pieces: types.none, RecordType, types.Integer, types.Integer
)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    word, first = ir.IntType(32), builder.bitcast(values[0], cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    lines = sorted({each // CACHE_LINE for each in _hot_bytes(signature.args[0], 0)})
    _, piece, pieces = values
    for rank, line in enumerate(lines):
        own = builder.udiv(builder.mul(pieces, pieces.type(rank)), pieces.type(len(lines)))
        with builder.if_then(builder.icmp_signed("==", piece, own)):
            address = builder.gep(first, [word(line * CACHE_LINE)])
            # For reading, into the nearest cache, as data.
            builder.call(hint, [address, word(0), word(3), word(1)])
    return context.get_dummy_value()


@declare(copy_record, lambda target, source: types.none, RecordType, RecordType)
def _copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    # Two records of one type are the same record or do not overlap, which LLVM's memcpy allows.
    size = signature.args[0].size
    if size > LONGEST_INLINE_COPY:
        pieces = [(0, size)]
    else:
        pieces = [(start, min(size - start, 64)) for start in range(0, size, 64)]
    for start, length in pieces:
        places = (builder.gep(each, [ir.IntType(64)(0), ir.IntType(64)(start)]) for each in values)
        cgutils.raw_memcpy(builder, *places, context.get_constant(types.int64, length), 1)
    return context.get_dummy_value()


@declare(clone, lambda record: record, RecordType)
def _clone(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    twin = _reserve(context, builder, signature.return_type)
    _copy(context, builder, signature, [twin, values[0]])
    return twin
