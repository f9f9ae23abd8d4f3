"""Passes the buffers of pyarrow's arrays to the column calls, and compares with single calls."""

import ctypes
import importlib
import random
import sys
from collections.abc import Callable, Iterator
from ctypes import byref, c_double, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

# Imported by name, so that the type checker needs neither pyarrow nor stubs for it.
pa: Any = importlib.import_module("pyarrow")

FIXED, OFFSETS32, OFFSETS64, IDS = 1, 2, 3, 4
ROWS = 3000
SLICES = [(0, ROWS), (1, 7), (5, 1500), (64, 129), (1003, ROWS - 1003), (77, 0)]

Value = str | bytes | int | None

lib = ctypes.CDLL(sys.argv[1])
lib.xtc_hll_count.restype = c_uint64


class Column(ctypes.Structure):
    _fields_ = [
        ("size", c_size_t), ("first", c_size_t), ("n", c_size_t),
        ("data", c_void_p), ("offsets", c_void_p), ("valid", c_void_p),
        ("width", c_size_t), ("shape", c_uint32), ("reserved", c_uint32),
    ]


def column_of(array: Any, shape: int) -> Column:
    """Describes the array's own buffers. Nothing is copied."""
    valid, *offsets, data = [buffer.address if buffer else None for buffer in array.buffers()]
    return Column(
        size=ctypes.sizeof(Column), first=array.offset, n=len(array), shape=shape, valid=valid,
        data=data, offsets=offsets[0] if offsets else None,
        width=array.type.byte_width if shape == FIXED else 0,
    )


def call_singly(function: str, handle: c_void_p, value: Value, shape: int) -> int:
    if value is None:
        return 0
    if isinstance(value, int):
        if shape == IDS:
            return int(getattr(lib, function + "_hash")(handle, c_uint64(value)))
        value = bytes(c_uint64(value))
    key = value.encode() if isinstance(value, str) else value
    return int(getattr(lib, function)(handle, key, c_size_t(len(key))))


def export(kind: str, handle: c_void_p) -> bytes:
    buffer, size = ctypes.create_string_buffer(1 << 16), c_size_t()
    assert getattr(lib, f"xtc_{kind}_export")(handle, buffer, c_size_t(1 << 16), byref(size)) == 0
    return buffer.raw[:size.value]


def ask(function: Callable[..., int], handle: c_void_p, column: Column) -> list[int]:
    results, hits = (ctypes.c_uint8 * column.n)(), c_size_t()
    assert function(handle, byref(column), results, byref(hits)) == 0
    assert hits.value == sum(results)
    return list(results)


def check_filter(array: Any, whole: Any, shape: int) -> None:
    added, tested, singly = filters = c_void_p(), c_void_p(), c_void_p()
    for handle in filters:
        assert lib.xtc_bloom_create(c_size_t(ROWS), c_double(0.01), byref(handle)) == 0
    repeats = []
    for value in array.to_pylist():
        repeats.append(call_singly("xtc_bloom_maybe_contains", singly, value, shape))
        call_singly("xtc_bloom_add", singly, value, shape)

    assert lib.xtc_bloom_add_column(added, byref(column_of(array, shape))) == 0
    assert ask(lib.xtc_bloom_test_and_add_column, tested, column_of(array, shape)) == repeats
    assert export("bloom", added) == export("bloom", tested) == export("bloom", singly)
    assert ask(lib.xtc_bloom_maybe_contains_column, added, column_of(whole, shape)) == [
        call_singly("xtc_bloom_maybe_contains", singly, value, shape) for value in whole.to_pylist()
    ]
    for handle in filters:
        lib.xtc_bloom_destroy(handle)


def check_sketch(array: Any, shape: int) -> None:
    added, singly = sketches = c_void_p(), c_void_p()
    for handle in sketches:
        assert lib.xtc_hll_create(14, byref(handle)) == 0
    for value in array.to_pylist():
        call_singly("xtc_hll_add", singly, value, shape)

    assert lib.xtc_hll_add_column(added, byref(column_of(array, shape))) == 0
    assert export("hll", added) == export("hll", singly)
    distinct = len(set(array.to_pylist()) - {None})
    # Exact up to 100 keys, and then within four standard errors.
    assert abs(lib.xtc_hll_count(added) - distinct) <= (0.024 * distinct if distinct > 100 else 0)
    for handle in sketches:
        lib.xtc_hll_destroy(handle)


def arrays(dice: random.Random) -> Iterator[tuple[Any, int]]:
    """Yields arrays of each type with repeats, and with no nulls, some and all."""
    def text() -> str:
        return "".join(dice.choices("abcé語 \0", k=dice.choice([0, 3, 9, 20, 70, 200])))

    types: list[tuple[Any, int, Callable[[], Value]]] = [
        (pa.string(), OFFSETS32, text),
        (pa.string(), OFFSETS32, lambda: ""),
        (pa.large_string(), OFFSETS64, text),
        (pa.binary(), OFFSETS32, lambda: dice.randbytes(dice.randrange(300))),
        (pa.large_binary(), OFFSETS64, lambda: dice.randbytes(dice.randrange(40))),
        (pa.binary(16), FIXED, lambda: dice.randbytes(16)),
        (pa.binary(3), FIXED, lambda: dice.randbytes(3)),
        (pa.int64(), FIXED, lambda: dice.randrange(-2**63, 2**63)),
        (pa.int64(), IDS, lambda: dice.randrange(-5000, 5000)),
        (pa.uint64(), IDS, lambda: dice.randrange(2**64)),
    ]
    for arrow_type, shape, draw in types:
        values = dice.choices([draw() for _ in range(ROWS)], k=ROWS)
        for share_of_nulls in 0, 0.3, 1:
            rows = [None if dice.random() < share_of_nulls else value for value in values]
            yield pa.array(rows, arrow_type), shape


def main() -> None:
    for whole, shape in arrays(random.Random(1)):
        print(whole.type, "as shape", shape, "with", whole.null_count, "nulls", flush=True)
        for first, n in SLICES:
            part = whole.slice(first, n)
            assert part.offset == first or n == 0
            check_filter(part, whole, shape)
            check_sketch(part, shape)


if __name__ == "__main__":
    main()
