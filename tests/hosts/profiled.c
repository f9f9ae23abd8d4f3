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
	DEPTH = 32
};

static timer_t timer;
static volatile sig_atomic_t samples;
static void *outermost[SAMPLES];

static void *outermost_frame(void)
{
	void *frames[DEPTH];
	int depth = backtrace(frames, DEPTH);

	return depth > 0 ? frames[depth - 1] : NULL;
}

/* The timer starts again after each sample, so that even an emulated host gets on with its work. */
static void await_sample(void)
{
	timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = PAUSE_NANOSECONDS}, NULL);
}

static void take_sample(int number)
{
	(void)number;
	outermost[samples] = outermost_frame();
	if (++samples < SAMPLES)
		await_sample();
}

__attribute__((noinline)) static void leave_text(void)
{
	char text[1024];

	memset(text, 'x', sizeof(text));
	__asm__ volatile("" : : "r"(text) : "memory");
}

/* Enters the library by both of its ways, and leaves it for calloc and free. */
__attribute__((noinline)) static void use_library(int key)
{
	xtc_bloom_t *filter;

	REQUIRE(xtc_bloom_create(10, 0.01, &filter) == XTC_OK);
	for (int i = 0; i < 20; i++) {
		xtc_bloom_add(filter, &key, sizeof(key));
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
	const void *program_start = outermost_frame();
	int whole = 0, stopped_in_go = 0;

	REQUIRE(signal(SIGPROF, take_sample) != SIG_ERR);
	REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
	await_sample();
	for (int key = 0; samples < SAMPLES; key++) {
		leave_text();
		use_library(key);
	}
	for (int i = 0; i < SAMPLES; i++) {
		whole += outermost[i] == program_start;
		stopped_in_go += in_library(outermost[i]);
	}
	printf("%d traces are whole, and %d stop in the library\n", whole, stopped_in_go);
	REQUIRE(whole > 0 && stopped_in_go > 0);
	REQUIRE(whole + stopped_in_go == SAMPLES);
	return 0;
}
