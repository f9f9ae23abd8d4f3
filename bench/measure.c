/* The clock, medians and the printed table. */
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

void record(struct times *times, double time)
{
	require(times->n < COUNT(times->rounds), "room for another round");
	times->rounds[times->n++] = time;
}

static int ascending(const void *a, const void *b)
{
	const double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

double median(struct times *times)
{
	require(times->n > 0, "a round");
	qsort(times->rounds, times->n, sizeof(*times->rounds), ascending);
	return (times->rounds[(times->n - 1) / 2] + times->rounds[times->n / 2]) / 2;
}

/* The longer a round takes, the less it varies, and the fewer are needed. */
int needs_round(double since, double done)
{
	const double seconds = (now_ns() - since) / 1e9;

	return done < (seconds < 0.3 ? 51 : seconds < 2 ? 7 : 3);
}

void print_heading(const char *title, const char *unit)
{
	printf("\n%s\n%-22s %-24s %9s  %-24s %9s %6s\n", title, "", "ours", unit, "peer", unit,
	       "speed");
}

void print_ratio(const char *job, const char *ours, double our_time, const char *peer,
                 double peer_time)
{
	printf("%-22s %-24s %9.2f  %-24s %9.2f %5.2fx\n", job, ours, our_time, peer, peer_time,
	       peer_time / our_time);
	fflush(stdout);
}
