/*
 * The preamble of every file here. cgo has no const, so these names carry it into the generated
 * prototypes, which the C compiler then checks against the public header.
 */
#ifndef XTC_CAPI_H
#define XTC_CAPI_H

#include "../include/xtc_prob.h"
#include "../internal/gate/gate.h"

typedef const void const_void;
typedef const char const_char;
typedef const xtc_bloom_t const_bloom;
typedef const xtc_hll_t const_hll;
typedef const_hll *const const_hll_ptr;
typedef const xtc_bloom_opts_t const_bloom_opts;
typedef const xtc_hll_opts_t const_hll_opts;
typedef const xtc_prob_key_t const_key;
typedef const xtc_prob_column_t const_column;

/* What xtc_prob_diagnose finds in stored bytes. */
enum xtc_fault {
	XTC_FAULT_NONE,
	XTC_FAULT_FOREIGN,
	XTC_FAULT_CUT_SHORT,
	XTC_FAULT_TRAILING,
	XTC_FAULT_DAMAGED,
	XTC_FAULT_NEWER
};

/* Bounds the array of workers on the caller's stack. */
#define XTC_PROB_MAX_THREADS 32

/* Calls xtc_prob_merge_stripe for each stripe, all but the first on threads of their own. */
void *xtc_prob_run_stripes(void *merger, size_t stripes, size_t unused);

#endif
