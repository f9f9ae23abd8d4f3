"""Counts three keys through the module that SWIG makes from sketch.i."""

import importlib

lib = importlib.import_module("sketch")
out = lib.new_handle()
assert lib.xtc_hll_create(10, out) == 0
for key in "a", "b", "a", "c":
    lib.xtc_hll_add(lib.handle_value(out), key)
print(lib.xtc_hll_count(lib.handle_value(out)))
