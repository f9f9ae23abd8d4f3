"""Counts three keys through cffi, which reads declarations.h, in the mode "dlopen" or "compile"."""

import importlib
import sys
from pathlib import Path

ffi = importlib.import_module("cffi").FFI()
ffi.cdef(Path("declarations.h").read_text())
if sys.argv[1] == "dlopen":
    lib = ffi.dlopen("libxtc_prob.so.1")
else:
    ffi.set_source("compiled", "#include <xtc_prob.h>", libraries=["xtc_prob"])
    ffi.compile()
    compiled = importlib.import_module("compiled")
    ffi, lib = compiled.ffi, compiled.lib

out = ffi.new("xtc_hll_t **")
assert lib.xtc_hll_create(10, out) == 0
for key in b"a", b"b", b"a", b"c":
    lib.xtc_hll_add(out[0], key, len(key))
print(lib.xtc_hll_count(out[0]))
