"""From the kernels' LLVM module to machine code for one target."""

from typing import Any

from llvmlite import binding as llvm

from silkline._core.runtime.library import SYMBOL_PREFIX

# LLVM turns long copies and fills into calls of these, and there is no C library to supply them.
# `no-builtins` stops it from turning their loops into calls of themselves.
_MEMORY_FUNCTIONS = """
define hidden ptr @memcpy(ptr %to, ptr %from, i64 %size) "no-builtins" {
start:
  %is_empty = icmp eq i64 %size, 0
  br i1 %is_empty, label %end, label %loop
loop:
  %index = phi i64 [0, %start], [%next, %loop]
  %source = getelementptr i8, ptr %from, i64 %index
  %target = getelementptr i8, ptr %to, i64 %index
  %byte = load i8, ptr %source
  store i8 %byte, ptr %target
  %next = add i64 %index, 1
  %is_done = icmp eq i64 %next, %size
  br i1 %is_done, label %end, label %loop
end:
  ret ptr %to
}

define hidden ptr @memset(ptr %to, i32 %value, i64 %size) "no-builtins" {
start:
  %byte = trunc i32 %value to i8
  %is_empty = icmp eq i64 %size, 0
  br i1 %is_empty, label %end, label %loop
loop:
  %index = phi i64 [0, %start], [%next, %loop]
  %target = getelementptr i8, ptr %to, i64 %index
  store i8 %byte, ptr %target
  %next = add i64 %index, 1
  %is_done = icmp eq i64 %next, %size
  br i1 %is_done, label %end, label %loop
end:
  ret ptr %to
}
"""
# The only operations of LLVM's that are exact on every processor, and that call no maths library.
_EXACT_INTRINSICS = (
    "sqrt",
    "fabs",
    "copysign",
    "memcpy",
    "memset",
    "prefetch",
    "smin",
    "smax",
    "cttz",
)


def target_machine(triple: str, **options: Any) -> Any:
    """For the oldest processor of its kind. LLVM fuses no multiply and add unless it is asked."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    # Without this, LLVM avoids the wide moves that were slow before 2008. All can run them.
    features = "-slow-unaligned-mem-16" if triple.startswith("x86_64") else ""
    return llvm.Target.from_triple(triple).create_target_machine(
        features=features, opt=3, **options
    )


def _refuse_maths_library(module: Any) -> None:
    names = [each.name for each in module.functions if each.is_declaration]
    exact = tuple(f"llvm.{name}." for name in _EXACT_INTRINSICS)
    foreign = [name for name in names if not name.startswith(exact)]
    if foreign or " frem " in str(module):
        raise TypeError(
            f"A kernel uses {', '.join(foreign) or 'the remainder of a float'}, which needs a C "
            "library and may differ between machines. Use the kernels of elementary.py."
        )


def object_code(bitcode: bytes, machine: Any, *, stands_alone: bool) -> bytes:
    """Code that `stands_alone` is for a library, which can borrow nothing from its process."""
    module = llvm.parse_bitcode(bitcode)
    _refuse_maths_library(module)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    if stands_alone:
        support = llvm.parse_assembly(_MEMORY_FUNCTIONS)
        support.triple, support.data_layout = module.triple, module.data_layout
        module.link_in(support)
        for function in module.functions:
            if function.name.startswith(SYMBOL_PREFIX) and "windows" in machine.triple:
                function.storage_class = "dllexport"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))
