%module sketch
%{
#include <xtc_prob.h>
%}
%include <cpointer.i>
%include <stdint.i>
%apply (const char *STRING, size_t LENGTH) { (const void *key, size_t len) };
%include <xtc_prob.h>
%pointer_functions(xtc_hll_t *, handle);
