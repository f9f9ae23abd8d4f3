/* The sections of the benchmark. Arguments name the ones to run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

static const struct section {
	const char *name;
	void (*run)(void);
} sections[] = {
    {"single-sketch", bench_single_sketch},
    {"single-classic", bench_single_classic},
    {"single-blocked", bench_single_blocked},
    {"test-and-add", bench_test_and_add},
    {"batch-sketch", bench_batch_sketch},
    {"batch-classic", bench_batch_classic},
    {"batch-blocked", bench_batch_blocked},
    {"batch-test-and-add", bench_batch_test_and_add},
    {"batch-widths", bench_batch_widths},
    {"batch-scattered", bench_batch_scattered},
    {"batch-options", bench_batch_options},
    {"options", bench_options},
    {"libbloom", bench_libbloom},
    {"command", bench_command},
    {"command-tenfold", bench_command_tenfold},
    {"command-groups", bench_command_groups},
    {"command-log", bench_command_log},
    {"command-json", bench_command_json},
    {"command-jq", bench_command_jq},
    {"command-regroup", bench_command_regroup},
    {"whole", bench_whole_sketches},
    {"intersection", bench_intersections},
    {"stored", bench_stored_sketches},
    {"sparse", bench_sparse},
    {"mapping", bench_mapping},
    {"views", bench_views},
    {"growth", bench_growth},
    {"fingerprints", bench_fingerprints},
    {"fingerprints-large", bench_fingerprints_large},
    {"fingerprints-whole", bench_fingerprints_whole},
    {"fingerprints-memory", bench_fingerprints_memory},
    {"fibers", bench_fibers},
    {"threads", bench_threads},
    {"before", bench_before},
    {"before-single", bench_before_single},
    {"before-small", bench_before_small},
    {"before-fill", bench_before_fill},
    {"before-whole", bench_before_whole},
    {"before-command", bench_before_command},
    {"batch-large", bench_batch_large},
    {"fingerprints-large-urls", bench_fingerprints_large_urls},
    {"fingerprints-1e8", bench_fingerprints_1e8},
};

/* The last sections run only when they are named. */
enum {
	OPTIONAL_SECTIONS = 3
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
	puts("Speed is the peer's median time over ours: above 1, we are faster.");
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
