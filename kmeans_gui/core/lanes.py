"""`Lanes`: 64 single-precision numbers that a kernel keeps in vector registers and treats as one.

numba vectorises loops over memory only, so a running sum is stored and loaded again at every step. These
few operations let it stay in registers. LLVM splits the 64 lanes into whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 64

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES = Lanes()


def _operation(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *values)` into a function for kernels. An array arrives as its first address."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True
                )
            ]
            return emit(builder, *values) or context.get_dummy_value()

        def declare(_context: Any, *arguments: Any) -> Any:
            return returns(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(declare)

    return define


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _address(builder: Any, array: Any, offset: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), kind.as_pointer())


@_operation(_LANES)
def splat(builder: Any, number: Any) -> Any:
    """splat(float32): that number in every lane."""
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, WIDTH)(None))


@_operation(_LANES)
def load(builder: Any, array: Any, offset: Any) -> Any:
    """load(array, offset): the numbers from that flat offset on."""
    return builder.load(_address(builder, array, offset, _VECTOR), align=4)


@_operation(types.none)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    """store(array, offset, lanes): the reverse of load."""
    builder.store(lanes, _address(builder, array, offset, _VECTOR), align=4)


@_operation(_LANES)
def add_squared_gap(builder: Any, total: Any, a: Any, b: Any) -> Any:
    """add_squared_gap(total, a, b): total + (a - b)²."""
    gap = builder.fsub(a, b)
    return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", _VECTOR, gap, gap, total)


@_operation(_LANES)
def add_product(builder: Any, total: Any, a: Any, b: Any) -> Any:
    """add_product(total, a, b): total + a * b."""
    return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", _VECTOR, a, b, total)


@_operation(_LANES)
def where_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """where_less(a, b, then, otherwise): `then` in the lanes where a < b."""
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@_operation(_LANES)
def root(builder: Any, lanes: Any) -> Any:
    """root(lanes): the square roots."""
    return _call(builder, f"llvm.sqrt.v{WIDTH}f32", _VECTOR, lanes)


@_operation(types.none)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """prefetch(array, offset): start fetching that place from memory, without waiting for it."""
    address = _address(builder, array, offset, ir.IntType(8))
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@_operation(types.float32)
def lane_sum(builder: Any, lanes: Any) -> Any:
    """lane_sum(lanes): their total, added in whichever order suits the processor."""
    total = _call(builder, f"llvm.vector.reduce.fadd.v{WIDTH}f32", ir.FloatType(), ir.FloatType()(0), lanes)
    total.fastmath.add("reassoc")
    return total
