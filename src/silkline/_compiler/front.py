"""Every entry and all that it calls, as one LLVM module that suits any 64-bit target."""

import importlib
import math
import operator
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import registry
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import lower_builtin

from silkline import _core
from silkline._compiler import calls, crew, pointers, quick
from silkline._core.runtime import doors, record
from silkline._core.runtime.library import SYMBOL_PREFIX
from silkline.spatial.values import Vec3

WORD, STATUS = ir.IntType(64), ir.IntType(32)


def _add(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x + b.x, a.y + b.y, a.z + b.z)


def _subtract(a: Vec3, b: Vec3) -> Vec3:
    return Vec3(a.x - b.x, a.y - b.y, a.z - b.z)


@lower_builtin(math.sqrt, types.float64)  # type: ignore[untyped-decorator]
def _root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The processor's own instruction. Numba would call the C library's function."""
    return builder.call(builder.module.declare_intrinsic("llvm.sqrt", [values[0].type]), values)


def _teach_numba() -> None:
    for module in pkgutil.walk_packages(_core.__path__, f"{_core.__name__}."):
        importlib.import_module(module.name)
    for function in doors.KERNELS:
        calls.compile_calls(function, function)
    for declared, function in doors.HOOKS.items():
        calls.compile_calls(declared, function)
    for viewer in record.VIEWERS:
        pointers.compile_as_view(*viewer)
    for maker in record.SCRATCH_MAKERS:
        pointers.compile_as_stack_space(*maker)
    vector, number = pointers.numba_type(Vec3), types.float64
    calls.compile_calls(operator.add, _add, vector, vector)
    calls.compile_calls(operator.iadd, _add, vector, vector)
    calls.compile_calls(operator.sub, _subtract, vector, vector)
    calls.compile_calls(operator.isub, _subtract, vector, vector)
    calls.compile_calls(operator.mul, Vec3.__mul__, vector, number)
    calls.compile_calls(operator.imul, Vec3.__mul__, vector, number)
    calls.compile_calls(operator.truediv, Vec3.__truediv__, vector, number)
    calls.compile_calls(operator.neg, Vec3.__neg__, vector)
    registry.cpu_target.typing_context.refresh()
    registry.cpu_target.target_context.refresh()


def _words(builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    if isinstance(kind, types.BaseTuple):
        for index, member in enumerate(kind):
            yield from _words(builder, member, builder.extract_value(value, index))
    elif kind == types.float64:
        yield builder.bitcast(value, WORD)
    elif kind != types.none:
        yield builder.zext(value, WORD)


def _add_door(module: Any, function: Callable[..., Any]) -> Any:
    """Give an entry the C signature that `runtime/doors.py` describes; returns its library."""
    context = registry.cpu_target.target_context
    arguments, result = doors.signature_of(function)
    kinds = tuple(map(pointers.numba_type, arguments))
    entry = calls.compiled(function, kinds)
    returned = entry.signature.return_type
    if returned != (types.none if result is None else pointers.numba_type(result)):
        raise TypeError(f"{function.__name__} is said to return {result}, but gives {returned}.")

    is_in_words = [isinstance(kind, types.BaseTuple | pointers.TableType) for kind in kinds]
    c_types = [
        context.get_value_type(kind).as_pointer() if in_words else context.get_value_type(kind)
        for kind, in_words in zip(kinds, is_in_words, strict=True)
    ]
    c_types += [] if result is None else [WORD.as_pointer()]
    door = ir.Function(module, ir.FunctionType(STATUS, c_types), SYMBOL_PREFIX + function.__name__)
    builder = ir.IRBuilder(door.append_basic_block())
    values = [
        builder.load(given, align=1) if in_words else given
        for given, in_words in zip(door.args, is_in_words, strict=False)
    ]
    status, value = context.call_internal_no_propagate(
        builder, entry.fndesc, entry.signature, values
    )
    for index, word in enumerate(_words(builder, returned, value)):
        builder.store(word, builder.gep(door.args[-1], [WORD(index)]), align=1)
    builder.ret(builder.zext(status.is_error, STATUS))
    return entry.library


def _with_callees(libraries: list[Any]) -> list[Any]:
    found = list(dict.fromkeys(libraries))
    for library in found:
        if isinstance(library, calls.BareLibrary):
            found += [
                each for each in dict.fromkeys(library._linking_libraries) if each not in found
            ]
    return found


@cache
def bitcode() -> bytes:
    with global_compiler_lock:
        _teach_numba()
        door_module = ir.Module("doors")
        libraries = [_add_door(door_module, each) for each in doors.ENTRIES.values()]
        quick.add_quick_doors(door_module)
        crew.add_shared_doors(door_module)
        module = llvm.parse_assembly(str(door_module))
        # Numba's own helpers come last, because LLVM drops those that nothing calls yet.
        everything = _with_callees(libraries)
        for library in sorted(everything, key=lambda each: not isinstance(each, calls.BareLibrary)):
            is_bare = isinstance(library, calls.BareLibrary)
            code = library._final_module if is_bare else library._get_module_for_linking()
            module.link_in(code, preserve=True)
        # Told that nobody else calls the kernels, LLVM may inline them and pass results in
        # registers, and it drops the checks for errors that are never raised.
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and not value.name.startswith(SYMBOL_PREFIX):
                value.linkage = "internal"
        module.verify()
        return bytes(module.as_bitcode())
