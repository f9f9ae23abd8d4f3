/* Loses one filter and one sketch, for a leak checker to find. */
#include <pthread.h>

#include <xtc_prob.h>

#include "exercise.h"

static void *lose_two_handles(void *unused)
{
	xtc_bloom_t *filter;
	xtc_hll_t *sketch;
	REQUIRE(xtc_bloom_init(&filter, 1000, 0.01) == XTC_OK);
	REQUIRE(xtc_hll_init(&sketch, 10) == XTC_OK);
	return unused;
}

/* A finished thread leaves no stack or register in which a stale pointer would hide the leak. */
int main(void)
{
	pthread_t thread;
	REQUIRE(pthread_create(&thread, NULL, lose_two_handles, NULL) == 0);
	REQUIRE(pthread_join(thread, NULL) == 0);
	return 0;
}
