"""Writes the functions that `runtime/quick.py` makes into Python's built-ins."""

from typing import Any

from llvmlite import ir

from silkline._core.runtime import doors, quick
from silkline._core.runtime.library import SYMBOL_PREFIX

_WORD, _POINTER = ir.IntType(64), ir.IntType(8).as_pointer()
# Those of `quick.BORROWED`.
_KINDS = (ir.FunctionType(_POINTER, [_POINTER]), ir.FunctionType(_POINTER, [_POINTER, _WORD]))


def _begin(module: Any, name: str, result: Any, arguments: list[Any]) -> tuple[Any, Any]:
    function = ir.Function(module, ir.FunctionType(result, arguments), SYMBOL_PREFIX + name)
    return ir.IRBuilder(function.append_basic_block()), function.args


def _add_meeting(module: Any) -> list[Any]:
    """Returns the variables in which it keeps the borrowed functions' addresses."""
    kinds = [kind.as_pointer() for kind in _KINDS]
    builder, addresses = _begin(module, quick.MEETING, ir.VoidType(), kinds)
    variables = []
    for name, kind, address in zip(quick.BORROWED, kinds, addresses, strict=True):
        variables.append(ir.GlobalVariable(module, kind, f"address_of_{name}"))
        variables[-1].initializer = kind(None)
        builder.store(address, variables[-1])
    builder.ret_void()
    return variables


def add_quick_doors(module: Any) -> None:
    """To a module that has the ordinary doors."""
    borrowed = _add_meeting(module)
    for entry in doors.ENTRIES.values():
        name = entry.__name__
        if name not in quick.COPIED:
            continue
        door, place = module.get_global(SYMBOL_PREFIX + name), quick.COPIED[name]
        arguments = [_POINTER, _POINTER.as_pointer(), _WORD]
        builder, (_, objects, _) = _begin(module, name + quick.SUFFIX, _POINTER, arguments)
        to_pointer, to_bytes = map(builder.load, borrowed)
        pointers = [
            builder.call(to_pointer, [builder.load(builder.gep(objects, [_WORD(index)]))])
            for index in range(len(door.args))
        ]
        kinds = door.function_type.args
        builder.call(door, [builder.bitcast(*each) for each in zip(pointers, kinds, strict=True)])
        size = doors.signature_of(entry)[0][place].dtype.itemsize
        builder.ret(builder.call(to_bytes, [pointers[place], _WORD(size)]))
