/* Import and load refuse bytes that were cut, extended or changed by accident. */
#include "support/guard.h"
#include "support/heap.h"
#include "support/subject.h"

static struct guarded pages;

static void check_import_refuses(enum kind kind, const uint8_t *data, size_t len, bool as_newer)
{
	struct subject out = unmade(kind);
	int code = import(guarded_place(pages, data, len), len, &out);

	CHECK(code == XTC_E_INVAL || (as_newer && code == XTC_E_VERSION));
	CHECK(out.handle == UNTOUCHED);
}

static void check_load_refuses(enum kind kind, const uint8_t *data, size_t len, bool as_newer)
{
	struct subject out = unmade(kind);

	write_file("damaged", data, len);
	int code = load("damaged", &out);
	CHECK(code == XTC_E_INVAL || (as_newer && code == XTC_E_VERSION));
	CHECK(out.handle == UNTOUCHED);
}

typedef void refusal_check(enum kind, const uint8_t *, size_t, bool as_newer);

/* Takes every step-th prefix and bit. */
static void damage(struct subject s, size_t step, refusal_check *check_refuses)
{
	struct bytes stored = exported(s);
	uint8_t *data = memcpy(allocate(stored.len + 8), stored.data, stored.len);

	for (size_t len = 0; len < stored.len; len += step) {
		note("the first %zu of %zu bytes", len, stored.len);
		check_refuses(s.kind, data, len, false);
	}
	for (size_t bit = 0; bit < 8 * stored.len; bit += step) {
		const bool in_version = bit / 8 == 8 || bit / 8 == 9;
		note("bit %zu of %zu bytes", bit, stored.len);
		data[bit / 8] ^= (uint8_t)(1 << bit % 8);
		check_refuses(s.kind, data, stored.len, in_version);
		data[bit / 8] = stored.data[bit / 8];
	}
	note("the wrong length or kind");
	check_refuses(s.kind, data, stored.len - 1, false);
	check_refuses(s.kind, data, stored.len + 1, false);
	check_refuses(s.kind, data, stored.len + 8, false);
	check_refuses(BOTH & ~s.kind, data, stored.len, false);
	free(data);
	free(stored.data);
}

static void damage_every_form(size_t step, refusal_check *check_refuses)
{
	const uint64_t one_for_each_encoding[] = {0, 9, 110, 2000};

	pages = guarded_map(1 << 14);
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		v.capacity = 150;
		v.precision = 9;
		EACH (n, one_for_each_encoding) {
			if (v.flags & XTC_BLOOM_FINGERPRINTS && *n > 200)
				continue; /* It has one encoding, and would take long. */
			struct subject s = holding(v, 0, *n);
			damage(s, step, check_refuses);
			destroy(s);
		}
	}
}

TEST(damaged_import_of_every_prefix_and_bit, ANYWHERE)
{
	damage_every_form(1, check_import_refuses);
}

TEST(damaged_import_allocates_nothing, UNINSTRUMENTED)
{
	struct subject s = holding(usual(FILTER, 0), 0, 100),
	               t = holding(usual(SKETCH, 0), 0, 2000);

	pages = guarded_map(5000);
	heap_watch();
	const size_t requests = heap.requests;
	damage(s, 3, check_import_refuses);
	damage(t, 3, check_import_refuses);
	CHECK_EQ(heap.requests, requests);
	destroy(s);
	destroy(t);
}

TEST(damaged_file_is_refused_with_no_leak, UNINSTRUMENTED)
{
	enter_scratch();
	heap_watch();
	damage_every_form(23, check_load_refuses);
	CHECK_EQ(heap.blocks, 0);
}

/* The checksum is a chain over pieces of 2^18 bytes, and load reads a piece at a time. */
TEST(damaged_piece_of_a_large_filter, ANYWHERE)
{
	struct variant v = usual(FILTER, 0);

	v.capacity = 500000;
	struct subject s = holding(v, 0, 1000);
	pages = guarded_map(export_size(s) + 8);
	enter_scratch();
	damage(s, 200003, check_import_refuses);
	damage(s, 200003, check_load_refuses);
	destroy(s);
}
