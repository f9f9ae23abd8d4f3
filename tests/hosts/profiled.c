/*
 * A host under a sampling profiler, whose SIGPROF handler calls backtrace(). It leaves text on its
 * stack, which an unwinder that follows a wrong table would take for a return address.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include <xtc_prob.h>

#include "exercise.h"

enum {
	SAMPLES = 20000,
	PAUSE_NANOSECONDS = 30000,
	MAX_DEPTH = 32,
	/* take_trace, take_sample, the return from the signal, and the interrupted instruction */
	DEPTH_OF_INTERRUPTION = 4
};

static timer_t timer;
static volatile sig_atomic_t samples;
static struct trace {
	int depth;
	void *end;
} traces[SAMPLES];

__attribute__((noinline)) static struct trace take_trace(void)
{
	void *frames[MAX_DEPTH];
	int depth = backtrace(frames, MAX_DEPTH);

	return (struct trace){depth, frames[depth - 1]};
}

/* The timer starts again after each sample, so that even an emulated host gets on with its work. */
static void await_sample(void)
{
	timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = PAUSE_NANOSECONDS}, NULL);
}

static void take_sample(int number)
{
	(void)number;
	traces[samples] = take_trace();
	if (++samples < SAMPLES)
		await_sample();
}

__attribute__((noinline)) static void leave_text(void)
{
	char text[1024];

	memset(text, 'x', sizeof(text));
	__asm__ volatile("" : : "r"(text) : "memory");
}

/* Enters the library by each of its ways, and leaves it for calloc and free. */
__attribute__((noinline)) static void use_library(int key)
{
	xtc_bloom_t *filter;

	REQUIRE(xtc_bloom_create(10, 0.01, &filter) == XTC_OK);
	for (int i = 0; i < 20; i++) {
		xtc_bloom_add(filter, &key, sizeof(key));
		xtc_bloom_add(filter, NULL, 0); /* which the entry declines */
		xtc_bloom_add_fixed(filter, &key, sizeof(key), 1);
		REQUIRE(xtc_bloom_maybe_contains(filter, &key, sizeof(key)));
	}
	xtc_bloom_destroy(filter);
}

static int in_library(void *code)
{
	Dl_info place;

	return dladdr(code, &place) && strstr(place.dli_fname, "libxtc_prob");
}

int main(void)
{
	struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGPROF};
	/* This first call also loads the unwinder, which a signal handler must not do. */
	const void *program_start = take_trace().end;
	int whole = 0, stopped_in_go = 0;

	REQUIRE(signal(SIGPROF, take_sample) != SIG_ERR);
	REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
	await_sample();
	for (int key = 0; samples < SAMPLES; key++) {
		leave_text();
		use_library(key);
	}
	for (const struct trace *trace = traces; trace < traces + SAMPLES; trace++) {
		if (trace->end == program_start)
			whole++;
		else if (in_library(trace->end))
			stopped_in_go++;
		else /* The PLT of arm64 has no unwind table. */
			REQUIRE(trace->depth == DEPTH_OF_INTERRUPTION);
	}
	printf("%d traces are whole, and %d stop in the library\n", whole, stopped_in_go);
	REQUIRE(whole > 0 && stopped_in_go > 0);
	return 0;
}
