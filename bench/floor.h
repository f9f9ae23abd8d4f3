/*
 * The floor: our own hash and probes, written in C for this CPU, in a shared object of their own.
 * It shows what a single call can cost at best. It checks no argument and keeps no statistics.
 */
#ifndef FLOOR_H
#define FLOOR_H

#include <stddef.h>
#include <stdint.h>

struct floor {
	void *state;   /* the filter's words or the sketch's registers, on a cache line */
	uint64_t size; /* in bits, blocks or registers */
	unsigned probes;
};

void floor_sketch_add(struct floor *sketch, const void *key, size_t length);
void floor_classic_add(struct floor *filter, const void *key, size_t length);
int floor_classic_has(const struct floor *filter, const void *key, size_t length);
int floor_classic_test_and_add(struct floor *filter, const void *key, size_t length);
void floor_blocked_add(struct floor *filter, const void *key, size_t length);
int floor_blocked_has(const struct floor *filter, const void *key, size_t length);
int floor_blocked_test_and_add(struct floor *filter, const void *key, size_t length);

#endif
