#include "heap.h"

#include <pthread.h>
#include <stdatomic.h>

#include "guard.h"

static struct block {
	void *start;
	size_t size;
	struct guarded pages;
} blocks[128];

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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct block *find_block(const void *start)
{
	EACH (block, blocks)
		if (block->start == start)
			return block;
	return NULL;
}

static void *take_block(size_t size, size_t alignment)
{
	const size_t aligned = (size + alignment - 1) / alignment * alignment;
	void *start = NULL;

	pthread_mutex_lock(&lock);
	heap.bytes_wanted += size;
	if (++heap.requests != heap.refusal) {
		struct block *block = find_block(NULL);
		CHECK(block != NULL);
		block->pages = guarded_map(aligned);
		block->start = start = block->pages.end - aligned;
		block->size = size;
		heap.blocks++;
		heap.bytes += size;
	}
	pthread_mutex_unlock(&lock);
	return start;
}

/* Returns the size that was asked for, or 0 if the block is not ours. */
static size_t return_block(const void *start)
{
	size_t size = 0;

	pthread_mutex_lock(&lock);
	struct block *block = find_block(start);
	if (block) {
		size = block->size;
		guarded_unmap(block->pages);
		block->start = NULL;
		heap.blocks--;
		heap.bytes -= size;
	}
	pthread_mutex_unlock(&lock);
	return size;
}

static void *soiled(void *start, size_t size)
{
	return start ? memset(start, 0xa5, size) : NULL;
}

static void *allocate_used(void *context, size_t size)
{
	CHECK(context == &heap);
	return soiled(take_block(size, 8), size);
}

static void release_checked(void *context, void *start, size_t size)
{
	CHECK(context == &heap && start != NULL && size > 0);
	CHECK_EQ(size, return_block(start));
}

const xtc_prob_allocator_t heap_allocator = {allocate_used, release_checked, &heap};

bool heap_is_watched(void)
{
	return watching;
}

/* With RUNTIME=go, the Go runtime in the library asks for three words to start a thread. */
bool heap_serves_malloc(size_t size)
{
	return watching && size != 3 * sizeof(void *);
}

bool heap_take_back(void *start)
{
	return start && watching && return_block(start) > 0;
}

void *heap_malloc(size_t size)
{
	if (!heap_serves_malloc(size))
		return malloc(size);
	return soiled(heap_calloc(1, size), size);
}

void *heap_calloc(size_t count, size_t each)
{
	if (!watching)
		return calloc(count, each);
	heap.libc_requests++;
	return take_block(count * each, 16);
}

void heap_free(void *start)
{
	if (!heap_take_back(start))
		free(start);
}
