/*
 * Does in C what twin_test.go does in Go. Its input is lines of numbers:
 *   f CAPACITY RATE SEED HASH FLAGS   starts a filter; a capacity of 0 is left unset
 *   s PRECISION 0 SEED HASH FLAGS     starts a sketch
 *   k LENGTH BYTE...                  adds a key
 *   i ID                              adds an integer
 *   e                                 writes the export, and of a sketch also the packed form
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <xtc_prob.h>

static xtc_bloom_t *filter;
static xtc_hll_t *sketch;

static void require(int condition)
{
	if (!condition)
		exit(EXIT_FAILURE);
}

static uint64_t number(void)
{
	uint64_t value;

	require(scanf("%" SCNu64, &value) == 1);
	return value;
}

static void start(int is_filter)
{
	xtc_bloom_opts_t f = XTC_BLOOM_OPTS_INIT;
	xtc_hll_opts_t s = XTC_HLL_OPTS_INIT;
	const uint64_t size = number();
	double rate;

	require(scanf("%lf", &rate) == 1);
	if (size > 0) {
		f.n_expected = size;
		s.precision = (int)size;
	}
	if (rate > 0)
		f.fp_rate = rate;
	f.seed = s.seed = number();
	f.hash = s.hash = (uint32_t)number();
	f.flags = s.flags = (uint32_t)number();
	require(is_filter ? xtc_bloom_create_ex(&f, &filter) == XTC_OK
	                  : xtc_hll_create_ex(&s, &sketch) == XTC_OK);
}

static void add_key(void)
{
	unsigned char key[4096];
	const uint64_t length = number();

	require(length <= sizeof(key));
	for (uint64_t i = 0; i < length; i++)
		key[i] = (unsigned char)number();
	xtc_bloom_add(filter, key, length);
	xtc_hll_add(sketch, key, length);
}

static void finish(void)
{
	static char out[1 << 20];
	size_t exported, packed = 0;

	if (filter != NULL) {
		require(xtc_bloom_export(filter, out, sizeof(out), &exported) == XTC_OK);
	} else {
		require(xtc_hll_export(sketch, out, sizeof(out), &exported) == XTC_OK);
		require(xtc_hll_pack(sketch, out + exported, sizeof(out) - exported, &packed) ==
		        XTC_OK);
	}
	require(fwrite(out, exported + packed, 1, stdout) == 1);
	xtc_bloom_destroy(filter);
	xtc_hll_destroy(sketch);
	filter = NULL;
	sketch = NULL;
}

int main(void)
{
	char step;

	while (scanf(" %c", &step) == 1) {
		if (step == 'k') {
			add_key();
		} else if (step == 'i') {
			const uint64_t id = number();
			xtc_bloom_add_hash(filter, id);
			xtc_hll_add_hash(sketch, id);
		} else if (step == 'e') {
			finish();
		} else {
			start(step == 'f');
		}
	}
	return EXIT_SUCCESS;
}
