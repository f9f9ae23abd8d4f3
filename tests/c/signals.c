/* Signals that arrive in the middle of a call. */
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "support/fiber.h"
#include "support/guard.h"
#include "support/process.h"
#include "support/subject.h"

enum {
	INTERRUPTIONS = 500,
	KEYS = 200
};

/* Repeating a job changes nothing, so a clobbered register or stack shows as another answer. */
struct job {
	xtc_bloom_t *filter;
	xtc_hll_t *sketch, *merged;
	uint64_t answer;
};

static uint8_t text[4 * KEYS];
static struct job jobs[2];
static struct fiber *fibers[2];
static volatile sig_atomic_t running, working, interruptions;

static uint64_t answer(const struct job *job)
{
	uint64_t hits = 0;

	for (size_t i = 0; i < KEYS; i++) {
		xtc_bloom_add(job->filter, text + i, 3 * i);
		xtc_hll_add(job->sketch, text + i, 3 * i);
	}
	xtc_bloom_add_fixed(job->filter, text, 16, KEYS / 4);
	for (size_t i = 0; i < KEYS; i++)
		hits += (uint64_t)xtc_bloom_maybe_contains(job->filter, text, 3 * i);
	xtc_hll_add_fixed(job->sketch, text, 4, KEYS);
	hits += xtc_bloom_maybe_contains_fixed(job->filter, text, 4, KEYS, NULL);
	CHECK_OK(xtc_hll_merge(job->merged, job->sketch));
	return hits << 32 | xtc_hll_count(job->merged);
}

static void repeat_job(void)
{
	const struct job *job = &jobs[running];

	while (interruptions < INTERRUPTIONS) {
		working = true;
		uint64_t got = answer(job);
		working = false;
		CHECK_EQ(got, job->answer);
	}
}

static void set_timer(suseconds_t period)
{
	CHECK_OK(setitimer(ITIMER_REAL, &(struct itimerval){{0, period}, {0, period}}, NULL));
}

static void start(void (*handler)(int))
{
	fill_random(text, sizeof(text), 1);
	for (int i = 0; i < 2; i++) {
		struct variant v = usual(FILTER, i ? XTC_BLOOM_BLOCKED : 0);
		v.capacity = KEYS;
		v.rate = 0.2;
		jobs[i].filter = empty(v).filter;
		jobs[i].sketch = new_sketch(10 + i);
		jobs[i].merged = new_sketch(10 + i);
		jobs[i].answer = answer(&jobs[i]);
		fibers[i] = fiber_new(repeat_job);
	}
	on_signal(SIGALRM, handler);
	set_timer(200);
}

static void stop(void)
{
	set_timer(0);
	for (int i = 0; i < 2; i++) {
		CHECK_EQ(answer(&jobs[i]), jobs[i].answer);
		xtc_bloom_destroy(jobs[i].filter);
		xtc_hll_destroy(jobs[i].sketch);
		xtc_hll_destroy(jobs[i].merged);
		fiber_free(fibers[i]);
	}
}

static bool take_interruption(void)
{
	if (!working || interruptions == INTERRUPTIONS)
		return false;
	CHECK(fiber_stack_holds(fibers[running], __builtin_frame_address(0)));
	interruptions++;
	return true;
}

static void call_in(int number)
{
	(void)number;
	if (take_interruption())
		CHECK_EQ(xtc_bloom_maybe_contains(jobs[1].filter, text + 100, 300), 1);
}

TEST(signal_handler_calls_in_on_the_interrupted_fiber, DIRECT | UNINSTRUMENTED)
{
	start(call_in);
	fiber_resume(fibers[0]);
	stop();
}

static void preempt(int number)
{
	(void)number;
	if (!take_interruption())
		return;
	working = false;
	running = !running;
	fiber_switch(fibers[!running], fibers[running]);
	working = true;
}

TEST(signal_handler_switches_fibers_in_the_middle_of_a_call, DIRECT | UNINSTRUMENTED)
{
	start(preempt);
	fiber_resume(fibers[0]);
	/* One fiber has finished. The other is still inside the handler. */
	fiber_resume(fibers[!running]);
	stop();
}

static sigjmp_buf recovery;

static void jump_out(int number)
{
	siglongjmp(recovery, number);
}

#define CHECK_FAULTS(call)                                                                         \
	do {                                                                                       \
		if (sigsetjmp(recovery, 1) == 0) {                                                 \
			call;                                                                      \
			fail(HERE("no fault in " #call));                                          \
		}                                                                                  \
	} while (0)

static void pass_bad_key(xtc_bloom_t *b, xtc_hll_t *h, const void *key, size_t len)
{
	on_signal(SIGSEGV, jump_out);
	CHECK_FAULTS(xtc_bloom_add(b, key, len));
	CHECK_FAULTS(xtc_bloom_maybe_contains(b, key, len));
	CHECK_FAULTS(xtc_hll_add(h, key, len));
	on_signal(SIGSEGV, SIG_DFL);
}

TEST(signal_from_a_bad_key_reaches_the_host_which_goes_on, DIRECT | UNINSTRUMENTED)
{
	const size_t lengths[] = {1, 8, 36, 200, 5000};
	struct guarded pages = guarded_map(5000);
	xtc_bloom_t *b = new_filter(100, 0.01);
	xtc_hll_t *h = new_sketch(14);
	uint64_t added = 0;

	EACH (len, lengths) {
		pass_bad_key(b, h, pages.end - *len + 1, *len);
		filter_add_range(b, added, added + 10);
		sketch_add_range(h, added, added + 10);
		added += 10;
		CHECK_EQ(filter_hits(b, 0, added), added);
		CHECK_EQ(xtc_hll_count(h), added);
		use_the_library();
	}
	xtc_bloom_destroy(b);
	xtc_hll_destroy(h);
	guarded_unmap(pages);
}
