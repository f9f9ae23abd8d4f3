/* The sections of the benchmark. Arguments name the ones to run; with none, all run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define MILLION 1000000
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define RACE(n_ours, width, n_keys, ...)                                                           \
	do {                                                                                       \
		const struct contender *const entrants[] = {__VA_ARGS__};                          \
		race(entrants, COUNT(entrants), n_ours, width, n_keys);                            \
	} while (0)

#ifdef HAVE_BOOST
#define BOOST(...) __VA_ARGS__
#else
#define BOOST(...)
#endif

static void single(void)
{
	print_heading("Bloom filter, single calls, 1e6 keys", "ns");
	RACE(1, 8, MILLION, &ours_single, &libbloom, BOOST(&boost_single));
	RACE(1, 36, MILLION, &ours_single, &libbloom);
	RACE(1, 1000, MILLION, &ours_single, &libbloom);
	RACE(1, 8, MILLION, &ours_blocked_single, &libbloom, BOOST(&boost_blocked_single));
}

static void batch(void)
{
	print_heading("Bloom filter, batches, 1e6 keys", "ns");
	RACE(2, 8, MILLION, &ours_batch, &ours_spans, &libbloom, BOOST(&boost_bulk));
	RACE(1, 8, MILLION, &ours_blocked_batch, &libbloom,
	     BOOST(&boost_blocked_single, &boost_blocked));
}

static void large(void)
{
	print_heading("Bloom filter, batches, 1e8 keys", "ns");
#ifdef HAVE_BOOST
	RACE(1, 8, 100 * MILLION, &ours_batch, &boost_bulk);
	RACE(1, 8, 100 * MILLION, &ours_blocked_batch, &boost_blocked);
#else
	RACE(2, 8, 100 * MILLION, &ours_batch, &ours_blocked_batch, &libbloom);
#endif
}

static void hll(void)
{
	print_heading("HyperLogLog, 1e6 keys", "ns");
	RACE(3, 8, MILLION, &ours_hll, &ours_hll_batch, &ours_hll_spans, &textbook_hll);
	RACE(1, 4, MILLION, &ours_hll_batch, &textbook_hll);
	RACE(1, 16, MILLION, &ours_hll_batch, &textbook_hll);
	RACE(2, 36, MILLION, &ours_hll, &ours_hll_batch, &textbook_hll);
	RACE(1, 1000, MILLION, &ours_hll, &textbook_hll, &libxxhash);
}

static void before(void)
{
	static const size_t widths[] = {8, 36, 1000};

	if (!load_before(getenv("BEFORE")))
		return;
	print_heading("Against the build named by BEFORE", "ns");
	for (size_t i = 0; i < COUNT(widths); i++) {
		RACE(1, widths[i], MILLION, &ours_single, &before_single);
		RACE(1, widths[i], MILLION, &ours_hll, &before_hll);
	}
}

static const struct section {
	const char *name;
	void (*run)(void);
} sections[] = {
    {"single", single},
    {"batch", batch},
    {"large", large},
    {"hll", hll},
    {"whole", bench_whole_sketches},
    {"fibers", bench_fibers},
    {"threads", bench_threads},
    {"scaling", bench_scaling},
    {"before", before},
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
	for (size_t i = 0; argc == 1 && i < COUNT(sections); i++)
		sections[i].run();
	for (int arg = 1; arg < argc; arg++)
		section_named(argv[arg])->run();
	return 0;
}
