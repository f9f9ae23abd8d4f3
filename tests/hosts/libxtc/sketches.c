/* Stands in for libxtc's sketches. They refuse to work, so a program can tell whose it has. */
#include "xtc.h"

#define REFUSES(name)                                                                              \
	int name(void)                                                                             \
	{                                                                                          \
		return XTC_E_NOSYS;                                                                \
	}

REFUSES(xtc_bloom_init)
REFUSES(xtc_bloom_create)
REFUSES(xtc_bloom_add)
REFUSES(xtc_bloom_maybe_contains)
REFUSES(xtc_bloom_fini)
REFUSES(xtc_bloom_destroy)
REFUSES(xtc_hll_init)
REFUSES(xtc_hll_create)
REFUSES(xtc_hll_add)
REFUSES(xtc_hll_count)
REFUSES(xtc_hll_merge)
REFUSES(xtc_hll_fini)
REFUSES(xtc_hll_destroy)
