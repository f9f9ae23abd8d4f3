/* The library against itself: on fibers, and on two threads. */
#include <math.h>
#include <pthread.h>
#include <ucontext.h>

#include "bench.h"

enum {
	ROUNDS = 15,
	FIBER_STACK = 16384
};

struct trial {
	const struct contender *contender;
	void *sketch;
	struct keys keys;
	double ns; /* per key, in the best round */
};

static struct trial new_trial(const struct contender *c, struct keys keys)
{
	return (struct trial){c, c->create(1000000), keys, INFINITY};
}

static void *run(void *argument)
{
	struct trial *t = argument;
	double start = now_ns();

	t->contender->add(t->sketch, t->keys);
	t->ns = fmin(t->ns, (now_ns() - start) / t->keys.n);
	return NULL;
}

static struct trial *fiber_trial;

static void fiber_main(void)
{
	run(fiber_trial);
}

static void run_on_fiber(struct trial *trial)
{
	static char stack[FIBER_STACK];
	ucontext_t fiber, caller;

	fiber_trial = trial;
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
static void *race_fiber(void *job)
{
	const struct contender *contenders[] = {&ours_single, &ours_hll};
	struct keys keys = make_keys(8, 1000000, 1);

	for (int i = 0; i < 2; i++) {
		struct trial normal = new_trial(contenders[i], keys), fiber = normal;

		for (int round = 0; round < ROUNDS; round++) {
			run(&normal);
			run_on_fiber(&fiber);
		}
		print_ratio(job, contenders[i]->name, fiber.ns, "no fiber", normal.ns);
		contenders[i]->destroy(normal.sketch);
	}
	free_keys(keys);
	return NULL;
}

void bench_fibers(void)
{
	print_heading("On a 16 KiB fiber", "ns");
	race_fiber("add, main thread");
	pthread_join(start_thread(race_fiber, "add, other thread"), NULL);
}

/* Returns the time per key when two threads add half of the keys each, to empty sketches. */
static double run_halves(struct trial first, void *second_sketch)
{
	first.keys.n /= 2;
	struct trial second = first;

	second.sketch = second_sketch;
	second.keys.data += first.keys.n * first.keys.stride;
	first.contender->clear(first.sketch);
	first.contender->clear(second.sketch);
	double start = now_ns();
	pthread_t thread = start_thread(run, &second);

	run(&first);
	pthread_join(thread, NULL);
	return (now_ns() - start) / (2 * first.keys.n);
}

/* Two threads that share nothing show what the machine allows. */
static void race_threads(const char *job, size_t n)
{
	const struct contender *c = &ours_hll_concurrent;
	struct trial alone = new_trial(c, make_keys(8, n, 1));
	void *spare = c->create(n);
	double shared = INFINITY, apart = INFINITY;

	for (int round = 0; round < ROUNDS; round++) {
		c->clear(alone.sketch);
		run(&alone);
		shared = fmin(shared, run_halves(alone, alone.sketch));
		apart = fmin(apart, run_halves(alone, spare));
	}
	print_ratio(job, "2 threads, 1 sketch", shared, "one thread", alone.ns);
	print_ratio(job, "2 threads, 2 sketches", apart, "one thread", alone.ns);
	c->destroy(alone.sketch);
	c->destroy(spare);
	free_keys(alone.keys);
}

void bench_threads(void)
{
	print_heading("A concurrent sketch, from empty", "ns");
	race_threads("add, 1e6 keys", 1000000);
	race_threads("add, 1e7 keys", 10000000);
}
