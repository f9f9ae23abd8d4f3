/* What the parts of the benchmark share. docs/performance.md gives the method. */
#ifndef BENCH_H
#define BENCH_H

#include <stddef.h>
#include <stdint.h>

#include <xtc_prob.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RATE 0.01
#define PRECISION 14
#define SEED 0x5bd1e9955bd1e995
#define TEXT_KEYS 340000 /* in each file of keys.sh */
#define BATCH 1000       /* keys in each of our batch calls */

/* n keys of `width` bytes, `stride` bytes apart; or those that spans lists; or both at once. */
struct keys {
	const unsigned char *data;
	size_t width, stride, n;
	const xtc_prob_key_t *spans;
};

/* Runs the statement with `key` and `length` set to each key's in turn. */
#define EACH_KEY(keys, statement)                                                                  \
	do {                                                                                       \
		const unsigned char *key = (keys).data;                                            \
		size_t length = (keys).width, left = (keys).n;                                     \
		for (const xtc_prob_key_t *span = (keys).spans; span && left > 0;                  \
		     span++, left--) {                                                             \
			key = (const unsigned char *)span->data, length = span->len;               \
			statement;                                                                 \
		}                                                                                  \
		for (; left > 0; key += (keys).stride, left--)                                     \
			statement;                                                                 \
	} while (0)

/* These define a contender's loops around a call on `handle`. */
#define ADD_LOOP(EACH, name, call)                                                                 \
	static void name(void *handle, struct keys keys)                                           \
	{                                                                                          \
		EACH(keys, call);                                                                  \
	}
#define LOOK_UP_LOOP(EACH, name, call)                                                             \
	static size_t name(void *handle, struct keys keys)                                         \
	{                                                                                          \
		size_t hits = 0;                                                                   \
		EACH(keys, hits += call);                                                          \
		return hits;                                                                       \
	}
#define ADD_EACH(name, call) ADD_LOOP(EACH_KEY, name, call)
#define LOOK_UP_EACH(name, call) LOOK_UP_LOOP(EACH_KEY, name, call)

/* Keys to add, and as many or fewer of the same kind that are never added. */
struct workload {
	char name[16];
	struct keys present, absent;
};

/* The options of one of our handles. */
struct options {
	uint32_t flags, hash;
	uint64_t seed;
};

/* One way to use one library. Each function loops over the keys as a user's code would. */
struct contender {
	const char *name;
	void *(*create)(size_t n, struct options options);
	void (*add)(void *sketch, struct keys keys);
	size_t (*lookup)(void *sketch, struct keys keys); /* filters only */
	void (*destroy)(void *sketch);
	void (*clear)(void *sketch); /* so that no timed loop pays for first touching its memory */
	struct options options;
	int is_sketch;
};

/* The contender under another name, with those options on top of its own. */
struct contender variant(struct contender plain, const char *name, struct options more);

/* The calls on a whole filter or sketch. */
struct whole_calls {
	int (*create)(int precision, xtc_hll_t **out);
	void (*destroy)(xtc_hll_t *sketch);
	void (*add)(xtc_hll_t *sketch, const void *key, size_t length);
	void (*add_fixed)(xtc_hll_t *sketch, const void *keys, size_t width, size_t n);
	uint64_t (*count)(const xtc_hll_t *sketch);
	int (*merge)(xtc_hll_t *dst, const xtc_hll_t *src);
	int (*create_filter)(size_t n, double rate, xtc_bloom_t **out);
	void (*destroy_filter)(xtc_bloom_t *filter);
	int (*unite)(xtc_bloom_t *dst, const xtc_bloom_t *src);
};

/* A count that does all its work, since a batch of one key makes the sketch drop the last. */
uint64_t count_afresh(struct whole_calls calls, xtc_hll_t *sketch);

/* What contenders.h defines for a build of this library. */
#define DECLARE_BUILD(build)                                                                       \
	extern const struct contender build##_single, build##_fixed, build##_spans,                \
	    build##_by_hash, build##_test_and_add, build##_test_and_add_batch, build##_view,       \
	    build##_blocked_single, build##_blocked_fixed, build##_blocked_spans,                  \
	    build##_blocked_test_and_add, build##_blocked_test_and_add_batch, build##_hll,         \
	    build##_hll_fixed, build##_hll_spans, build##_hll_by_hash, build##_hll_ids;            \
	void *build##_filter_with(size_t n, uint32_t flags);                                       \
	void *build##_sketch_with(uint32_t flags);                                                 \
	struct whole_calls build##_whole_calls(void)

DECLARE_BUILD(ours);
DECLARE_BUILD(before);
/* Loads the build that BEFORE names. Reports false if that is not set. */
int load_before(void);

extern const struct contender libbloom, textbook_hll, libxxhash, boost_single, boost_bulk,
    boost_blocked_single, boost_blocked_bulk, boost_set;

#ifdef HAVE_BOOST
#define BOOST(...) __VA_ARGS__
#else
#define BOOST(...)
#endif

#define UNUSED __attribute__((unused))
#define MILLION 1000000
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Ends the program, naming what failed, unless ok. */
void require(int ok, const char *what);
double now_ns(void);

/* What one job took in each round. Start with {0}. */
struct times {
	size_t n;
	double rounds[64];
};

void record(struct times *times, double time);
double median(struct times *times);

/* Records the nanoseconds that the statement takes, divided by n. */
#define TIME(times, n, statement)                                                                  \
	do {                                                                                       \
		const double started = now_ns();                                                   \
		statement;                                                                         \
		record(&(times), (now_ns() - started) / (n));                                      \
	} while (0)

/* Repeats a statement, in which the rivals take turns, often enough for a median. */
#define EACH_ROUND for (double since = now_ns(), done = 0; needs_round(since, done); done++)
int needs_round(double since, double done);

void print_heading(const char *title, const char *unit);
void print_ratio(const char *job, const char *ours, double our_time, const char *peer,
                 double peer_time);

/* Seeded random keys. Long ones overlap, so that they measure the hash and not the memory bus. */
struct keys make_keys(size_t width, size_t n, uint64_t seed);
/* Removes the first n keys, or all if they are fewer, and returns them. */
struct keys take(struct keys *keys, size_t n);
void free_keys(struct keys keys);
struct workload random_workload(size_t width, size_t n);
/* The lines stay where the file had them. Each one's last byte is XORed with the mark. */
struct keys read_lines(const char *path, unsigned char mark);
/* Reads a file of distinct lines that keys.sh made. */
struct workload text_workload(const char *name);
void free_workload(struct workload workload);
/* Prints the heading, and runs the races on words, lines, paths and ids. */
void on_each_text(const char *title, void (*races)(const struct workload *));
/* The same, and then on 40 bytes and 8 bytes. */
void on_each_kind(const char *title, void (*races)(const struct workload *));

/* Times each of n contenders, and prints the first n_ours against each of the rest. */
void race(const struct contender *contenders, size_t n, size_t n_ours,
          const struct workload *workload);
#define RACE(workload, n_ours, ...)                                                                \
	do {                                                                                       \
		const struct contender entrants[] = {__VA_ARGS__};                                 \
		race(entrants, COUNT(entrants), n_ours, workload);                                 \
	} while (0)
#define RACE_RANDOM(width, n, n_ours, ...)                                                         \
	do {                                                                                       \
		struct workload random = random_workload(width, n);                                \
		RACE(&random, n_ours, __VA_ARGS__);                                                \
		free_workload(random);                                                             \
	} while (0)

void bench_single_sketch(void);
void bench_single_classic(void);
void bench_single_blocked(void);
void bench_test_and_add(void);
void bench_batch_sketch(void);
void bench_batch_classic(void);
void bench_batch_blocked(void);
void bench_batch_test_and_add(void);
void bench_batch_widths(void);
void bench_batch_scattered(void);
void bench_batch_options(void);
void bench_batch_large(void);
void bench_options(void);
void bench_libbloom(void);
void bench_before(void);
void bench_before_single(void);
void bench_before_small(void);
void bench_before_fill(void);
void bench_before_whole(void);
void bench_whole_sketches(void);
void bench_intersections(void);
void bench_stored_sketches(void);
void bench_sparse(void);
void bench_mapping(void);
void bench_views(void);
void bench_growth(void);
void bench_fingerprints(void);
void bench_fingerprints_large(void);
void bench_fingerprints_large_urls(void);
void bench_fingerprints_whole(void);
void bench_fingerprints_memory(void);
void bench_fingerprints_1e8(void);
void bench_command(void);
void bench_command_tenfold(void);
void bench_command_groups(void);
void bench_command_log(void);
void bench_command_json(void);
void bench_command_jq(void);
void bench_command_regroup(void);
void bench_before_command(void);
void bench_fibers(void);
void bench_threads(void);

#ifdef __cplusplus
}
#endif

#endif
