"""`Lanes`: 32 single-precision numbers that a kernel keeps in vector registers and treats as one.

numba vectorises only loops over memory, so a running sum is stored and loaded again at every step. These
few operations let it stay in registers. LLVM splits the lanes into whatever the processor has.

A tile is WIDTH rows turned on their side: a (d, WIDTH) block with one row in each lane. Offsets count
elements from the start of a C-contiguous array.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 32
# Points measured in one sweep of a tile: as many running sums as fit in the processor's registers.
ABREAST = 4 if binding.get_host_cpu_features().get("avx512f") else 2

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(_INT, WIDTH)
_GROUP = 8  # rows turned at once: their addresses must fit in the general registers


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _operation(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *values)` into a function for kernels. An array arrives as its first address."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            for place, kind in enumerate(signature.args[0]):
                if isinstance(kind, types.Array):
                    values[place] = context.make_array(kind)(context, builder, values[place]).data
            return emit(builder, *values) or context.get_dummy_value()

        def declare(_context: Any, *arguments: Any) -> Any:
            return returns(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(declare)

    return define


def _call(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _address(builder: Any, array: Any, offset: Any, kind: Any = _FLOATS) -> Any:
    return builder.bitcast(builder.gep(array, [offset]), kind.as_pointer())


def _element(builder: Any, array: Any, offset: Any, further: Any) -> Any:
    return builder.load(builder.gep(builder.gep(array, [offset]), [further]))


def _spread(builder: Any, number: Any, width: int = WIDTH) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, width)(ir.Undefined), number, _INT(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT, width)(None))


def _on_bits(builder: Any, name: str, a: Any, b: Any) -> Any:
    bits = _call(
        builder, f"llvm.{name}.v{WIDTH}i32", _INTS, builder.bitcast(a, _INTS), builder.bitcast(b, _INTS)
    )
    return builder.bitcast(bits, _FLOATS)


def _mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), ir.IntType(64))


@contextmanager
def _counting(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that LLVM may not unroll: it would run out of registers, and take longer to compile."""
    with cgutils.for_range(builder, count) as loop:
        yield loop.index
        body = builder.block
    rule = builder.module.add_metadata(["llvm.loop.unroll.disable"])
    identity = ir.MDValue(builder.module, [], name=str(len(builder.module.metadata)))
    identity.operands = (identity, rule)
    body.terminator.set_metadata("llvm.loop", identity)


@_operation(Lanes())
def splat(builder: Any, number: Any) -> Any:
    """That float64 in every lane."""
    return _spread(builder, builder.fptrunc(number, ir.FloatType()))


@_operation(Lanes())
def load(builder: Any, array: Any, offset: Any) -> Any:
    """The bits of WIDTH elements of 32 bits."""
    return builder.load(_address(builder, array, offset), align=4)


@_operation(types.none)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, offset), align=4)


@_operation(types.none)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Start fetching that place from memory, without waiting for it."""
    address = _address(builder, array, offset, ir.IntType(8))
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT(0), _INT(3), _INT(1))


@_operation(types.none)
def fill_tile(
    builder: Any, tiles: Any, offset: Any, X: Any, d: Any, rows: Any, first: Any, origin: Any, scale: Any
) -> None:
    """Make the tile at `offset` from (X[rows[first : first + WIDTH]] - origin) * scale."""
    single = ir.VectorType(ir.FloatType(), _GROUP)
    with _counting(builder, d.type(WIDTH // _GROUP)) as group:
        lane = builder.mul(group, d.type(_GROUP))
        members = (_element(builder, rows, builder.add(first, lane), _INT(i)) for i in range(_GROUP))
        starts = [builder.mul(builder.zext(row, d.type), d) for row in members]
        target = builder.gep(tiles, [builder.add(offset, lane)])
        with _counting(builder, d) as j:
            values = ir.VectorType(ir.DoubleType(), _GROUP)(ir.Undefined)
            for i, start in enumerate(starts):
                values = builder.insert_element(values, _element(builder, X, start, j), _INT(i))
            values = builder.fsub(values, _spread(builder, _element(builder, origin, j, _INT(0)), _GROUP))
            values = builder.fptrunc(builder.fmul(values, _spread(builder, scale, _GROUP)), single)
            builder.store(values, _address(builder, target, builder.mul(j, d.type(WIDTH)), single), align=4)


def _add_product(builder: Any, total: Any, a: Any, b: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{WIDTH}f32", _FLOATS, a, b, total)


add_product = _operation(Lanes())(_add_product)


def _sweep(builder: Any, count: int, tiles: Any, offset: Any, points: Any, first: Any, d: Any) -> list[Any]:
    totals = [cgutils.alloca_once_value(builder, _FLOATS(None)) for _ in range(count)]
    tile = builder.gep(tiles, [offset])
    starts = [builder.mul(builder.add(first, d.type(i)), d) for i in range(count)]
    with _counting(builder, d) as j:
        column = builder.load(_address(builder, tile, builder.mul(j, d.type(WIDTH))), align=4)
        for start, total in zip(starts, totals, strict=True):
            gap = builder.fsub(column, _spread(builder, _element(builder, points, start, j)))
            builder.store(_add_product(builder, builder.load(total), gap, gap), total)
    return [builder.load(total) for total in totals]


@_operation(Lanes())
def squared_distances(builder: Any, tiles: Any, offset: Any, points: Any, point: Any, d: Any) -> Any:
    """From each row of the tile at `offset` to points[point]."""
    return _sweep(builder, 1, tiles, offset, points, point, d)[0]


@_operation(types.UniTuple(Lanes(), ABREAST))
def squared_distances_abreast(builder: Any, tiles: Any, offset: Any, points: Any, first: Any, d: Any) -> Any:
    """The same, to each of points[first : first + ABREAST]."""
    return cgutils.pack_array(builder, _sweep(builder, ABREAST, tiles, offset, points, first, d))


@_operation(Lanes())
def root(builder: Any, lanes: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{WIDTH}f32", _FLOATS, lanes)


@_operation(types.float32)
def lane_sum(builder: Any, lanes: Any) -> Any:
    """The total, added in whichever order suits the processor."""
    total = _call(builder, f"llvm.vector.reduce.fadd.v{WIDTH}f32", ir.FloatType(), ir.FloatType()(0), lanes)
    total.fastmath.add("reassoc")
    return total


@_operation(Lanes())
def least(builder: Any, a: Any, b: Any) -> Any:
    """For numbers that are not negative, whose bits sort as they do. NaN counts as the greatest."""
    return _on_bits(builder, "umin", a, b)


@_operation(Lanes())
def greatest(builder: Any, a: Any, b: Any) -> Any:
    return _on_bits(builder, "umax", a, b)


@_operation(Lanes())
def with_bits(builder: Any, lanes: Any, keep: Any, put: Any) -> Any:
    """lanes & keep | put, on the bits."""
    keep, put = (_spread(builder, builder.trunc(bits, _INT)) for bits in (keep, put))
    return builder.bitcast(builder.or_(builder.and_(builder.bitcast(lanes, _INTS), keep), put), _FLOATS)


@_operation(types.int64)
def not_above(builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which a > b fails."""
    return _mask(builder, builder.fcmp_unordered("<=", a, b))


@_operation(types.int64)
def unlike(builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane whose bits differ."""
    return _mask(builder, builder.icmp_unsigned("!=", builder.bitcast(a, _INTS), builder.bitcast(b, _INTS)))


@_operation(types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return builder.cttz(bits, ir.IntType(1)(1))
