"""Compiles a `Four` as one of LLVM's vectors."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from silkline._core.runtime import fours

SLOTS = 4
_VECTOR, _SLOT, _WORD = ir.VectorType(ir.FloatType(), SLOTS), ir.IntType(32), ir.IntType(64)


class FourType(types.Type):  # type: ignore[misc]
    pass


FOUR = FourType("Four")


@register_model(FourType)
class _FourModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _compile(function: Any, result: Any, arguments: tuple[Any, ...], write: Any) -> None:
    """`write` takes a builder and the arguments' values."""
    type_callable(function)(lambda context: _typer(result, arguments))
    lower_builtin(function, *arguments)(lambda context, builder, _, values: write(builder, *values))


def _typer(result: Any, arguments: tuple[Any, ...]) -> Any:
    if len(arguments) == 1:
        return lambda one: result if (one,) == arguments else None
    if len(arguments) == 3:
        return lambda x, y, z: result if (x, y, z) == arguments else None
    return lambda one, other: result if (one, types.unliteral(other)) == arguments else None


def _spread(builder: Any, value: Any) -> Any:
    blank = _VECTOR(ir.Undefined)
    first = builder.insert_element(blank, builder.fptrunc(value, ir.FloatType()), _SLOT(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_SLOT, SLOTS)([0] * SLOTS))


def _gather(builder: Any, *values: Any) -> Any:
    four = _VECTOR([0.0] * SLOTS)
    for slot, value in enumerate(values):
        four = builder.insert_element(four, builder.fptrunc(value, ir.FloatType()), _SLOT(slot))
    return four


def _copy_signs(builder: Any, sizes: Any, signs: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR])
    copysign = cgutils.get_or_insert_function(builder.module, kind, "llvm.copysign.v4f32")
    return builder.call(copysign, [sizes, signs])


def _invert(builder: Any, four: Any) -> Any:
    return builder.fdiv(_VECTOR([1.0] * SLOTS), four)


def _chooser(test: str) -> Any:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(test, a, b), a, b)


def _bits(builder: Any, one: Any, other: Any) -> Any:
    flags = builder.fcmp_ordered("<=", one, other)
    return builder.zext(builder.bitcast(flags, ir.IntType(SLOTS)), _WORD)


def _slot(builder: Any, four: Any, slot: Any) -> Any:
    return builder.extract_element(four, slot)


_compile(operator.add, FOUR, (FOUR, FOUR), ir.IRBuilder.fadd)
_compile(operator.sub, FOUR, (FOUR, FOUR), ir.IRBuilder.fsub)
_compile(operator.mul, FOUR, (FOUR, FOUR), ir.IRBuilder.fmul)
_compile(operator.getitem, types.float32, (FOUR, types.int64), _slot)
_compile(fours.four_of, FOUR, (types.float64,), _spread)
_compile(fours.four_from, FOUR, (types.float64,) * 3, _gather)
_compile(fours.inverse_each, FOUR, (FOUR,), _invert)
_compile(fours.signed_like, FOUR, (FOUR, FOUR), _copy_signs)
_compile(fours.lesser_each, FOUR, (FOUR, FOUR), _chooser("<"))
_compile(fours.greater_each, FOUR, (FOUR, FOUR), _chooser(">"))
_compile(fours.which_at_most, types.int64, (FOUR, FOUR), _bits)
_compile(
    fours.lowest_slot,
    types.int64,
    (types.int64,),
    lambda builder, bits: builder.cttz(bits, ir.IntType(1)(1)),
)
