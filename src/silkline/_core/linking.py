"""Compiles a kernel to LLVM's form only, to be optimised once, with the entry that calls it.

Numba's `register_jitable` does the same job, but optimises and assembles every function together
with all that it calls. With calls ten deep, that doubles the wait on the first run.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import compiler, registry
from numba.core.codegen import JITCodeLibrary
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

_KERNEL_SYMBOLS: set[str] = set()


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Sealed(JITCodeLibrary):  # type: ignore[misc]
    """An entry's library. Told that nobody else calls its kernels, LLVM may inline those with one
    caller, pass results in registers, and drop the checks for errors that are never raised."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.name in _KERNEL_SYMBOLS and not function.is_declaration:
                function.linkage = "internal"
        super()._optimize_final_module()


class EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        library = _Sealed(target.codegen(), "entry")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)


@cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    target, flags = registry.cpu_target, compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    library = _LinkedOnly(target.target_context.codegen(), function.__qualname__)
    result = compiler.compile_extra(
        target.typing_context, target.target_context, function, arguments, None, flags, {}, library
    )
    _KERNEL_SYMBOLS.add(result.fndesc.mangled_name)
    return result


def compile_calls(name: Any, function: Callable[..., Any], *only: Any) -> None:
    """Run `function` where compiled code calls `name`, with arguments of these types or any."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = name

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            plain = tuple(map(types.unliteral, arguments))
            if keywords or (only and plain != only):
                return None
            return _compiled(function, plain).signature

    infer_global(name, types.Function(Typing))

    @lower_builtin(name, *(only or [types.VarArg(types.Any)]))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = _compiled(function, tuple(signature.args))
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)
