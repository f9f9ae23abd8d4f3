/* The sections of the benchmark. Arguments name the ones to run; with none, all run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static void single(void)
{
	print_heading("Bloom filter, single calls, 1e6 keys", "ns");
	RACE_RANDOM(8, MILLION, 1, &ours_single, &libbloom, BOOST(&boost_single));
	RACE_RANDOM(36, MILLION, 1, &ours_single, &libbloom);
	RACE_RANDOM(1000, MILLION, 1, &ours_single, &libbloom);
	RACE_RANDOM(8, MILLION, 1, &ours_blocked_single, &libbloom, BOOST(&boost_blocked_single));
}

static void batch(void)
{
	print_heading("Bloom filter, batches, 1e6 keys", "ns");
	RACE_RANDOM(8, MILLION, 2, &ours_batch, &ours_spans, &libbloom, BOOST(&boost_bulk));
	RACE_RANDOM(8, MILLION, 1, &ours_blocked_batch, &libbloom,
	            BOOST(&boost_blocked_single, &boost_blocked));
}

static void large(void)
{
	print_heading("Bloom filter, batches, 1e8 keys", "ns");
#ifdef HAVE_BOOST
	RACE_RANDOM(8, 100 * MILLION, 1, &ours_batch, &boost_bulk);
	RACE_RANDOM(8, 100 * MILLION, 1, &ours_blocked_batch, &boost_blocked);
#else
	RACE_RANDOM(8, 100 * MILLION, 2, &ours_batch, &ours_blocked_batch, &libbloom);
#endif
}

static void hll(void)
{
	print_heading("HyperLogLog, 1e6 keys", "ns");
	RACE_RANDOM(8, MILLION, 3, &ours_hll, &ours_hll_batch, &ours_hll_spans, &textbook_hll);
	RACE_RANDOM(4, MILLION, 1, &ours_hll_batch, &textbook_hll);
	RACE_RANDOM(16, MILLION, 1, &ours_hll_batch, &textbook_hll);
	RACE_RANDOM(36, MILLION, 2, &ours_hll, &ours_hll_batch, &textbook_hll);
	RACE_RANDOM(1000, MILLION, 1, &ours_hll, &textbook_hll, &libxxhash);
}

static const struct section {
	const char *name;
	void (*run)(void);
} sections[] = {
    {"text", bench_text_batches},
    {"text-single", bench_text_singles},
    {"single-sketch", bench_single_sketch},
    {"single-classic", bench_single_classic},
    {"single-blocked", bench_single_blocked},
    {"text-variants", bench_text_variants},
    {"command", bench_command},
    {"command-tenfold", bench_command_tenfold},
    {"command-groups", bench_command_groups},
    {"single", single},
    {"batch", batch},
    {"large", large},
    {"hll", hll},
    {"whole", bench_whole_sketches},
    {"intersection", bench_intersections},
    {"stored", bench_stored_sketches},
    {"sparse", bench_sparse},
    {"mapping", bench_mapping},
    {"views", bench_views},
    {"growth", bench_growth},
    {"fingerprints", bench_fingerprints},
    {"fingerprints-large", bench_fingerprints_large},
    {"fingerprints-large-urls", bench_fingerprints_large_urls},
    {"fingerprints-whole", bench_fingerprints_whole},
    {"fingerprints-memory", bench_fingerprints_memory},
    {"fibers", bench_fibers},
    {"threads", bench_threads},
    {"before", bench_before},
    {"before-single", bench_before_single},
    {"before-large", bench_before_large},
    {"fingerprints-1e8", bench_fingerprints_1e8},
};

/* The last sections run only when they are named. */
enum {
	OPTIONAL_SECTIONS = 1
};

static const struct section *section_named(const char *name)
{
	for (size_t i = 0; i < COUNT(sections); i++)
		if (strcmp(name, sections[i].name) == 0)
			return &sections[i];
	fprintf(stderr, "bench: no section is named %s: see docs/performance.md\n", name);
	exit(2);
}

int main(int argc, char **argv)
{
	puts("Speed is the peer's time over ours: above 1, we are faster.");
#ifndef HAVE_BOOST
	puts(
	    "Boost.Bloom is absent, so its rows are left out. BOOST=dir names its include folder.");
#endif
	for (size_t i = 0; argc == 1 && i < COUNT(sections) - OPTIONAL_SECTIONS; i++)
		sections[i].run();
	for (int arg = 1; arg < argc; arg++)
		section_named(argv[arg])->run();
	return 0;
}
