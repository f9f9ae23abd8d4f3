/* Per-key speed. Contenders take turns, so that a noisy moment hits all. */
#include <stdio.h>

#include "bench.h"

/* A handle starts empty and takes every key. Then it is full, and takes them all again. */
enum job {
	FIRST, /* the first keys of a sketch, which change its registers most often */
	ADD,
	REPEAT,
	HIT,
	MISS,
	JOBS
};
enum {
	MOST_CONTENDERS = 6,
	FIRST_KEYS = 100000
};

struct contender variant(struct contender plain, const char *name, struct options more)
{
	plain.name = name;
	more.flags |= plain.options.flags;
	plain.options = more;
	return plain;
}

static void run_round(const struct contender *c, struct keys present, struct keys absent,
                      struct times times[JOBS])
{
	void *handle = c->create(present.n, c->options);
	struct keys rest = present;

	if (c->clear)
		c->clear(handle);
	const double start = now_ns();
	if (c->is_sketch && rest.n > FIRST_KEYS)
		TIME(times[FIRST], FIRST_KEYS, c->add(handle, take(&rest, FIRST_KEYS)));
	c->add(handle, rest);
	record(&times[ADD], (now_ns() - start) / present.n);
	present.n = absent.n;
	TIME(times[REPEAT], present.n, c->add(handle, present));
	if (c->lookup) {
		TIME(times[HIT], present.n,
		     require(c->lookup(handle, present) == present.n, "no false negatives"));
		TIME(times[MISS], absent.n,
		     require(c->lookup(handle, absent) < 1.2 * RATE * absent.n,
		             "the rate asked for"));
	}
	c->destroy(handle);
}

void race(const struct contender *contenders, size_t n, size_t n_ours,
          const struct workload *workload)
{
	static const char *const job_names[JOBS] = {"first 1e5", "add", "repeat", "hit", "miss"};
	struct times times[MOST_CONTENDERS][JOBS] = {0};
	char label[40];

	require(n <= MOST_CONTENDERS, "room for the contenders");
	EACH_ROUND
		for (size_t i = 0; i < n; i++)
			run_round(&contenders[i], workload->present, workload->absent, times[i]);

	for (size_t us = 0; us < n_ours; us++)
		for (size_t peer = n_ours; peer < n; peer++)
			for (int job = 0; job < JOBS; job++) {
				if (times[us][job].n == 0 || times[peer][job].n == 0)
					continue;
				snprintf(label, sizeof(label), "%s, %s", job_names[job],
				         workload->name);
				print_ratio(label, contenders[us].name, median(&times[us][job]),
				            contenders[peer].name, median(&times[peer][job]));
			}
}
