#include "heap.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

#include "guard.h"

static struct block {
	void *start;
	size_t size;
	struct guarded pages;
} blocks[64];

static atomic_bool watching;
struct heap heap;

void heap_watch(void)
{
	xtc_hll_t *h;

	watching = true;
	CHECK_OK(xtc_hll_create(4, &h));
	CHECK(heap.blocks > 0);
	xtc_hll_destroy(h);
}

void heap_refuse(size_t nth)
{
	heap.refusal = heap.requests + nth;
}

void heap_protect(int protection)
{
	EACH (block, blocks)
		if (block->start)
			guarded_protect(block->pages, protection);
}

/* A sanitizer must keep the allocator to itself. */
#ifndef SANITIZED

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct block *find_block(const void *start)
{
	EACH (block, blocks)
		if (block->start == start)
			return block;
	return NULL;
}

static void *watched_calloc(size_t size)
{
	const size_t aligned = (size + 15) / 16 * 16;
	struct block *block = find_block(NULL);

	heap.bytes_wanted += size;
	if (++heap.requests == heap.refusal)
		return NULL;
	CHECK(block != NULL);
	block->pages = guarded_map(aligned);
	block->start = block->pages.end - aligned;
	block->size = size;
	heap.blocks++;
	heap.bytes += size;
	return block->start;
}

static bool watched_free(const void *start)
{
	pthread_mutex_lock(&lock);
	struct block *block = find_block(start);
	if (block) {
		guarded_unmap(block->pages);
		block->start = NULL;
		heap.blocks--;
		heap.bytes -= block->size;
	}
	pthread_mutex_unlock(&lock);
	return block != NULL;
}

static bool in_library(const void *code)
{
	Dl_info place;

	return dladdr(code, &place) && strstr(place.dli_fname, "libxtc_prob.so");
}

void *calloc(size_t count, size_t each)
{
	size_t size;
	void *start;

	if (__builtin_mul_overflow(count, each, &size))
		return NULL;
	if (watching && in_library(__builtin_return_address(0))) {
		pthread_mutex_lock(&lock);
		start = watched_calloc(size);
		pthread_mutex_unlock(&lock);
		return start;
	}
	/* The compiler would turn malloc and memset into a call of calloc. */
	start = malloc(size);
	if (start)
		explicit_bzero(start, size);
	return start;
}

void free(void *start)
{
	static void (*_Atomic libc_free)(void *);

	if (!start || (watching && watched_free(start)))
		return;
	if (!libc_free)
		libc_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
	libc_free(start);
}

#endif
