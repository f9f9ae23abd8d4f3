/* The filter with fingerprints. The tests that visit every variant cover its ordinary calls. */
#include <math.h>
#include <sys/resource.h>

#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

enum {
	MILLION = 1000000,
	BATCH = 1000,
	PARTS = 256
};

static struct variant hinted(size_t hint)
{
	struct variant v = usual(FILTER, XTC_BLOOM_FINGERPRINTS);

	v.capacity = hint;
	return v;
}

static struct subject with_integers(struct variant v, uint64_t first, uint64_t end)
{
	struct subject s = empty(v);

	add_integers(s, first, end);
	return s;
}

/* An allocator that knows its peak, and grants only so many more requests. */
static struct {
	size_t bytes, peak, grants;
} meter = {.grants = SIZE_MAX};

static void *allocate_metered(__attribute__((unused)) void *context, size_t size)
{
	if (meter.grants == 0)
		return NULL;
	meter.grants--;
	if ((meter.bytes += size) > meter.peak)
		meter.peak = meter.bytes;
	return malloc(size);
}

static void release_metered(__attribute__((unused)) void *context, void *block, size_t size)
{
	meter.bytes -= size;
	free(block);
}

static struct variant metered(size_t hint)
{
	static const xtc_prob_allocator_t allocator = {allocate_metered, release_metered, NULL};
	struct variant v = hinted(hint);

	v.allocator = &allocator;
	return v;
}

/* The keys are those of add_integers. */
static int test_and_add_batch(struct subject s, uint64_t first, size_t *hits)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;
	uint64_t keys[BATCH];

	for (; column.n < BATCH; column.n++)
		keys[column.n] = first + column.n;
	column.shape = XTC_PROB_FIXED;
	column.width = sizeof(*keys);
	column.data = keys;
	return xtc_bloom_test_and_add_column(s.filter, &column, NULL, hits);
}

TEST(fingerprints_grow_and_hash_with_xxh128_by_default, ANYWHERE)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	struct subject s = unmade(FILTER);

	opts.flags = XTC_BLOOM_FINGERPRINTS;
	CHECK_OK(xtc_bloom_create_ex(&opts, &s.filter));
	CHECK_RANGE(filter_info(s.filter).bytes, 1, 64 << 10);
	add_range(s, 0, 20000);

	const xtc_bloom_info_t info = filter_info(s.filter);
	CHECK_EQ(info.flags, XTC_BLOOM_FINGERPRINTS | XTC_BLOOM_GROW);
	CHECK_EQ(info.hash, XTC_PROB_HASH_XXH128);
	CHECK_EQ(info.n_estimated, 20000);
	CHECK(info.fp_rate_now == ldexp(20000, -72));
	clear(s);
	CHECK_RANGE(filter_info(s.filter).bytes, 1, 64 << 10);
	destroy(s);
}

TEST(fingerprints_refuse_narrow_hashes_other_flags_and_placement, ANYWHERE)
{
	const uint32_t hashes[] = {XTC_PROB_HASH_XXH3, XTC_PROB_HASH_FNV1A},
	               flags[] = {XTC_BLOOM_BLOCKED, XTC_PROB_CONCURRENT};
	static _Alignas(64) uint8_t memory[1 << 17];
	struct subject out = unmade(FILTER), s = holding(hinted(1), 0, 10);
	struct bytes stored = exported(s);
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;

	for (size_t i = 0; i < 2; i++) {
		struct variant narrow = hinted(1), flagged = hinted(1);

		narrow.hash = hashes[i];
		flagged.flags |= flags[i];
		CHECK_EQ(create_ex(narrow, &out), XTC_E_INVAL);
		CHECK_EQ(create_ex(flagged, &out), XTC_E_INVAL);
		CHECK_EQ(xtc_bloom_view(stored.data, stored.len, i ? XTC_PROB_TRUSTED : 0, &storage,
		                        &view),
		         XTC_E_INVAL);
	}
	CHECK_EQ(footprint(hinted(1)), 0);
	CHECK_EQ(create_in(hinted(1), memory, sizeof(memory), &out), XTC_E_INVAL);
	const xtc_bloom_opts_t opts = filter_options(hinted(1));
	enter_scratch();
	CHECK_EQ(xtc_bloom_open("shared", &opts, &out.filter), XTC_E_INVAL);
	CHECK(out.handle == UNTOUCHED);
	free(stored.data);
	destroy(s);
}

TEST(fingerprints_store_the_same_bytes_for_any_order_hint_and_rate, ANYWHERE)
{
	const uint64_t counts[] = {0, 1, 3000, 70000};
	struct variant other = hinted(300000);

	other.rate = 1e-9;
	EACH (n, counts) {
		struct subject s = holding(hinted(0), 0, *n), backwards = empty(other);
		struct bytes stored = exported(s);
		xtc_bloom_opts_t peeked = XTC_BLOOM_OPTS_INIT;

		for (uint64_t key = *n; key-- > 0;)
			add_range(backwards, key, key + 1);
		CHECK(exports(backwards, stored));
		CHECK_RANGE(stored.len, 8 * *n, 9 * *n + 4096);
		CHECK_OK(xtc_bloom_peek(stored.data, 64, &peeked));
		CHECK_EQ(peeked.n_expected, *n ? *n : 1);
		CHECK_EQ(peeked.flags, XTC_BLOOM_FINGERPRINTS | XTC_BLOOM_GROW);
		free(stored.data);
		destroy(s);
		destroy(backwards);
	}
}

TEST(fingerprints_need_no_more_memory_up_to_their_hint, ANYWHERE)
{
	struct subject s = empty(metered(100000));

	meter.grants = 0;
	add_integers(s, 0, 100000);
	CHECK_EQ(filter_info(s.filter).n_estimated, 100000);
	destroy(s);
}

TEST(fingerprints_take_an_absurd_hint_as_a_large_one, NATIVE)
{
	struct subject s = holding(hinted(SIZE_MAX), 0, 3);

	CHECK_RANGE(filter_info(s.filter).bytes, 1 << 30, 1.01 * (1 << 30));
	destroy(s);
}

TEST(fingerprints_of_any_sizes_combine_with_their_own_kind, ANYWHERE)
{
	struct variant misfits[] = {hinted(1), hinted(1), usual(FILTER, 0),
	                            usual(FILTER, XTC_BLOOM_GROW)};
	struct subject small = holding(hinted(1), 0, 100), large = holding(hinted(1), 60, 50000);
	struct subject both = reloaded(large);

	misfits[0].seed = 1;
	misfits[1].hash = XTC_PROB_HASH_MURMUR3;
	misfits[2].hash = misfits[3].hash = XTC_PROB_HASH_XXH128;
	EACH (v, misfits) {
		struct subject misfit = empty(*v);
		CHECK_EQ(merge(small, misfit), XTC_E_INVAL);
		CHECK_EQ(merge(misfit, small), XTC_E_INVAL);
		CHECK_EQ(xtc_bloom_intersect(small.filter, misfit.filter), XTC_E_INVAL);
		CHECK_EQ(xtc_bloom_intersect(misfit.filter, small.filter), XTC_E_INVAL);
		destroy(misfit);
	}
	CHECK_OK(xtc_bloom_intersect(both.filter, small.filter));
	CHECK(holds(both, hinted(1), 60, 100));
	CHECK_RANGE(filter_info(both.filter).bytes, 1, 64 << 10);
	CHECK_OK(merge(small, large));
	CHECK(holds(small, hinted(1), 0, 50000));
	destroy(small);
	destroy(large);
	destroy(both);
}

/* Only 64 bits are passed, and all are kept. */
TEST(fingerprints_of_the_hash_calls_are_exact, ANYWHERE)
{
	struct subject s = empty(hinted(1));

	for (uint64_t i = 0; i < 50000; i++) {
		CHECK(!xtc_bloom_maybe_contains_hash(s.filter, i << 40));
		add_hash(s, i << 40);
		CHECK(xtc_bloom_maybe_contains_hash(s.filter, i << 40));
	}
	CHECK_EQ(filter_info(s.filter).n_estimated, 50000);
	destroy(s);
}

/* Up to 4 million keys, the filter doubles twice. Its worst size is just after the first time. */
TEST(fingerprints_lose_no_key_and_peak_at_22_bytes_for_each, HEAVY)
{
	struct subject s = empty(metered(1));
	size_t hits;

	for (uint64_t keys = 0; keys < 4 * MILLION; keys += BATCH) {
		note("%u keys", (unsigned)keys);
		CHECK(test_and_add_batch(s, keys, &hits) == XTC_OK && hits == 0);
		CHECK(keys < MILLION || meter.peak <= 22 * keys);
	}
	CHECK_EQ(filter_info(s.filter).bytes, meter.bytes);
	CHECK_EQ(integer_hits(s.filter, 0, 4 * MILLION), 4 * MILLION);
	destroy(s);
}

TEST(fingerprints_peak_at_22_resident_bytes_per_key, HEAVY | NATIVE | DIRECT)
{
	struct subject s = with_integers(hinted(1), 0, BATCH);
	const uint64_t before = process_status("VmRSS:");

	for (uint64_t keys = BATCH; keys < 4 * MILLION; keys += BATCH) {
		note("%u keys", (unsigned)keys);
		add_integers(s, keys, keys + BATCH);
		CHECK(keys < MILLION || 1024 * (process_status("VmHWM:") - before) <= 22 * keys);
	}
	destroy(s);
}

/* Room for the sum of the two counts would be twice as much. */
TEST(fingerprints_merge_and_import_within_22_bytes_per_key, HEAVY)
{
	struct subject s = with_integers(metered(1), 0, 1500000);
	struct subject other = with_integers(hinted(1), 1000, 1800000);

	CHECK_OK(merge(s, other));
	CHECK_RANGE(meter.peak, 0, 22 * 1800000);
	destroy(other);
	other = reloaded(s);
	CHECK_EQ(filter_info(other.filter).n_estimated, 1800000);
	CHECK_RANGE(filter_info(other.filter).bytes, 0, 22 * 1800000);
	destroy(other);
	destroy(s);
}

static void check_starved(struct subject s, uint64_t keys, double rate)
{
	const double trials = 20000, error = sqrt(rate * (1 - rate) / trials);

	CHECK_EQ(integer_hits(s.filter, 0, keys), keys);
	CHECK(filter_info(s.filter).fp_rate_now == rate);
	CHECK_RANGE(integer_hits(s.filter, ABSENT, ABSENT + trials) / trials, rate - 4 * error,
	            rate + 4 * error);
}

TEST(fingerprints_without_memory_forget_no_key_and_say_so, ANYWHERE)
{
	struct subject s = empty(metered(1)), merged = empty(hinted(1));
	size_t hits;

	meter.grants = 0;
	CHECK_OK(test_and_add_batch(s, 0, &hits));
	add_integers(s, 1000, 3000);
	CHECK_EQ(test_and_add_batch(s, 3000, &hits), XTC_E_NOMEM);
	const double rate = filter_info(s.filter).fp_rate_now;
	CHECK_RANGE(rate, 0.25, 0.75);
	check_starved(s, 4000, rate);

	struct subject again = reloaded(s);
	check_starved(again, 4000, rate);
	CHECK_OK(merge(merged, s));
	check_starved(merged, 4000, rate);
	CHECK_OK(xtc_bloom_intersect(merged.filter, again.filter));
	check_starved(merged, 4000, rate);

	/* The full parts stay full, so a column that meets them still fails. */
	meter.grants = SIZE_MAX;
	CHECK_EQ(test_and_add_batch(s, 4000, &hits), XTC_E_NOMEM);
	check_starved(s, 5000, rate);
	clear(s);
	CHECK(test_and_add_batch(s, 4000, &hits) == XTC_OK && hits == 0);
	destroy(s);
	destroy(again);
	destroy(merged);
}

static uint64_t seen_singly(struct subject s, uint64_t first, uint64_t end)
{
	uint64_t seen = 0;

	for (uint64_t key = first; key < end; key++)
		seen += xtc_bloom_test_and_add(s.filter, &key, sizeof(key));
	return seen;
}

/* A program drops the keys that are called seen, so a full part must not guess. */
TEST(fingerprints_without_memory_call_only_the_keys_they_hold_seen, ANYWHERE)
{
	struct subject s = empty(metered(1));
	size_t hits;

	meter.grants = 0;
	CHECK_EQ(seen_singly(s, 0, 20000), 0);
	CHECK(filter_info(s.filter).fp_rate_now == 1);
	CHECK(test_and_add_batch(s, 20000, &hits) == XTC_E_NOMEM && hits == 0);
	CHECK_EQ(integer_hits(s.filter, 0, 21000), 21000);

	CHECK(test_and_add_batch(s, 0, &hits) == XTC_OK && hits == BATCH);
	CHECK_EQ(seen_singly(s, 0, 21000), filter_info(s.filter).n_estimated);
	struct subject again = reloaded(s);
	CHECK_EQ(seen_singly(again, 21000, 22000), 0);
	destroy(s);
	destroy(again);
}

/* These keys take the filter to several blocks. One refusal costs nothing but the error. */
TEST(fingerprints_survive_the_refusal_of_each_request, HEAVY)
{
	enum {
		KEYS = 230000
	};
	struct variant v = hinted(1);
	size_t hits;

	v.allocator = &heap_allocator;
	struct subject whole = with_integers(v, 0, KEYS);
	const size_t to_create = 2, to_grow = heap.requests - to_create;
	for (size_t nth = 1; nth <= to_grow; nth++) {
		struct subject s = empty(v);
		unsigned failures = 0;

		note("request %zu", nth);
		heap_refuse(nth);
		for (uint64_t keys = 0; keys < KEYS; keys += BATCH) {
			failures += test_and_add_batch(s, keys, &hits) == XTC_E_NOMEM;
			CHECK_EQ(hits, 0);
		}
		CHECK(failures == 1 && same(s, whole));
		destroy(s);
	}
	destroy(whole);
	CHECK(to_grow > 8 && heap.blocks == 0);
}

TEST(fingerprints_are_not_copied_or_combined_without_memory, HEAVY)
{
	enum {
		COPY,
		MERGE,
		INTERSECT,
		CALLS
	};
	struct subject s = with_integers(metered(1), 0, 20000), out = unmade(FILTER);
	struct subject other = with_integers(hinted(1), 10000, 230000);

	for (int call = 0; call < CALLS; call++) {
		struct bytes before = exported(s);
		size_t grants = 0;

		for (;; grants++) {
			meter.grants = grants;
			const int code = call == COPY ? copy(s, &out)
			                 : call == MERGE
			                     ? merge(s, other)
			                     : xtc_bloom_intersect(s.filter, other.filter);
			if (code == XTC_OK)
				break;
			CHECK(code == XTC_E_NOMEM && exports(s, before));
		}
		CHECK(grants > 4);
		free(before.data);
	}
	CHECK(same(s, other));
	destroy(s);
	destroy(other);
	destroy(out);
	CHECK_EQ(meter.bytes, 0);
}

TEST(fingerprints_meet_a_limit_of_the_address_space, DIRECT | NATIVE)
{
	struct subject s = with_integers(hinted(1), 0, 300000), out = unmade(FILTER);

	enter_scratch();
	const uint64_t limit = set_limit(RLIMIT_AS, address_space() + (1 << 20));
	add_integers(s, 300000, 1000000);
	CHECK_EQ(seen_singly(s, 1000000, 1100000), 0);
	CHECK_OK(save(s, "filter"));
	CHECK_EQ(load("filter", &out), XTC_E_NOMEM);
	CHECK_EQ(xtc_bloom_map("filter", 0, &out.filter), XTC_E_NOMEM);
	set_limit(RLIMIT_AS, limit);
	CHECK_OK(load("filter", &out));
	CHECK_EQ(integer_hits(out.filter, 0, 1100000), 1100000);
	CHECK_RANGE(filter_info(out.filter).fp_rate_now, 1.0 / PARTS, 1);
	destroy(out);
	destroy(s);
}

static struct subject shared;
static struct bytes shared_export;

static void store_or_look_up(unsigned thread)
{
	if (thread % 2)
		CHECK(exports(shared, shared_export));
	else
		CHECK_EQ(integer_hits(shared.filter, 0, 200000), 100000);
}

TEST(fingerprints_are_stored_beside_other_readers, ANYWHERE)
{
	shared = with_integers(hinted(1), 0, 100000);
	shared_export = exported(shared);
	run_threads(4, store_or_look_up);
	free(shared_export.data);
	destroy(shared);
}
