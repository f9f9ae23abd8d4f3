/* Whole pages between two that fault when touched. */
#ifndef GUARD_H
#define GUARD_H

#include "harness.h"

struct guarded {
	uint8_t *start, *end;
};

/* At least size zeroed bytes. */
struct guarded guarded_map(size_t size);
void guarded_protect(struct guarded pages, int protection);
void guarded_unmap(struct guarded pages);
/* Copies the bytes to where they end at the upper guard. */
void *guarded_place(struct guarded pages, const void *bytes, size_t len);

#endif
