"""Loads the library with ctypes, then sketches in forked workers and merges their exports."""

import ctypes
import multiprocessing
import sys
from ctypes import byref, c_size_t, c_void_p

KEYS = 20000
WORKERS = 4

lib = ctypes.CDLL(sys.argv[1])
lib.xtc_hll_count.restype = ctypes.c_uint64
lib.xtc_hll_export_size.restype = c_size_t


def sketch_of(numbers: range) -> c_void_p:
    sketch = c_void_p()
    assert lib.xtc_hll_create(14, byref(sketch)) == 0
    for number in numbers:
        key = b"key %d" % number
        lib.xtc_hll_add(sketch, key, c_size_t(len(key)))
    return sketch


def export(sketch: c_void_p) -> bytes:
    size = c_size_t(lib.xtc_hll_export_size(sketch))
    buffer = ctypes.create_string_buffer(size.value)
    assert lib.xtc_hll_export(sketch, buffer, size, byref(size)) == 0
    return buffer.raw[:size.value]


def export_shard(shard: int) -> bytes:
    return export(sketch_of(range(shard, KEYS, WORKERS)))


def main() -> None:
    whole = sketch_of(range(KEYS))
    # Four standard errors.
    assert abs(lib.xtc_hll_count(whole) / KEYS - 1) < 0.024

    merged = sketch_of(range(0))
    with multiprocessing.get_context("fork").Pool(WORKERS) as pool:
        for exported in pool.map_async(export_shard, range(WORKERS)).get(timeout=60):
            shard = c_void_p()
            assert lib.xtc_hll_import(exported, c_size_t(len(exported)), byref(shard)) == 0
            assert lib.xtc_hll_merge(merged, shard) == 0
    assert export(merged) == export(whole)


if __name__ == "__main__":
    main()
