"""A vector of 64 bytes of floats (8 float64 or 16 float32) for use in compiled functions.

LLVM vectorises neither an argmax nor `exp`, and keeps no block of sums in registers, so the hot
loops say what they mean with this type. It is LLVM's portable vector, which becomes AVX, NEON or
scalar code as the machine allows. Arithmetic and comparisons work lane by lane, and a scalar
operand stands for that value in every lane.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators
import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

from svm.arrays import VECTOR_BYTES

intrinsic: Any = numba_intrinsic
_INT = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, dtype, lanes=None):
        self.dtype = dtype
        self.lanes = lanes or VECTOR_BYTES * 8 // dtype.bitwidth
        super().__init__(f"Vector({dtype} x {self.lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager, vector):
        lane = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(lane, vector.lanes))


def _shuffle(builder, value, order):
    return builder.shuffle_vector(value, value, ir.VectorType(_INT, len(order))(order))


def _vectors(context, builder, values, kinds, vector):
    """The values as vectors: a scalar is converted and repeated in every lane."""
    for value, kind in zip(values, kinds, strict=True):
        if not isinstance(kind, Vector):
            scalar = context.cast(builder, value, kind, vector.dtype)
            value = builder.insert_element(context.get_value_type(vector)(None), scalar, _INT(0))
            value = _shuffle(builder, value, [0] * vector.lanes)
        yield value


def _address(context, builder, kind, array, offset):
    data = context.make_array(kind)(context, builder, array).data
    vector = context.get_value_type(Vector(kind.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _define(function, emit, compares=False):
    """Give a Python operator its lane-by-lane meaning."""

    @type_callable(function)
    def result_type(_):
        def typer(a, b):
            vector = a if isinstance(a, Vector) else b
            if not isinstance(vector, Vector):
                return None
            return Vector(types.boolean, vector.lanes) if compares else vector

        return typer

    def lower(context, builder, signature, args):
        vector = next(kind for kind in signature.args if isinstance(kind, Vector))
        return emit(builder, *_vectors(context, builder, args, signature.args, vector))

    for operands in (Vector, Vector), (Vector, types.Number), (types.Number, Vector):
        lower_builtin(function, *operands)(lower)


def _arithmetic(instruction):
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"])


_ADD, _MULTIPLY = _arithmetic("fadd"), _arithmetic("fmul")
for _name in "add", "sub", "mul":
    _define(getattr(operator, _name), _arithmetic(f"f{_name}"))
    _define(getattr(operator, f"i{_name}"), _arithmetic(f"f{_name}"))
_define(operator.truediv, _arithmetic("fdiv"))
_define(operator.gt, lambda builder, a, b: builder.fcmp_ordered(">", a, b), compares=True)


def _pick(builder, comparison, a, b):
    return builder.select(builder.fcmp_ordered(comparison, a, b), a, b)


def _lanewise(emit):
    """An intrinsic of two operands, the first a vector."""

    def typer(_, a, b):
        def lower(context, builder, signature, args):
            return emit(builder, *_vectors(context, builder, args, signature.args, a))

        return a(a, b), lower

    return intrinsic(typer)


maximum = _lanewise(lambda builder, a, b: _pick(builder, ">", a, b))
minimum = _lanewise(lambda builder, a, b: _pick(builder, "<", a, b))


@intrinsic
def square(_, vector):
    return vector(vector), lambda context, builder, _, args: _MULTIPLY(builder, *args, *args)


@intrinsic
def lanes(_, array):
    """How many of the array's elements make one vector."""
    count = Vector(array.dtype).lanes
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def load(_, array, offset):
    """The vector that starts `offset` elements into a C-contiguous array. Bounds are unchecked."""

    def lower(context, builder, _, args):
        return builder.load(_address(context, builder, array, *args), align=1)

    return Vector(array.dtype)(array, types.intp), lower


@intrinsic
def store(_, array, offset, value):
    """The reverse of `load`."""

    def lower(context, builder, _, args):
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, Vector(array.dtype)), lower


@intrinsic
def prefetch(_, array, offset):
    """Ask for an element's cache line ahead of a store. An offset past the end is harmless."""

    def lower(context, builder, _, args):
        address = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, _INT(1), _INT(2), _INT(1)])

    return types.void(array, types.intp), lower


@intrinsic
def full(_, array, value):
    """A vector of the array's element type with `value` in every lane."""
    vector = Vector(array.dtype)

    def lower(context, builder, _, args):
        return next(_vectors(context, builder, args[1:], [value], vector))

    return vector(array, value), lower


@intrinsic
def lane_numbers(_, array):
    """The vector 0, 1, 2, ... of the array's element type."""
    vector = Vector(array.dtype)
    numbers = [float(lane) for lane in range(vector.lanes)]
    return vector(array), lambda context, *_: context.get_value_type(vector)(numbers)


@intrinsic
def where(_, condition, a, b):
    """`a` in the lanes where the condition holds, and `b`, which may be a scalar, elsewhere."""

    def lower(context, builder, _, args):
        return builder.select(args[0], *_vectors(context, builder, args[1:], [a, b], a))

    return a(condition, a, b), lower


def _reduction(combine):
    """An intrinsic that folds a vector in half until one lane is left."""

    def typer(_, vector):
        def lower(context, builder, _, args):
            value = args[0]
            while half := value.type.count // 2:
                halves = (_shuffle(builder, value, list(range(at, at + half))) for at in (0, half))
                value = combine(builder, *halves)
            return builder.extract_element(value, _INT(0))

        return vector.dtype(vector), lower

    return intrinsic(typer)


largest = _reduction(lambda builder, a, b: _pick(builder, ">", a, b))
total = _reduction(_ADD)


@intrinsic
def exp2(_, vector):
    """2ˣ for x ≤ 0, to within a few units in the last place.

    Write x = k + r with k whole and |r| ≤ ½. Then 2ʳ is a short polynomial, and k is added to
    its exponent bits. Results stop at a tiny floor, because subnormal numbers are very slow.
    """
    bits = vector.dtype.bitwidth
    mantissa, floor, degree = (52, -500.0, 10) if bits == 64 else (23, -60.0, 5)
    terms = _exp2_polynomial(degree)

    def lower(context, builder, _, args):
        whole = ir.VectorType(ir.IntType(bits), vector.lanes)

        def constant(value, kind=args[0].type):
            return kind([value] * vector.lanes)

        def horner(coefficients, at):
            total = constant(coefficients[-1])
            for term in reversed(coefficients[:-1]):
                total = _ADD(builder, _MULTIPLY(builder, total, at), constant(term))
            return total

        x = _pick(builder, ">", constant(floor), args[0])
        rounder = constant(1.5 * 2**mantissa)  # adding it leaves k in the lowest bits
        shifted = builder.fadd(x, rounder)
        r = builder.fsub(x, builder.fsub(shifted, rounder))
        square = builder.fmul(r, r)  # even and odd powers make two chains that run side by side
        odd = _MULTIPLY(builder, horner(terms[1::2], square), r)
        power = builder.bitcast(_ADD(builder, odd, horner(terms[::2], square)), whole)
        k = builder.shl(builder.bitcast(shifted, whole), constant(mantissa, whole))
        return builder.bitcast(builder.add(power, k), x.type)

    return vector(vector), lower


def _exp2_polynomial(degree):
    """Coefficients for 2ʳ on [−½, ½]: the Taylor series, shortened by Chebyshev economisation."""
    terms = [math.log(2) ** power / math.factorial(power) for power in range(degree + 6)]
    while len(terms) > degree + 1:
        # Subtract r·T(2r), scaled to cancel the top term. The value at 0 stays exactly 1.
        chebyshev = np.polynomial.chebyshev.cheb2poly([0] * (len(terms) - 2) + [1])
        chebyshev = chebyshev * 2.0 ** np.arange(len(chebyshev))
        terms = [1.0, *(terms[1:] - terms[-1] / chebyshev[-1] * chebyshev)[:-1].tolist()]
    return terms
