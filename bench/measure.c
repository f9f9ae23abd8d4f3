/* The clock and the printed table. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

void require(int ok, const char *what)
{
	if (!ok) {
		fprintf(stderr, "bench: failed: %s\n", what);
		exit(1);
	}
}

void print_heading(const char *title, const char *unit)
{
	printf("\n%s\n%-22s %-21s %9s  %-24s %9s %6s\n", title, "", "ours", unit, "peer", unit,
	       "speed");
}

void print_ratio(const char *job, const char *ours, double our_time, const char *peer,
                 double peer_time)
{
	printf("%-22s %-21s %9.2f  %-24s %9.2f %5.2fx\n", job, ours, our_time, peer, peer_time,
	       peer_time / our_time);
	fflush(stdout);
}
