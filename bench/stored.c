/* Stored sketches: their sizes, and the time to write and merge them. */
#include <stdio.h>
#include <stdlib.h>

#include <xtc_prob.h>

#include "bench.h"

enum {
	/* Enough different sketches that the CPU cannot learn their branches. */
	SKETCHES = 64,
	SPACE = 2 << PRECISION
};

typedef int writer(const xtc_hll_t *h, void *buf, size_t cap, size_t *written);

struct stored {
	xtc_hll_t *sketch;
	unsigned char *bytes;
	size_t len;
};

typedef void job(xtc_hll_t *total, struct stored *stored);

static void add_ids(xtc_hll_t *h, uint64_t first, uint64_t end)
{
	for (uint64_t id = first; id < end; id++)
		xtc_hll_add_hash(h, id);
}

static xtc_hll_t *filled(uint32_t flags, uint64_t first, size_t n)
{
	xtc_hll_t *h = ours_sketch_with(flags);

	add_ids(h, first, first + n);
	return h;
}

static size_t size_by(writer *write, const xtc_hll_t *h)
{
	static unsigned char space[SPACE];
	size_t len;

	require(write(h, space, sizeof(space), &len) == XTC_OK, "store");
	return len;
}

static void print_size(uint32_t flags, size_t n)
{
	size_t exported = 0, packed = 0, largest = 0;

	for (uint64_t i = 0; i < SKETCHES; i++) {
		xtc_hll_t *h = filled(flags, i * n, n);
		const size_t len = size_by(xtc_hll_pack, h);

		exported += size_by(xtc_hll_export, h);
		packed += len;
		largest = len > largest ? len : largest;
		xtc_hll_destroy(h);
	}
	printf("%-8s %12zu %9.0f %9.0f %9zu\n", flags ? "sparse" : "dense", n,
	       (double)exported / SKETCHES, (double)packed / SKETCHES, largest);
}

/* Follows one sketch from 10,000 to 100 million keys, in steps of 1%. */
static void print_largest_size(void)
{
	xtc_hll_t *h = filled(0, 0, 10000);
	size_t largest = 0;

	for (uint64_t n = 10000; n < 100000000; n += n / 100) {
		const size_t len = size_by(xtc_hll_pack, h);

		largest = len > largest ? len : largest;
		add_ids(h, n, n + n / 100);
	}
	printf("%-8s %12s %9zu %9s %9zu\n", "dense", "up to 1e8", xtc_hll_export_size(h), "",
	       largest);
	xtc_hll_destroy(h);
}

static void merge(xtc_hll_t *total, struct stored *stored)
{
	require(xtc_hll_merge(total, stored->sketch) == XTC_OK, "merge");
}

static void merge_bytes(xtc_hll_t *total, struct stored *stored)
{
	require(xtc_hll_merge_bytes(total, stored->bytes, stored->len) == XTC_OK, "merge_bytes");
}

static void import(UNUSED xtc_hll_t *total, struct stored *stored)
{
	xtc_hll_t *h;

	require(xtc_hll_import(stored->bytes, stored->len, &h) == XTC_OK, "import");
	xtc_hll_destroy(h);
}

static void import_and_merge(xtc_hll_t *total, struct stored *stored)
{
	xtc_hll_t *h;

	require(xtc_hll_import(stored->bytes, stored->len, &h) == XTC_OK, "import");
	require(xtc_hll_merge(total, h) == XTC_OK, "merge");
	xtc_hll_destroy(h);
}

static void pack(UNUSED xtc_hll_t *total, struct stored *stored)
{
	size_by(xtc_hll_pack, stored->sketch);
}

/* The mean time of a job, in microseconds. */
static double time_job(job *run, xtc_hll_t *total, struct stored *stored, size_t n)
{
	const double start = now_ns();

	for (size_t i = 0; i < SKETCHES; i++)
		run(total, &stored[i % n]);
	return (now_ns() - start) / SKETCHES / 1e3;
}

/*
 * Against a plain merge there is one source, which stays in the cache: that is the merge's best
 * case. The other comparisons take many.
 */
static void compare(const char *name, job *ours, job *peer, writer *write, uint32_t flags, size_t n)
{
	const size_t sources = peer == merge ? 1 : SKETCHES;
	xtc_hll_t *total = filled(0, UINT64_C(1) << 40, 1000000);
	struct stored stored[SKETCHES];
	struct times our_times = {0}, peer_times = {0};
	char label[40];

	for (size_t i = 0; i < sources; i++) {
		struct stored *s = &stored[i];

		s->sketch = filled(flags, i * n, n);
		s->len = size_by(write, s->sketch);
		s->bytes = malloc(s->len);
		require(s->bytes && write(s->sketch, s->bytes, s->len, &s->len) == XTC_OK, "store");
	}
	EACH_ROUND {
		record(&our_times, time_job(ours, total, stored, sources));
		record(&peer_times, time_job(peer, total, stored, sources));
	}
	const double our_time = median(&our_times), peer_time = median(&peer_times);

	snprintf(label, sizeof(label), "%s, %s, %zu keys",
	         write == xtc_hll_pack ? "packed" : "export", flags ? "sparse" : "dense", n);
	printf("%-29s %-12s %8.3f  %-23s %8.3f %7.2f\n", label, name, our_time,
	       peer == merge ? "merge" : "import, merge, destroy", peer_time, our_time / peer_time);
	for (size_t i = 0; i < sources; i++) {
		xtc_hll_destroy(stored[i].sketch);
		free(stored[i].bytes);
	}
	xtc_hll_destroy(total);
}

void bench_stored_sketches(void)
{
	static const size_t counts[] = {0, 3, 100, 1000, 10000, 100000};
	static writer *const writers[] = {xtc_hll_export, xtc_hll_pack};

	printf("\nStored sketches, in bytes: the mean of %d, and the largest\n", SKETCHES);
	printf("%-8s %12s %9s %9s %9s\n", "", "keys", "export", "packed", "largest");
	print_size(XTC_HLL_SPARSE, 1000);
	for (size_t i = 0; i < COUNT(counts); i++)
		print_size(0, counts[i]);
	print_largest_size();

	puts("\nStored sketches, into a full one. The ratio is the first time over the second");
	printf("%-29s %-12s %8s  %-23s %8s %7s\n", "", "call", "us", "against", "us", "ratio");
	compare("pack", pack, merge, xtc_hll_pack, 0, 1000000);
	for (size_t i = 0; i < 2; i++) {
		compare("merge_bytes", merge_bytes, merge, writers[i], 0, 1000000);
		compare("import", import, merge, writers[i], 0, 1000000);
		for (size_t j = 1; j <= 3; j++)
			compare("merge_bytes", merge_bytes, import_and_merge, writers[i], 0,
			        counts[j]);
		compare("merge_bytes", merge_bytes, import_and_merge, writers[i], XTC_HLL_SPARSE,
		        1000);
	}
}
