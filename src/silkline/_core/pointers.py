"""What Numba needs to know to compile records as bare pointers. The only code that emits IR."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

CACHE_LINE = 64


class RecordType(types.Record):  # type: ignore[misc]
    def __init__(self, label: str, fields: list[Any], size: int) -> None:
        self.label = label
        super().__init__(fields, size, aligned=True)
        self.name = f"{label}{self.size}"

    @property
    def dtype(self) -> np.dtype[np.void]:
        # Numba asks for one, and NumPy has no type for a Vec3.
        return np.dtype((np.void, self.size))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        # Numba's own is a counter, which differs between the processes that share a cache.
        return self.label, ()


class RowsType(types.Type):  # type: ignore[misc]
    def __init__(self, item: RecordType, count: int) -> None:
        self.item = item
        self.size = item.size * count
        super().__init__(f"{item.label}Rows{count}")


@register_model(RecordType)
@register_model(RowsType)
class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.ArrayType(ir.IntType(8), kind.size).as_pointer())

    def load_from_data_pointer(self, builder: Any, pointer: Any, align: Any = None) -> Any:
        """A record that is a field of another lies in place: its value is its address."""
        return builder.bitcast(pointer, self.get_value_type())


def _declare(function: Any, result: Callable[..., Any], *arguments: Any) -> Callable[[Any], Any]:
    """Give `function` a result type; returns the decorator that takes its code generator."""
    type_callable(function)(lambda context: result)
    return lower_builtin(function, *arguments)  # type: ignore[no-any-return]


def _item_type(rows: Any, index: Any) -> Any:
    return rows.item if isinstance(rows, RowsType) and isinstance(index, types.Integer) else None


@_declare(operator.getitem, _item_type, RowsType, types.Integer)
def _index_rows(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = builder.bitcast(values[0], context.get_value_type(signature.return_type))
    return builder.gep(first, [context.cast(builder, values[1], signature.args[1], types.intp)])


def compile_as_view(function: Any, rows: RowsType) -> None:
    @_declare(function, lambda memory: rows, types.Buffer)
    def view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, values[0])
        return builder.bitcast(array.data, context.get_value_type(rows))


def compile_as_stack_space(function: Any, rows: RowsType) -> None:
    @_declare(function, lambda: rows)
    def reserve(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            words = builder.alloca(ir.ArrayType(ir.IntType(64), (rows.size + 7) // 8))
        return builder.bitcast(words, context.get_value_type(rows))


def _plain_bytes(record: RecordType, start: int) -> Iterator[int]:
    for _, (kind, offset, *_) in record.fields.items():
        if isinstance(kind, RecordType):
            yield from _plain_bytes(kind, start + offset)
        elif not isinstance(kind, RowsType):
            yield from range(start + offset, start + offset + 8 * getattr(kind, "count", 1), 8)


def compile_as_prefetch(function: Any) -> None:
    @_declare(function, lambda record: types.none, RecordType)
    def fetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word, first = ir.IntType(32), builder.bitcast(values[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in sorted({each // CACHE_LINE for each in _plain_bytes(signature.args[0], 0)}):
            # As data, to be used once, so that it does not drive the world's tree out.
            address = builder.gep(first, [word(line * CACHE_LINE)])
            builder.call(hint, [address, word(0), word(0), word(1)])
        return context.get_dummy_value()


def compile_as_copy(function: Any) -> None:
    @_declare(function, lambda target, source: types.none, RecordType, RecordType)
    def copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        size = context.get_constant(types.intp, signature.args[0].size)
        cgutils.raw_memmove(builder, values[0], values[1], size, 1)
        return context.get_dummy_value()
