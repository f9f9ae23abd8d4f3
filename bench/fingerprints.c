/* Dropping repeats: the filter with fingerprints, a growing Bloom filter and Boost's hash set. */
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

enum {
	LONGEST_URL = 96
};

/* No contender is told how many keys will come. */
static void *unsized(UNUSED size_t n, struct options options)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	xtc_bloom_t *b;

	opts.fp_rate = 1e-6;
	opts.flags = options.flags;
	require(xtc_bloom_create_ex(&opts, &b) == XTC_OK, "a filter");
	return b;
}

static size_t in_batches(void *filter, struct keys keys, int adding)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;
	uint8_t seen[BATCH];
	size_t total = 0, hits;

	column.shape = keys.spans ? XTC_PROB_SPANS : XTC_PROB_FIXED;
	column.data = keys.spans ? (const void *)keys.spans : keys.data;
	column.width = keys.width;
	for (; column.first < keys.n; column.first += BATCH, total += hits) {
		column.n = keys.n - column.first < BATCH ? keys.n - column.first : BATCH;
		int code = adding ? xtc_bloom_test_and_add_column(filter, &column, seen, &hits)
		                  : xtc_bloom_maybe_contains_column(filter, &column, seen, &hits);
		require(code == XTC_OK, "a batch");
	}
	return total;
}

static void test_and_add(void *filter, struct keys keys)
{
	in_batches(filter, keys, 1);
}

static size_t look_up(void *filter, struct keys keys)
{
	return in_batches(filter, keys, 0);
}

static void destroy(void *filter)
{
	xtc_bloom_destroy(filter);
}

static const struct contender fingerprints = {"fingerprints",
                                              unsized,
                                              test_and_add,
                                              look_up,
                                              destroy,
                                              NULL,
                                              {.flags = XTC_BLOOM_FINGERPRINTS},
                                              0};
static const struct contender growing = {"growing blocked, 1e-6",
                                         unsized,
                                         test_and_add,
                                         look_up,
                                         destroy,
                                         NULL,
                                         {.flags = XTC_BLOOM_GROW | XTC_BLOOM_BLOCKED},
                                         0};

static xtc_bloom_t *new_fingerprints(void)
{
	return unsized(0, fingerprints.options);
}

/* Distinct URLs of 41 to 96 bytes, back to back. */
static struct keys make_urls(size_t n, uint64_t seed)
{
	static const char site[] = "https://www.example.org/catalogue/garden/tools/reviews/"
	                           "most-helpful/with-pictures/";
	struct keys ids = make_keys(8, n, seed);
	unsigned char *text = malloc(n * LONGEST_URL), *end = text;
	xtc_prob_key_t *spans = malloc(n * sizeof(*spans));

	require(text && spans, "memory for the keys");
	for (size_t i = 0; i < n; i++) {
		uint64_t id;

		memcpy(&id, ids.data + 8 * i, 8);
		const size_t prefix = 25 + id % (LONGEST_URL - 16 - 24);
		spans[i] = (xtc_prob_key_t){memcpy(end, site, prefix), prefix + 16};
		end += prefix;
		for (int digit = 0; digit < 16; digit++, id >>= 4)
			*end++ = "0123456789abcdef"[id % 16];
	}
	free_keys(ids);
	return (struct keys){text, 0, 0, n, spans};
}

/* Every key is looked up, since a growing filter finds its oldest ones last. */
static void race_on(size_t n, const char *name, struct keys (*make)(size_t, uint64_t))
{
	struct workload keys = {"", make(n, 1), make(n, 2)};
	char title[80];

	snprintf(keys.name, sizeof(keys.name), "%s", name);
	snprintf(title, sizeof(title), "Test-and-add from empty, and lookups, %zu keys", n);
	print_heading(title, "ns");
	RACE(&keys, 1, fingerprints, growing, BOOST(boost_set));
	free_workload(keys);
}

static struct keys make_integers(size_t n, uint64_t seed)
{
	return make_keys(8, n, seed);
}

void bench_fingerprints(void)
{
	race_on(MILLION, "8 bytes", make_integers);
	race_on(MILLION, "URLs", make_urls);
}

void bench_fingerprints_large(void)
{
	race_on(10 * MILLION, "8 bytes", make_integers);
}

void bench_fingerprints_large_urls(void)
{
	race_on(10 * MILLION, "URLs", make_urls);
}

/* These deliver fingerprints in order, which is the worst case of many hash tables. */
void bench_fingerprints_whole(void)
{
	enum {
		ADD,
		MERGE,
		EXPORT,
		IMPORT,
		JOBS
	};
	static const char *const names[JOBS] = {"add", "merge", "export", "import"};
	const struct keys keys = make_integers(3 * MILLION, 1), more = make_integers(keys.n, 2);
	struct times times[JOBS] = {0};
	size_t size = 9 * keys.n;
	void *stored = malloc(size);

	require(stored != NULL, "memory for the export");
	EACH_ROUND {
		xtc_bloom_t *source = new_fingerprints(), *target = new_fingerprints(), *copy;
		xtc_bloom_t *twin = new_fingerprints();

		test_and_add(source, keys);
		test_and_add(target, more);
		test_and_add(twin, more);
		TIME(times[ADD], keys.n, test_and_add(twin, keys));
		TIME(times[MERGE], keys.n,
		     require(xtc_bloom_merge(target, source) == XTC_OK, "merge"));
		TIME(times[EXPORT], keys.n,
		     require(xtc_bloom_export(source, stored, size, &size) == XTC_OK, "export"));
		TIME(times[IMPORT], keys.n,
		     require(xtc_bloom_import(stored, size, &copy) == XTC_OK, "import"));
		destroy(source);
		destroy(target);
		destroy(twin);
		destroy(copy);
	}
	print_heading("Whole filters with fingerprints, 3e6 keys", "ns");
	for (int job = MERGE; job < JOBS; job++)
		print_ratio("8 bytes", names[job], median(&times[job]), "adding them to 3e6 more",
		            median(&times[ADD]));
	free(stored);
	free_keys(keys);
	free_keys(more);
}

static double peak_resident_bytes(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return 1024.0 * usage.ru_maxrss;
}

/* The next batch of the integers from *next on. */
static struct keys count_on(uint64_t *next, uint64_t batch[BATCH])
{
	for (size_t i = 0; i < BATCH; i++)
		batch[i] = (*next)++;
	return (struct keys){(unsigned char *)batch, 8, 8, BATCH, NULL};
}

/* The worst ratio of the peak so far to the keys so far. A new process has a peak of its own. */
static double peak_per_key(const struct contender *c, uint64_t from, uint64_t to)
{
	double worst = 0;
	int report[2];

	fflush(stdout);
	malloc_trim(0);
	require(pipe(report) == 0, "pipe");
	const pid_t child = fork();
	require(child >= 0, "fork");
	if (child == 0) {
		uint64_t keys = 0, batch[BATCH];
		void *set = c->create(0, c->options);

		c->add(set, count_on(&keys, batch)); /* which brings in the code */
		for (const double before = peak_resident_bytes(); keys < to;) {
			c->add(set, count_on(&keys, batch));
			if (keys >= from)
				worst = fmax(worst, (peak_resident_bytes() - before) / keys);
		}
		_exit(write(report[1], &worst, sizeof(worst)) == sizeof(worst) ? 0 : 1);
	}
	close(report[1]);
	require(read(report[0], &worst, sizeof(worst)) == sizeof(worst), "the peak");
	close(report[0]);
	waitpid(child, NULL, 0);
	return worst;
}

void bench_fingerprints_memory(void)
{
	const struct contender *const peers[] = {&growing, BOOST(&boost_set)};
	const double ours = peak_per_key(&fingerprints, MILLION, 20 * MILLION);

	print_heading("Peak resident memory per key, at the worst size from 1e6 to 2e7 keys",
	              "bytes");
	for (size_t i = 0; i < COUNT(peers); i++)
		print_ratio("8 bytes", fingerprints.name, ours, peers[i]->name,
		            peak_per_key(peers[i], MILLION, 20 * MILLION));
}

void bench_fingerprints_1e8(void)
{
	void *filter = new_fingerprints();
	uint64_t keys = 0, lost = 0, batch[BATCH];
	xtc_bloom_info_t info = XTC_BLOOM_INFO_INIT;

	while (keys < 100 * MILLION)
		lost += in_batches(filter, count_on(&keys, batch), 1);
	require(xtc_bloom_info(filter, &info) == XTC_OK, "info");
	printf("\nFingerprints of %" PRIu64 " distinct keys: %" PRIu64
	       " false positives, in %.1f bytes per key\n",
	       keys, lost, (double)info.bytes / keys);
	destroy(filter);
}
