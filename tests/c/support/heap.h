/*
 * Stands in for libc's heap. Once watched, each block of the library's ends at a guard page, and
 * can be counted, refused or made read-only. A test that watches needs UNINSTRUMENTED.
 */
#ifndef HEAP_H
#define HEAP_H

#include "harness.h"

struct heap {
	size_t requests;      /* refused ones too */
	size_t libc_requests; /* those of them that came to libc */
	size_t refusal;       /* the request that fails, counted from 1 */
	size_t bytes_wanted;  /* by all requests */
	size_t blocks, bytes; /* now held */
};

extern struct heap heap;
/* Serves such blocks too, watched or not. They are not zeroed, and are aligned only to 8 bytes. */
extern const xtc_prob_allocator_t heap_allocator;

void heap_watch(void);
/* Makes the nth request from now fail. */
void heap_refuse(size_t nth);
/* Applies mprotect to every block now held. */
void heap_protect(int protection);

/* For interpose.c. heap_take_back frees a block if it is a watched one. */
bool heap_is_watched(void);
bool heap_serves_malloc(size_t size);
bool heap_take_back(void *start);

/* What the static library calls in place of libc's functions: see mk/check.mk. */
void *heap_malloc(size_t size);
void *heap_calloc(size_t count, size_t each);
void heap_free(void *start);

#endif
