/* The library against itself: on fibers, and on two threads. */
#include <pthread.h>
#include <ucontext.h>

#include "bench.h"

enum {
	FIBER_STACK = 16384
};

struct adding {
	void (*add)(void *sketch, struct keys keys);
	void *sketch;
	struct keys keys;
};

static void *run(void *argument)
{
	const struct adding *adding = argument;

	adding->add(adding->sketch, adding->keys);
	return NULL;
}

static struct adding fiber_work;

static void fiber_main(void)
{
	run(&fiber_work);
}

static void add_on_fiber(void *sketch, struct keys keys)
{
	static char stack[FIBER_STACK];
	ucontext_t fiber, caller;

	fiber_work.sketch = sketch;
	fiber_work.keys = keys;
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof(stack)};
	fiber.uc_link = &caller;
	makecontext(&fiber, fiber_main, 0);
	swapcontext(&caller, &fiber);
}

static pthread_t start_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	require(pthread_create(&thread, NULL, function, argument) == 0, "pthread_create");
	return thread;
}

/* Both sides run on one thread, since two CPUs of a shared machine differ more than they do. */
static void race_fiber(const struct workload *keys, struct contender plain)
{
	struct contender fiber = plain;

	fiber_work.add = plain.add;
	fiber.add = add_on_fiber;
	fiber.lookup = plain.lookup = NULL;
	plain.name = "no fiber";
	RACE(keys, 1, fiber, plain);
}

static void race_sketch_on_fiber(const struct workload *keys)
{
	race_fiber(keys, ours_hll);
}

static void *race_integers_on_fiber(UNUSED void *argument)
{
	const struct workload keys = random_workload(8, TEXT_KEYS);

	race_fiber(&keys, ours_hll);
	race_fiber(&keys, ours_single);
	free_workload(keys);
	return NULL;
}

void bench_fibers(void)
{
	on_each_kind("On a 16 KiB fiber of the main thread", race_sketch_on_fiber);
	print_heading("On a 16 KiB fiber of another thread", "ns");
	pthread_join(start_thread(race_integers_on_fiber, NULL), NULL);
}

static void add_halves(struct keys keys, xtc_hll_t *first, xtc_hll_t *second)
{
	struct adding other = {ours_hll.add, second, take(&keys, keys.n / 2)};
	const pthread_t thread = start_thread(run, &other);

	ours_hll.add(first, keys);
	pthread_join(thread, NULL);
}

/* Two threads that share nothing show what the machine allows. */
static void race_threads(const char *job, size_t n)
{
	const struct keys keys = make_keys(8, n, 1);
	xtc_hll_t *sketch = ours_sketch_with(XTC_PROB_CONCURRENT),
	          *spare = ours_sketch_with(XTC_PROB_CONCURRENT);
	struct times alone = {0}, shared = {0}, apart = {0};

	EACH_ROUND {
		xtc_hll_clear(sketch);
		TIME(alone, n, ours_hll.add(sketch, keys));
		xtc_hll_clear(sketch);
		TIME(shared, n, add_halves(keys, sketch, sketch));
		xtc_hll_clear(sketch);
		xtc_hll_clear(spare);
		TIME(apart, n, add_halves(keys, sketch, spare));
	}
	print_ratio(job, "2 threads, 1 sketch", median(&shared), "one thread", median(&alone));
	print_ratio(job, "2 threads, 2 sketches", median(&apart), "one thread", median(&alone));
	xtc_hll_destroy(sketch);
	xtc_hll_destroy(spare);
	free_keys(keys);
}

void bench_threads(void)
{
	print_heading("A concurrent sketch, from empty", "ns");
	race_threads("add, 1e6 keys", MILLION);
	race_threads("add, 1e7 keys", 10 * MILLION);
}
