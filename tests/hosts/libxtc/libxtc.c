/* Stands in for libxtc.so.2. Its sketches refuse to work, so a program can tell whose it has. */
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

const char *xtc_strerror(int code)
{
	return code == XTC_OK ? "libxtc says ok" : "libxtc refuses";
}

void xtc_loop_start(xtc_loop_t *loop)
{
	loop->running = 1;
}
