/*
 * The preamble of every file here. cgo has no const, so these names carry it into the generated
 * prototypes, which the C compiler then checks against the public header.
 */
#ifndef XTC_CAPI_H
#define XTC_CAPI_H

#include <xtc_prob.h>

#include "../internal/gate/gate.h"

typedef const void const_void;
typedef const char const_char;
typedef const xtc_bloom_t const_bloom;
typedef const xtc_hll_t const_hll;
typedef const_hll *const const_hll_ptr;
typedef const xtc_bloom_opts_t const_bloom_opts;
typedef const xtc_hll_opts_t const_hll_opts;
typedef const xtc_prob_key_t const_key;

#endif
