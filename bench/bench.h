/* What the parts of the benchmark share. docs/performance.md gives the method. */
#ifndef BENCH_H
#define BENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RATE 0.01
#define PRECISION 14

/* n keys of `width` bytes, `stride` bytes apart. */
struct keys {
	const unsigned char *data;
	size_t width, stride, n;
};

#define EACH_KEY(key, keys)                                                                        \
	for (const unsigned char *key = (keys).data, *end = key + (keys).n * (keys).stride;        \
	     key < end; key += (keys).stride)

/* One way to use one library. Each function loops over the keys as a user's code would. */
struct contender {
	const char *name;
	void *(*create)(size_t n);
	void (*add)(void *sketch, struct keys keys);
	size_t (*lookup)(void *sketch, struct keys keys); /* filters only */
	void (*destroy)(void *sketch);
	void (*clear)(void *sketch); /* so that no timed loop pays for first touching its memory */
};

extern const struct contender ours_single, ours_batch, ours_spans, ours_blocked_single,
    ours_blocked_batch, ours_hll, ours_hll_batch, ours_hll_spans, ours_hll_concurrent, libbloom,
    textbook_hll, libxxhash, boost_single, boost_bulk, boost_blocked_single, boost_blocked,
    before_single, before_hll;

/* Reports whether before_single and before_hll now call the library at this path. */
int load_before(const char *path);

double now_ns(void);
/* Ends the program, naming what failed, unless ok. */
void require(int ok, const char *what);
/* Seeded random keys. Long ones overlap, so that they measure the hash and not the memory bus. */
struct keys make_keys(size_t width, size_t n, uint64_t seed);
void free_keys(struct keys keys);
void print_heading(const char *title, const char *unit);
void print_ratio(const char *job, const char *ours, double our_time, const char *peer,
                 double peer_time);

/* Times each of n contenders, and prints the first n_ours against each of the rest. */
void race(const struct contender *const *contenders, size_t n, size_t n_ours, size_t width,
          size_t n_keys);

void bench_whole_sketches(void);
void bench_fibers(void);
void bench_threads(void);
void bench_scaling(void);

#ifdef __cplusplus
}
#endif

#endif
