/* Filters that are mapped, viewed or growing, against ordinary ones. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

enum {
	WORKERS = 8,
	KEYS_IN_100_MB = 83500000
};

static const struct layout {
	const char *name;
	uint32_t flags;
} layouts[] = {{"classic", 0}, {"blocked", XTC_BLOOM_BLOCKED}};

static char path[4096];

static xtc_bloom_t *filled(size_t capacity, uint32_t flags, struct keys keys)
{
	xtc_bloom_t *b = ours_filter_with(capacity, flags);

	xtc_bloom_add_fixed(b, keys.data, keys.width, keys.n);
	return b;
}

static void save_filter(size_t capacity, struct keys keys)
{
	xtc_bloom_t *b = filled(capacity, 0, keys);

	require(xtc_bloom_save(b, path) == XTC_OK, "save");
	xtc_bloom_destroy(b);
}

enum opener {
	LOAD,
	MAP,
	TRUSTED_MAP,
	OPENERS
};

static xtc_bloom_t *open_filter(enum opener opener)
{
	xtc_bloom_t *b;
	int code = opener == LOAD ? xtc_bloom_load(path, &b)
	                          : xtc_bloom_map(path, opener == MAP ? 0 : XTC_PROB_TRUSTED, &b);

	require(code == XTC_OK, "opening the saved filter");
	return b;
}

static double proportional_mib(pid_t process)
{
	char line[256];
	double kib = NAN;

	snprintf(line, sizeof(line), "/proc/%d/smaps_rollup", (int)process);
	FILE *rollup = fopen(line, "r");
	require(rollup != NULL, "reading smaps_rollup");
	while (fgets(line, sizeof(line), rollup) && sscanf(line, "Pss: %lf", &kib) != 1)
		continue;
	fclose(rollup);
	return kib / 1024;
}

/* Each worker opens the file itself, and its lookups touch every page many times over. */
static double workers_mib(enum opener opener, struct keys keys)
{
	pid_t workers[WORKERS];
	int ready[2], finish[2];
	double total = 0;
	char byte = 0;

	fflush(stdout);
	malloc_trim(0); /* or the workers would inherit the heap that earlier sections freed */
	require(pipe(ready) == 0 && pipe(finish) == 0, "pipe");
	for (int i = 0; i < WORKERS; i++) {
		require((workers[i] = fork()) >= 0, "fork");
		if (workers[i] == 0) {
			close(finish[1]);
			byte = ours_fixed.lookup(open_filter(opener), keys) == keys.n;
			require(write(ready[1], &byte, 1) == 1 && close(ready[1]) == 0,
			        "a worker's report");
			_exit(read(finish[0], &byte, 1) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
		}
	}
	close(ready[1]);
	for (int i = 0; i < WORKERS; i++)
		require(read(ready[0], &byte, 1) == 1 && byte, "a worker's lookups");
	for (int i = 0; i < WORKERS; i++)
		total += proportional_mib(workers[i]);
	close(finish[1]);
	for (int i = 0; i < WORKERS; i++)
		waitpid(workers[i], NULL, 0);
	close(ready[0]);
	close(finish[0]);
	return total;
}

static void race_openers(const char *size)
{
	struct times times[OPENERS] = {0};

	EACH_ROUND
		for (enum opener opener = 0; opener < OPENERS; opener++)
			TIME(times[opener], 1e3, xtc_bloom_destroy(open_filter(opener)));
	print_ratio(size, "map", median(&times[MAP]), "load", median(&times[LOAD]));
	print_ratio(size, "trusted map", median(&times[TRUSTED_MAP]), "load", median(&times[LOAD]));
}

void bench_mapping(void)
{
	static const struct {
		const char *name;
		size_t capacity;
	} sizes[] = {{"1 kB", KEYS_IN_100_MB / 100000},
	             {"1 MB", KEYS_IN_100_MB / 100},
	             {"100 MB", KEYS_IN_100_MB}};
	struct keys keys = make_keys(8, 100000, 1);
	const char *folder = getenv("TMPDIR");

	snprintf(path, sizeof(path), "%s/bench-%d.xtc", folder ? folder : "/tmp", (int)getpid());
	print_heading("Opening and closing a saved filter", "us");
	for (size_t i = 0; i < COUNT(sizes); i++) {
		save_filter(sizes[i].capacity, keys);
		race_openers(sizes[i].name);
	}
	print_heading("Memory (PSS) of eight workers that query one filter", "MiB");
	print_ratio("100 MB", "map", workers_mib(MAP, keys), "load", workers_mib(LOAD, keys));
	unlink(path);
	free_keys(keys);
}

static size_t view_and_look_up(const unsigned char *stored, size_t size, struct keys keys)
{
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;
	size_t hits = 0;

	EACH_KEY(keys, hits +=
	               xtc_bloom_view(stored, size, XTC_PROB_TRUSTED, &storage, &view) == XTC_OK &&
	               xtc_bloom_maybe_contains(view, key, length));
	return hits;
}

static void race_view(const struct layout *layout, size_t capacity, size_t misalignment)
{
	struct keys present = make_keys(8, capacity, 1), absent = make_keys(8, 200000, 2);
	xtc_bloom_t *b = filled(capacity, layout->flags, present);
	size_t size = xtc_bloom_export_size(b), plain_hits = 0, view_hits = 0;
	unsigned char *space = aligned_alloc(64, size / 64 * 64 + 128);
	struct times plain = {0}, viewed = {0};
	char job[32];

	require(space && xtc_bloom_export(b, space + misalignment, size, &size) == XTC_OK,
	        "export");
	EACH_ROUND {
		TIME(plain, absent.n, plain_hits += ours_single.lookup(b, absent));
		TIME(viewed, absent.n,
		     view_hits += view_and_look_up(space + misalignment, size, absent));
	}
	require(view_hits == plain_hits, "a view's answers");
	snprintf(job, sizeof(job), "%.0e keys, at +%zu", (double)capacity, misalignment);
	print_ratio(job, layout->name, median(&viewed), "lookup alone", median(&plain));
	xtc_bloom_destroy(b);
	free(space);
	free_keys(present);
	free_keys(absent);
}

void bench_views(void)
{
	print_heading("A trusted view and one lookup of an absent key", "ns");
	for (size_t i = 0; i < COUNT(layouts); i++)
		for (size_t capacity = 1000; capacity <= 10 * MILLION; capacity *= 100) {
			race_view(&layouts[i], capacity, 0);
			race_view(&layouts[i], capacity, 3);
		}
}

static double bits_per_key(const xtc_bloom_t *b, size_t n)
{
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	require(xtc_bloom_info(b, &info) == XTC_OK, "info");
	return 8.0 * info.bytes / n;
}

/* Lookups are single calls or one batch, as the contender makes them. */
static void race_lookups(const char *job, const struct contender *c, const char *name,
                         xtc_bloom_t *grown, xtc_bloom_t *sized, struct keys keys)
{
	struct times grown_ns = {0}, sized_ns = {0};

	EACH_ROUND {
		TIME(grown_ns, keys.n, c->lookup(grown, keys));
		TIME(sized_ns, keys.n, c->lookup(sized, keys));
	}
	print_ratio(job, name, median(&grown_ns), "sized in advance", median(&sized_ns));
}

/* Takes keys from all over the order of adding, and so from every stage. */
static struct keys sample(struct keys all, size_t n)
{
	struct keys some = make_keys(8, n, 3);

	for (uint64_t *key = (uint64_t *)some.data; n > 0; n--, key++)
		*key = ((const uint64_t *)all.data)[*key % all.n];
	return some;
}

static void race_growth(const struct layout *layout, size_t first_size)
{
	struct keys all = make_keys(8, 100 * first_size, 1);
	struct keys present = sample(all, 200000), absent = make_keys(8, present.n, 2);
	struct times grown_ns = {0}, sized_ns = {0};
	xtc_bloom_t *grown = NULL, *sized = NULL;

	EACH_ROUND {
		xtc_bloom_destroy(grown);
		xtc_bloom_destroy(sized);
		TIME(grown_ns, all.n,
		     grown = filled(first_size, layout->flags | XTC_BLOOM_GROW, all));
		TIME(sized_ns, all.n, sized = filled(all.n, layout->flags, all));
	}
	require(ours_fixed.lookup(grown, present) == present.n, "no false negatives");
	require(ours_fixed.lookup(grown, absent) < RATE * absent.n, "the rate asked for");
	print_ratio("memory, bits per key", layout->name, bits_per_key(grown, all.n),
	            "sized in advance", bits_per_key(sized, all.n));
	print_ratio("add, batch", layout->name, median(&grown_ns), "sized in advance",
	            median(&sized_ns));
	race_lookups("hit, single", &ours_single, layout->name, grown, sized, present);
	race_lookups("miss, single", &ours_single, layout->name, grown, sized, absent);
	race_lookups("hit, batch", &ours_fixed, layout->name, grown, sized, present);
	race_lookups("miss, batch", &ours_fixed, layout->name, grown, sized, absent);
	xtc_bloom_destroy(grown);
	xtc_bloom_destroy(sized);
	free_keys(all);
	free_keys(present);
	free_keys(absent);
}

void bench_growth(void)
{
	print_heading("A filter that has grown from 1e3 keys to 1e5", "ns");
	for (size_t i = 0; i < COUNT(layouts); i++)
		race_growth(&layouts[i], 1000);
	print_heading("A filter that has grown from 3e4 keys to 3e6", "ns");
	for (size_t i = 0; i < COUNT(layouts); i++)
		race_growth(&layouts[i], 30000);
}
