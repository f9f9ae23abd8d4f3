/* What the library allocates, writes and frees, and what happens when there is no memory. */
#include <sys/resource.h>

#include "support/heap.h"
#include "support/process.h"
#include "support/scene.h"

static void watch_every_export(unsigned allocation, void (*visit)(void))
{
	const uint64_t keys[] = {0, 40, 100, 600, 1000, 1100};

	heap_watch();
	visit_exports(BOTH | ONE_HASH | allocation, keys, LENGTH(keys), visit);
}

static size_t requests_of_call;

static void count_requests(void)
{
	size_t before = heap.requests;

	scene_call();
	requests_of_call = heap.requests - before;
}

/* The scene's const handles are read-only, so a write to one is a crash. */
static void play_and_find_no_leak(void)
{
	scene_play(count_requests);
	CHECK_EQ(heap.blocks, 0);
	if (export_is("_view") || export_is("_peek") || export_is("_footprint") ||
	    export_is("_prob_"))
		CHECK_EQ(requests_of_call, 0);
	if (scene_variant().flags & (XTC_HLL_SPARSE | XTC_BLOOM_GROW))
		return;
	if (export_is("_init") || export_is("_create"))
		CHECK_EQ(requests_of_call, 1);
	if (export_is("_add") || export_is("_contains") || export_is("_count"))
		CHECK_EQ(requests_of_call, 0);
}

TEST(memory_is_returned_and_const_handles_are_only_read, UNINSTRUMENTED)
{
	watch_every_export(0, play_and_find_no_leak);
}

static size_t refusals;

static void refuse_each_request(void)
{
	if (export_is("_add"))
		return; /* It has no code to return: see sparse.c. */
	uint64_t success = scene_play(count_requests);

	for (size_t nth = 1; nth <= requests_of_call; nth++, refusals++) {
		scene_open();
		uint64_t before = scene_digest();
		heap_refuse(nth);
		scene_call();
		CHECK(heap.requests >= heap.refusal);
		/* A call may do without, as a parallel merge can do without its threads. */
		if (scene_result() < 0) {
			CHECK_EQ(scene_result(), XTC_E_NOMEM);
			CHECK_EQ(scene_digest(), before);
		} else {
			CHECK_EQ(scene_digest() + (uint64_t)scene_result(), success);
		}
		scene_close();
		CHECK_EQ(heap.blocks, 0);
	}
}

TEST(memory_refused_at_each_request_changes_nothing, UNINSTRUMENTED)
{
	watch_every_export(0, refuse_each_request);
	CHECK(refusals > 0);
}

static void play_without_libc(void)
{
	const char *const without_options[] = {"_init", "_import", "_load", "_map", "_attach"};
	const size_t before = heap.libc_requests;

	play_and_find_no_leak();
	EACH (part, without_options)
		if (export_is(*part))
			return;
	if (!export_is("_create") || export_is("_create_"))
		CHECK_EQ(heap.libc_requests, before);
}

TEST(memory_comes_only_from_the_allocator_of_the_options, UNINSTRUMENTED)
{
	watch_every_export(ALLOCATED, play_without_libc);
}

TEST(memory_refused_by_the_allocator_changes_nothing, UNINSTRUMENTED)
{
	watch_every_export(ALLOCATED, refuse_each_request);
	CHECK(refusals > 0);
}

TEST(memory_in_info_is_what_is_held, UNINSTRUMENTED)
{
	heap_watch();
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		EACH (n, fills) {
			struct subject s = holding(v, 0, *n);
			note("%u keys", (unsigned)*n);
			CHECK_EQ(v.kind == FILTER ? filter_info(s.filter).bytes
			                          : sketch_info(s.sketch).bytes,
			         heap.bytes);
			destroy(s);
		}
	}
}

TEST(memory_limit_meets_a_mapped_filter, DIRECT | NATIVE)
{
	struct variant v = usual(FILTER, 0);
	struct subject out = unmade(FILTER);

	v.capacity = 10000000;
	struct subject big = holding(v, 0, 1000);
	struct bytes stored = exported(big);
	enter_scratch();

	set_limit(RLIMIT_AS, address_space() + stored.len / 4);
	CHECK_OK(save(big, "big"));
	CHECK_EQ(copy(big, &out), XTC_E_NOMEM);
	CHECK_EQ(import(stored.data, stored.len, &out), XTC_E_NOMEM);
	CHECK_EQ(load("big", &out), XTC_E_NOMEM);
	CHECK(out.handle == UNTOUCHED);

	/* There is room for one filter now, but not for a second copy of it. */
	destroy(big);
	CHECK_OK(load("big", &out));
	CHECK_EQ(filter_hits(out.filter, 0, 1000), 1000);
	destroy(out);
	free(stored.data);
}
