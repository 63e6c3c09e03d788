"""What `runtime/crew.py` needs of the compiler: calls by address, and doors that take words."""

from typing import Any

from llvmlite import ir
from numba import types

from silkline._compiler.pointers import declare
from silkline._core.runtime import crew, doors
from silkline._core.runtime.library import SYMBOL_PREFIX

_WORD = ir.IntType(64)
_CALLED = ir.FunctionType(ir.IntType(32), [_WORD.as_pointer(), _WORD])


@declare(crew.call_c, lambda function, pointer, number: types.int64, *[types.Integer] * 3)
def _call_by_address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    function = builder.inttoptr(values[0], _CALLED.as_pointer())
    result = builder.call(function, [builder.inttoptr(values[1], _WORD.as_pointer()), values[2]])
    return builder.sext(result, _WORD)


def add_shared_doors(module: Any) -> None:
    """To a module that has the ordinary doors."""
    for entry in doors.ENTRIES.values():
        if entry.__name__ not in crew.SHARED:
            continue
        door = module.get_global(SYMBOL_PREFIX + entry.__name__)
        function = ir.Function(module, _CALLED, door.name + crew.SUFFIX)
        builder, (words, thread) = ir.IRBuilder(function.append_basic_block()), function.args
        values = [
            builder.load(builder.bitcast(builder.gep(words, [_WORD(index)]), kind.as_pointer()))
            for index, kind in enumerate(door.function_type.args[:-1])
        ]
        builder.ret(builder.call(door, [*values, thread]))
