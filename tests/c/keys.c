/* What counts as a key, on every variant. */
#include "support/guard.h"
#include "support/subject.h"

enum {
	LONGEST = 4100
};

/* Every length to 300, and then those around the multiples of 512, where hashes change blocks. */
static size_t next_length(size_t len)
{
	return len < 300 || len % 512 == 511 || len % 512 == 0 ? len + 1 : len | 511;
}

/* For a subject of a few keys, where neither kind errs. */
static bool has(struct subject s, const void *key, size_t len)
{
	struct subject more = unmade(SKETCH);

	if (s.kind == FILTER)
		return xtc_bloom_maybe_contains(s.filter, key, len);
	CHECK_OK(copy(s, &more));
	add(more, key, len);
	bool known = xtc_hll_count(more.sketch) == xtc_hll_count(s.sketch);
	destroy(more);
	return known;
}

TEST(key_of_length_0_is_one_key_whatever_the_pointer, ANYWHERE)
{
	struct guarded pages = guarded_map(1);
	const void *pointers[] = {NULL, "", "text", pages.end};

	EACH_VARIANT (v, BOTH | GROWING) {
		EACH (added, pointers) {
			struct subject s = empty(v);
			CHECK(!has(s, *added, 0));
			add(s, *added, 0);
			EACH (asked, pointers)
				CHECK(has(s, *asked, 0));
			CHECK(!has(s, "", 1));
			destroy(s);
		}
	}
	guarded_unmap(pages);
}

TEST(key_that_is_null_with_a_length_is_ignored, ANYWHERE)
{
	const size_t lengths[] = {1, 8, 1000, SIZE_MAX};

	EACH_VARIANT (v, BOTH | GROWING) {
		struct subject s = empty(v);
		EACH (len, lengths)
			add(s, NULL, *len);
		CHECK(holds(s, v, 0, 0));
		destroy(s);
	}
	EACH_VARIANT (v, FILTER | GROWING) {
		v.capacity = 1;
		struct subject full = holding(v, 0, 20000);
		EACH (len, lengths) {
			CHECK_EQ(xtc_bloom_maybe_contains(full.filter, NULL, *len), 0);
			CHECK_EQ(xtc_bloom_test_and_add(full.filter, NULL, *len), 0);
		}
		destroy(full);
	}
}

TEST(key_depends_on_every_byte_and_on_its_length, ANYWHERE)
{
	const size_t lengths[] = {1, 3, 4, 8, 9, 16, 17, 36, 129, 241, 1025};
	uint8_t key[1026] = {0};

	EACH_VARIANT (v, BOTH | GROWING) {
		EACH (len, lengths) {
			struct subject s = empty(v);
			add(s, key, *len);
			note("length %zu", *len);
			CHECK(has(s, key, *len) && !has(s, key, *len - 1) &&
			      !has(s, key, *len + 1));
			for (size_t i = 0; i < *len; i++) {
				key[i] = (uint8_t)(1 << i % 8);
				CHECK(!has(s, key, *len));
				key[i] = 0;
			}
			destroy(s);
		}
	}
}

/* Goes through every function that takes one key, as the only key of a batch too. */
static void pass_key(struct subject s, const void *key, size_t len)
{
	const xtc_prob_key_t span = {key, len};

	add(s, key, len);
	add_many(s, &span, 1);
	add_fixed(s, key, len, 1);
	if (s.kind != FILTER)
		return;
	CHECK_EQ(xtc_bloom_maybe_contains(s.filter, key, len), 1);
	CHECK_EQ(xtc_bloom_test_and_add(s.filter, key, len), 1);
	CHECK_EQ(xtc_bloom_maybe_contains_many(s.filter, &span, 1, NULL), 1);
	CHECK_EQ(xtc_bloom_maybe_contains_fixed(s.filter, key, len, 1, NULL), 1);
}

/* The end of a page gives every alignment. Its next key overwrites each, so none can be kept. */
TEST(key_is_read_within_its_bounds_at_any_alignment, ANYWHERE)
{
	struct guarded pages = guarded_map(LONGEST);
	uint8_t key[LONGEST];

	EACH_VARIANT (v, BOTH | GROWING) {
		struct subject at_start = empty(v), at_end = empty(v);
		for (size_t len = 0; len <= LONGEST; len = next_length(len)) {
			note("length %zu", len);
			fill_random(key, len, len);
			pass_key(at_start, memcpy(pages.start, key, len), len);
			pass_key(at_end, guarded_place(pages, key, len), len);
		}
		CHECK(same(at_start, at_end));
		destroy(at_start);
		destroy(at_end);
	}
	guarded_unmap(pages);
}

TEST(key_given_as_a_hash_is_apart_from_byte_keys, ANYWHERE)
{
	EACH_VARIANT (v, BOTH | GROWING) {
		struct subject s = empty(v);
		for (uint64_t id = 0; id < 10; id++) {
			add_hash(s, id);
			CHECK(!has(s, &id, sizeof(id)));
		}
		destroy(s);
	}
}

/* Counters in the low, middle or high bits are as weak as a hash can be. */
static const int shifts[] = {0, 20, 48};

TEST(key_given_as_a_weak_hash_is_counted_well, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH) {
		EACH (shift, shifts) {
			struct subject s = empty(v);
			for (uint64_t id = 0; id < 20000; id++)
				add_hash(s, id % 10000 << *shift);
			note("shift %d", *shift);
			check_count(s.sketch, v.precision, 10000);
			destroy(s);
		}
	}
}

TEST(key_given_as_a_weak_hash_is_filtered_well, ANYWHERE)
{
	EACH_VARIANT (v, FILTER) {
		EACH (shift, shifts) {
			struct subject s = empty(v);
			int found = 0, errors = 0;
			for (uint64_t id = 0; id < v.capacity; id++)
				add_hash(s, id << *shift);
			for (uint64_t id = 0; id < v.capacity + 20000; id++)
				*(id < v.capacity ? &found : &errors) +=
				    xtc_bloom_maybe_contains_hash(s.filter, id << *shift);
			note("shift %d", *shift);
			CHECK_EQ(found, v.capacity);
			/* At most 200 are due. With the filter's own luck, the deviation is 17. */
			CHECK_RANGE(errors, 0, 200 + 5 * 17);
			destroy(s);
		}
	}
}

/* MurmurHash3 gives 0 for the empty key, and for as many zero bytes as its seed. */
TEST(key_that_hashes_to_zero_sets_a_bit_for_each_probe, ANYWHERE)
{
	const char zeros[8] = {0};
	struct variant v = usual(FILTER, 0);

	v.hash = XTC_PROB_HASH_MURMUR3;
	for (v.seed = 0; v.seed <= sizeof(zeros); v.seed++) {
		struct subject s = empty(v);
		add(s, zeros, v.seed);
		CHECK_EQ(filter_info(s.filter).bits_set, filter_info(s.filter).probes);
		destroy(s);
	}
}
