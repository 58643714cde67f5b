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

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic
from numba.extending import lower_builtin, models, register_model, type_callable

BYTES = 64
intrinsic: Any = numba_intrinsic
_INT = ir.IntType(32)


class Vector(types.Type):
    def __init__(self, dtype, lanes=None):
        self.dtype = dtype
        self.lanes = lanes or BYTES * 8 // dtype.bitwidth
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


@intrinsic
def largest(_, vector):
    """The largest lane."""

    def lower(context, builder, _, args):
        value = args[0]
        while half := value.type.count // 2:
            halves = (_shuffle(builder, value, list(range(at, at + half))) for at in (0, half))
            value = _pick(builder, ">", *halves)
        return builder.extract_element(value, _INT(0))

    return vector.dtype(vector), lower


@intrinsic
def exp(_, vector):
    """eˣ for x ≤ 0, to the last bit or two. Results too small to matter are exactly 0.

    Write x = k·ln 2 + r with k whole and |r| ≤ ½·ln 2. Then eˣ = 2ᵏ·eʳ, where eʳ is a short
    polynomial and 2ᵏ is k moved into a float's exponent bits.
    """
    bits = vector.dtype.bitwidth
    # The floor keeps later products clear of subnormal numbers, which are very slow.
    mantissa, bias, floor = (52, 1023, -600.0) if bits == 64 else (23, 127, -50.0)
    ln2_head = 0.693145751953125  # few bits, so that k times it is exact
    ln2_tail = 1.42860682030941723212e-6

    def lower(context, builder, _, args):
        (x,) = args
        whole = ir.VectorType(ir.IntType(bits), vector.lanes)

        def constant(value, kind=x.type):
            return kind([value] * vector.lanes)

        def multiply_add(a, b, c):
            name = f"llvm.fmuladd.v{vector.lanes}f{bits}"
            kind = ir.FunctionType(x.type, [x.type] * 3)
            return builder.call(
                cgutils.get_or_insert_function(builder.module, kind, name), [a, b, c]
            )

        rounder = constant(1.5 * 2**mantissa + bias)  # adding it leaves k + bias in the low bits
        shifted = multiply_add(x, constant(1 / math.log(2)), rounder)
        k = builder.fsub(shifted, rounder)
        r = multiply_add(k, constant(-ln2_tail), multiply_add(k, constant(-ln2_head), x))
        terms = [1 / math.factorial(power) for power in range(13 if bits == 64 else 7)]
        series = constant(terms.pop())
        for term in reversed(terms):
            series = multiply_add(series, r, constant(term))
        scale = builder.shl(builder.bitcast(shifted, whole), constant(mantissa, whole))
        result = builder.fmul(series, builder.bitcast(scale, x.type))
        return builder.select(builder.fcmp_ordered("<", x, constant(floor)), constant(0.0), result)

    return vector(vector), lower
