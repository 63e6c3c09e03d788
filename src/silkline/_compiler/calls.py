"""Compiles a kernel to LLVM's form only, to be linked and optimised once, with all the others."""

from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, registry
from numba.core.codegen import JITCodeLibrary
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from silkline._compiler.pointers import TableType
from silkline._core.runtime.doors import ATTRIBUTES


class BareLibrary(JITCodeLibrary):  # type: ignore[misc]
    """One kernel's code as Numba wrote it, with its callees only listed."""

    def _optimize_functions(self, module: Any) -> None:
        """Numba's passes would bake in the layout of this machine."""

    def finalize(self) -> None:
        self._finalized = True


@cache
def compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    target, flags = registry.cpu_target, compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # Without Numba's runtime a kernel cannot allocate, and pays for no reference counts.
    # There is no fastmath: the same inputs must give the same bits on every machine.
    flags.nrt, flags.error_model = False, "numpy"
    # Into its front, or its door: see `_add_front`.
    flags.forceinline = True
    library = BareLibrary(target.target_context.codegen(), function.__qualname__)
    result = compiler.compile_extra(
        target.typing_context, target.target_context, function, arguments, None, flags, {}, library
    )
    _add_front(result, ATTRIBUTES.get(function, ()))
    return result


def _can_fail(kernel: Any) -> bool:
    """Only an index into a table is ever out of range."""
    return any(isinstance(kind, TableType) for kind in kernel.signature.args)


def _declare_front(module: Any, kernel: Any) -> Any:
    context, signature = registry.cpu_target.target_context, kernel.signature
    result = ir.LiteralStructType([context.get_value_type(signature.return_type), ir.IntType(1)])
    kind = ir.FunctionType(result, context.get_arg_packer(signature.args).argument_types)
    front = cgutils.get_or_insert_function(module, kind, f"{kernel.fndesc.mangled_name}.front")
    # Of the conventions that every target has, this returns the most in registers.
    front.calling_convention = "swiftcc"
    return front


def _add_front(kernel: Any, attributes: tuple[str, ...]) -> None:
    """Other kernels call this, which returns the result and whether the kernel failed.

    Numba's own way passes both through memory, and has every caller clear that first.
    """
    context, library = registry.cpu_target.target_context, kernel.library
    front = _declare_front(library.create_ir_module("front"), kernel)
    for attribute in attributes:
        front.attributes.add(attribute)
    builder = ir.IRBuilder(front.append_basic_block())
    values = context.get_arg_packer(kernel.signature.args).from_arguments(builder, front.args)
    status, value = context.call_internal_no_propagate(
        builder, kernel.fndesc, kernel.signature, values
    )
    result = builder.insert_value(front.return_value.type(None), value, 0)
    builder.ret(builder.insert_value(result, status.is_error, 1) if _can_fail(kernel) else result)
    library._final_module.link_in(llvm.parse_assembly(str(front.module)))


def compile_calls(name: Any, function: Callable[..., Any], *only: Any) -> None:
    """Run `function` where compiled code calls `name`, with arguments of these types or any."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = name

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            plain = tuple(map(types.unliteral, arguments))
            if keywords or (only and plain != only):
                return None
            return compiled(function, plain).signature

    infer_global(name, types.Function(Typing))

    @lower_builtin(name, *(only or [types.VarArg(types.Any)]))  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = compiled(function, tuple(signature.args))
        context.add_linking_libs([result.library])
        arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
        returned = builder.call(_declare_front(builder.module, result), arguments)
        if _can_fail(result):
            with cgutils.if_unlikely(builder, builder.extract_value(returned, 1)):
                context.call_conv.return_user_exc(builder, IndexError, ())
        return builder.extract_value(returned, 0)
