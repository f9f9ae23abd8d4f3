/* Sparse sketches against dense ones, each filled with as many keys as a sparse one keeps. */
#include <math.h>
#include <stdio.h>

#include <xtc_prob.h>

#include "bench.h"

enum {
	WIDTH = 8,
	MOST_PARTS = 20000
};

/* The keys, and the same keys spread over sparse sketches. */
struct input {
	struct keys keys;
	xtc_hll_t *parts[MOST_PARTS];
	size_t n_parts;
};

static xtc_hll_t *new_sketch(int precision, uint32_t flags)
{
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	xtc_hll_t *h = NULL;

	opts.precision = precision;
	opts.flags = flags;
	require(xtc_hll_create_ex(&opts, &h) == XTC_OK, "a sketch");
	return h;
}

static void add_singly(xtc_hll_t *h, const struct input *in)
{
	for (size_t i = 0; i < in->keys.n; i++)
		xtc_hll_add(h, in->keys.data + WIDTH * i, WIDTH);
}

static void add_batch(xtc_hll_t *h, const struct input *in)
{
	xtc_hll_add_fixed(h, in->keys.data, WIDTH, in->keys.n);
}

static void merge_parts(xtc_hll_t *h, const struct input *in)
{
	for (size_t i = 0; i < in->n_parts; i++)
		require(xtc_hll_merge(h, in->parts[i]) == XTC_OK, "a merge");
}

/* The sparse sketch's time includes its growth. The dense one's memory is touched beforehand. */
static void compare(const char *job, int precision, const struct input *in,
                    void (*fill)(xtc_hll_t *, const struct input *))
{
	xtc_hll_t *sketches[] = {new_sketch(precision, XTC_HLL_SPARSE), new_sketch(precision, 0)};
	struct times times[2] = {0};
	const double n = in->keys.n;
	char label[40];

	EACH_ROUND
		for (int i = 0; i < 2; i++) {
			xtc_hll_clear(sketches[i]);
			TIME(times[i], n, fill(sketches[i], in));
		}
	require(fabs(xtc_hll_count(sketches[0]) - n) < 20, "a count from tokens");
	snprintf(label, sizeof(label), "sparse, precision %d", precision);
	print_ratio(job, label, median(&times[0]), "dense", median(&times[1]));
	xtc_hll_destroy(sketches[0]);
	xtc_hll_destroy(sketches[1]);
}

/* Each part has at least four keys, so many parts repeat some. */
static void compare_merges(int precision, struct input *in, size_t n_parts)
{
	const size_t n = in->keys.n, each = n / n_parts > 4 ? n / n_parts : 4;
	char job[40];

	in->n_parts = n_parts;
	for (size_t i = 0; i < n_parts; i++) {
		in->parts[i] = new_sketch(precision, XTC_HLL_SPARSE);
		xtc_hll_add_fixed(in->parts[i], in->keys.data + WIDTH * (i * each % n), WIDTH,
		                  each);
	}
	snprintf(job, sizeof(job), "merge %zu sketches", n_parts);
	compare(job, precision, in, merge_parts);
	for (size_t i = 0; i < n_parts; i++)
		xtc_hll_destroy(in->parts[i]);
}

void bench_sparse(void)
{
	static struct input in;

	print_heading("Sparse sketches, filled to their limit with 8-byte keys", "ns");
	for (int precision = 14; precision <= 18; precision += 4) {
		in.keys = make_keys(WIDTH, (1 << precision) / 4, 1);
		compare("add, single calls", precision, &in, add_singly);
		compare("add, batched", precision, &in, add_batch);
		compare_merges(precision, &in, MOST_PARTS);
		compare_merges(precision, &in, 64);
		compare_merges(precision, &in, 2);
		free_keys(in.keys);
	}
}
