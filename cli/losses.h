/* Estimates how many new lines uniq has mistaken for repeats. */
#ifndef LOSSES_H
#define LOSSES_H

#include <stdbool.h>

#include <xtc_prob.h>

/*
 * A new line is lost with the false-positive rate of that moment. Measuring the rate reads the
 * whole filter, so it happens at widening intervals, and the losses between them are interpolated.
 */
struct losses {
	const xtc_bloom_t *filter;
	const xtc_bloom_opts_t *opts;
	uint64_t next_measurement; /* in lines kept */
	uint64_t kept;             /* at the last measurement */
	double rate;               /* at the last measurement */
	double expected;           /* lines lost until then */
};

struct losses watch_losses(const xtc_bloom_t *filter, const xtc_bloom_opts_t *opts);
/* Warns as the losses reach one line. Fails if a growing filter has run out of memory. */
void measure_losses(struct losses *losses, uint64_t kept);
/* Comes at the end of the input, and warns of the total. */
void report_losses(struct losses *losses, uint64_t kept);

#endif
