/* Per-key speed. Contenders take turns, so that a noisy moment hits all; the best round counts. */
#include <math.h>
#include <stdio.h>

#include "bench.h"

enum job {
	ADD,
	HIT,
	MISS,
	JOBS
};
enum {
	MOST_CONTENDERS = 8
};

static void keep_best(double *best, double start, size_t n)
{
	*best = fmin(*best, (now_ns() - start) / n);
}

static void run_round(const struct contender *c, struct keys present, struct keys absent,
                      double best[JOBS])
{
	void *sketch = c->create(present.n);

	if (c->clear)
		c->clear(sketch);
	double start = now_ns();
	c->add(sketch, present);
	keep_best(&best[ADD], start, present.n);
	if (c->lookup) {
		present.n = absent.n;
		start = now_ns();
		require(c->lookup(sketch, present) == present.n, "no false negatives");
		keep_best(&best[HIT], start, present.n);
		start = now_ns();
		require(c->lookup(sketch, absent) < 1.2 * RATE * absent.n, "the rate asked for");
		keep_best(&best[MISS], start, absent.n);
	}
	c->destroy(sketch);
}

static int rounds_for(struct keys keys)
{
	if (keys.n < TEXT_KEYS)
		return 100;
	return keys.n > 10 * MILLION ? 2 : keys.width > 64 ? 5 : 15;
}

void race(const struct contender *const *contenders, size_t n, size_t n_ours,
          const struct workload *workload)
{
	static const char *const job_names[JOBS] = {"add", "hit", "miss"};
	struct keys present = workload->present, absent = workload->absent;
	int rounds = rounds_for(present);
	double best[MOST_CONTENDERS][JOBS];

	require(n <= MOST_CONTENDERS, "room for the contenders");
	for (size_t i = 0; i < n; i++)
		best[i][ADD] = best[i][HIT] = best[i][MISS] = INFINITY;
	while (rounds-- > 0)
		for (size_t i = 0; i < n; i++)
			run_round(contenders[i], present, absent, best[i]);

	for (size_t us = 0; us < n_ours; us++)
		for (size_t peer = n_ours; peer < n; peer++)
			for (int job = ADD; job < (contenders[us]->lookup ? JOBS : HIT); job++) {
				char label[40];

				snprintf(label, sizeof(label), "%s, %s", job_names[job],
				         workload->name);
				print_ratio(label, contenders[us]->name, best[us][job],
				            contenders[peer]->name, best[peer][job]);
			}
}
