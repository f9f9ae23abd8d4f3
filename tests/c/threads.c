/* Threads that share a handle. */
#include <sched.h>
#include <stdatomic.h>

#include "support/process.h"
#include "support/subject.h"

static struct variant variant;
static struct subject shared;
static uint64_t keys_each;

static void share(struct variant v, uint64_t each)
{
	variant = v;
	shared = empty(v);
	keys_each = each;
	note("%u keys a thread", (unsigned)each);
}

static void check_like_a_serial_build(unsigned writers)
{
	CHECK(holds(shared, variant, 0, writers * keys_each));
	destroy(shared);
}

/* Threads take turns over the ways to add. */
static void add_some(unsigned thread, uint64_t first, uint64_t end)
{
	if (thread % 3 == 0) {
		add_range(shared, first, end);
	} else if (thread % 3 == 1) {
		struct variant v = variant;
		v.flags &= ~XTC_PROB_CONCURRENT;
		struct subject part = holding(v, first, end);
		CHECK_OK(merge(shared, part));
		destroy(part);
	} else {
		for (uint64_t i = first; i < end; i++) {
			xtc_prob_key_t key = decimal(i);
			add_many(shared, &key, 1);
		}
	}
}

static void add_own_keys(unsigned thread)
{
	add_some(thread, thread * keys_each, (thread + 1) * keys_each);
}

TEST(threads_128_at_once_build_the_serial_state, ANYWHERE)
{
	const uint64_t loads[] = {1, 15};

	EACH_VARIANT (v, BOTH | ONE_HASH) {
		if (!(v.flags & XTC_PROB_CONCURRENT))
			continue;
		EACH (each, loads) {
			share(v, *each);
			run_threads(128, add_own_keys);
			check_like_a_serial_build(128);
		}
	}
}

/*
 * A lost update needs two cores on one word at one moment, and a later add can hide it. So two
 * threads race through many small handles, meeting before each.
 */
enum {
	RACES = 3000
};

static struct subject tracks[RACES];
static atomic_uint arrivals;

static void meet(unsigned round)
{
	arrivals++;
	for (unsigned spins = 0; arrivals < 2 * (round + 1); spins++)
		if (spins > 2000)
			sched_yield();
}

static void race(unsigned thread)
{
	for (unsigned round = 0; round < RACES; round++) {
		/* From a union that stays exact to one that crosses over to registers. */
		const uint64_t each = 20 + round % 50, first = 1000 * round + thread * each;
		meet(round);
		if (round % 2)
			add_integers(tracks[round], first, first + each);
		else
			for (uint64_t key = first; key < first + each; key++)
				add(tracks[round], &key, sizeof(key));
	}
}

TEST(threads_racing_on_small_handles_lose_no_key, HEAVY)
{
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		if (!(v.flags & XTC_PROB_CONCURRENT))
			continue;
		v.capacity = 150;
		v.precision = 6;
		EACH (track, tracks)
			*track = empty(v);
		arrivals = 0;
		run_threads(2, race);
		for (unsigned round = 0; round < RACES; round++) {
			struct subject serial = empty(v);
			add_integers(serial, 1000 * round, 1000 * round + 2 * (20 + round % 50));
			note("round %u", round);
			CHECK(same(tracks[round], serial));
			destroy(serial);
			destroy(tracks[round]);
		}
	}
}

enum {
	WRITERS = 3,
	STEPS = 20
};

/* How many of its keys each writer has finished adding. */
static _Atomic uint64_t progress[WRITERS];

/* Whether merging in the keys leaves the payload as it was. */
static bool includes(struct subject snapshot, const uint64_t added[WRITERS])
{
	struct subject more = reloaded(snapshot);

	for (unsigned i = 0; i < WRITERS; i++)
		add_range(more, i * keys_each, i * keys_each + added[i]);
	bool unchanged = snapshot.kind == FILTER
	                     ? same(more, snapshot)
	                     : xtc_hll_count(more.sketch) == xtc_hll_count(snapshot.sketch);
	destroy(more);
	return unchanged;
}

static struct subject take_snapshot(unsigned way)
{
	struct subject snapshot = unmade(variant.kind);

	if (way == 0) {
		size_t cap =
		    variant.kind == FILTER ? export_size(shared) : (1u << variant.precision) + 496;
		struct bytes stored = {allocate(cap), 0};
		CHECK_OK(export_to(shared, stored.data, cap, &stored.len));
		CHECK_OK(import(stored.data, stored.len, &snapshot));
		free(stored.data);
	} else if (way == 1) {
		CHECK_OK(copy(shared, &snapshot));
	} else {
		snapshot = empty(variant);
		CHECK_OK(merge(snapshot, shared));
	}
	return snapshot;
}

/* Returns whether the writers had finished before it began. */
static bool read_once(unsigned way)
{
	uint64_t added[WRITERS], total = 0;

	for (unsigned i = 0; i < WRITERS; i++)
		total += added[i] = progress[i];
	struct subject snapshot = take_snapshot(way);
	CHECK(includes(snapshot, added));
	destroy(snapshot);

	if (variant.kind == FILTER) {
		CHECK_EQ(filter_hits(shared.filter, 0, added[0]), added[0]);
	} else {
		double margin = 5 * standard_error(variant.precision);
		CHECK_RANGE(xtc_hll_count(shared.sketch), total * (1 - margin),
		            WRITERS * keys_each * (1 + margin));
		CHECK_RANGE(sketch_info(shared.sketch).additions, total, WRITERS * keys_each);
	}
	return total == WRITERS * keys_each;
}

static void write_or_read(unsigned thread)
{
	if (thread >= WRITERS) {
		while (!read_once(thread - WRITERS))
			sched_yield();
		return;
	}
	for (uint64_t done = 0; done < keys_each; done += keys_each / STEPS) {
		uint64_t first = thread * keys_each + done;
		add_some(thread, first, first + keys_each / STEPS);
		progress[thread] = done + keys_each / STEPS;
		sched_yield();
	}
}

TEST(threads_add_merge_query_and_export_at_once, ANYWHERE)
{
	const uint64_t loads[] = {20, 60, 700};

	EACH_VARIANT (v, BOTH) {
		if (!(v.flags & XTC_PROB_CONCURRENT))
			continue;
		EACH (each, loads) {
			share(v, *each);
			EACH (writer, progress)
				*writer = 0;
			run_threads(WRITERS + 3, write_or_read);
			check_like_a_serial_build(WRITERS);
		}
	}
}

enum {
	CONTESTED = 20000
};

static atomic_bool told_new[CONTESTED];

static void test_and_add_all(unsigned thread)
{
	(void)thread;
	for (uint64_t i = 0; i < CONTESTED; i++) {
		xtc_prob_key_t key = decimal(i);
		if (xtc_bloom_test_and_add(shared.filter, key.data, key.len) == 0)
			told_new[i] = true;
		CHECK_EQ(xtc_bloom_maybe_contains(shared.filter, key.data, key.len), 1);
	}
}

/* Several threads may be told that a key is new. The filter is too strict for none to be. */
TEST(threads_that_test_and_add_one_key_never_all_see_it_as_old, ANYWHERE)
{
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		if (!(v.flags & XTC_PROB_CONCURRENT))
			continue;
		v.capacity = CONTESTED;
		v.rate = 1e-8;
		share(v, CONTESTED);
		run_threads(4, test_and_add_all);
		EACH (told, told_new)
			CHECK(atomic_exchange(told, false));
		check_like_a_serial_build(1);
	}
}

static void read_shared_and_write_own(unsigned thread)
{
	struct subject own = holding(variant, keys_each, keys_each + thread);

	CHECK_OK(merge(own, shared));
	CHECK(holds(own, variant, 0, keys_each + thread));
	CHECK(holds(shared, variant, 0, keys_each));
	if (variant.kind == FILTER)
		CHECK_EQ(filter_hits(shared.filter, 0, keys_each), keys_each);
	else
		check_count(shared.sketch, variant.precision, keys_each);
	destroy(own);
}

TEST(threads_may_all_read_any_handle_and_each_write_their_own, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		EACH (n, fills) {
			share(v, *n);
			add_range(shared, 0, *n);
			run_threads(4, read_shared_and_write_own);
			destroy(shared);
		}
	}
}
