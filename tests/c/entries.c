/*
 * The entries of single calls, against their twins in Go. No entry adds to a concurrent handle, so
 * one with the same options shows what the twin does.
 */
#include "support/guard.h"
#include "support/subject.h"

enum {
	LONGEST = 3100, /* past the entries' limit */
	HEADER = 64,
	CHECKSUM = 8
};

/* The halves of a seed are used apart, and sums with it may carry. */
static const uint64_t seeds[] = {0, 1, UINT64_C(1) << 32, UINT64_C(0xfedcba9876543210), UINT64_MAX};

/* Every length to 260, and then those around the multiples of 64, where XXH3 takes another stripe.
 */
static size_t next_length(size_t len)
{
	return len < 260 || len % 64 == 63 || len % 64 == 0 ? len + 1 : len | 63;
}

static struct bytes payload(struct bytes export)
{
	return (struct bytes){export.data + HEADER, export.len - HEADER - CHECKSUM};
}

static void check_same_state(struct subject s, struct subject twin)
{
	struct bytes got = exported(s), want = exported(twin);

	CHECK(same_bytes(payload(got), payload(want)));
	free(got.data);
	free(want.data);
}

static struct subject twin_of(struct variant v)
{
	v.flags |= XTC_PROB_CONCURRENT;
	return empty(v);
}

/* Keys lie against the lower guard and the upper one in turn. */
static const uint8_t *random_key(struct guarded pages, size_t len, uint64_t number)
{
	uint8_t *key = number % 2 ? pages.start : pages.end - len;

	fill_random(key, len, LONGEST * number + len);
	return key;
}

/* A key was present if adding it to the twin sets no bit. */
static void compare_filters(struct subject s, struct subject twin, const uint8_t *key, size_t len,
                            unsigned way)
{
	const uint64_t id = len * way, bits_set = filter_info(twin.filter).bits_set;
	const bool by_id = way % 3 == 0;
	int answers[2];

	for (int i = 0; i < 2; i++) {
		const xtc_bloom_t *b = i ? twin.filter : s.filter;
		answers[i] = by_id ? xtc_bloom_maybe_contains_hash(b, id)
		                   : xtc_bloom_maybe_contains(b, key, len);
	}
	by_id ? add_hash(twin, id) : add(twin, key, len);
	const int present = filter_info(twin.filter).bits_set == bits_set;

	CHECK_EQ(answers[0], present);
	CHECK_EQ(answers[1], present);
	if (way % 3 == 1)
		CHECK_EQ(xtc_bloom_test_and_add(s.filter, key, len), present);
	else
		by_id ? add_hash(s, id) : add(s, key, len);
	check_same_state(s, twin);
}

static void compare_filters_of(struct variant v)
{
	struct guarded pages = guarded_map(LONGEST);
	struct subject s = empty(v), twin = twin_of(v);

	/* The filter ends up overfull, so that many keys miss by one bit or by none. */
	for (unsigned way = 0; way < 6; way++) {
		for (size_t len = 0; len <= LONGEST; len = next_length(len)) {
			note("flags %u, rate %g, way %u, length %zu", v.flags, v.rate, way, len);
			compare_filters(s, twin, random_key(pages, len, way), len, way);
		}
	}
	destroy(s);
	destroy(twin);
	guarded_unmap(pages);
}

TEST(entries_of_filters_match_the_twin, ANYWHERE)
{
	struct variant v = usual(FILTER, 0);

	v.capacity = 800;
	EACH (seed, seeds) {
		v.seed = *seed;
		v.flags = XTC_BLOOM_BLOCKED;
		v.rate = 0.01;
		compare_filters_of(v);
		v.flags = 0;
		for (int probes = 1; probes <= 13; probes++) {
			v.rate = 1.0 / (1 << probes);
			compare_filters_of(v);
		}
	}
}

static void check_same_sketch(struct subject s, struct subject twin)
{
	check_same_state(s, twin);
	CHECK_EQ(xtc_hll_count(s.sketch), xtc_hll_count(twin.sketch));
	CHECK_EQ(sketch_info(s.sketch).additions, sketch_info(twin.sketch).additions);
}

TEST(entries_of_sketches_match_the_twin, ANYWHERE)
{
	struct guarded pages = guarded_map(LONGEST);
	struct variant v = usual(SKETCH, 0);

	EACH (seed, seeds) {
		v.seed = *seed;
		struct subject s = empty(v), twin = twin_of(v);

		/* The entries take over in the first pass, once the sketch has dropped its tokens.
		 */
		for (unsigned pass = 0; pass < 4; pass++) {
			for (size_t len = 0; len <= LONGEST; len = next_length(len)) {
				const uint8_t *key = random_key(pages, len, pass);

				note("pass %u, length %zu", pass, len);
				if (pass == 0 || pass == 3) {
					add_hash(s, LONGEST * pass + len);
					add_hash(twin, LONGEST * pass + len);
				} else {
					add(s, key, len);
					add(twin, key, len);
				}
				check_same_sketch(s, twin);
			}
		}
		destroy(s);
		destroy(twin);
	}
	guarded_unmap(pages);
}

static uint64_t undo_shift(uint64_t x, int shift)
{
	return x ^ x >> shift ^ x >> shift >> shift;
}

/* Adds the id that has this hash under seed 0, by undoing the steps of docs/format.md. */
static void add_with_hash(struct subject s, struct subject twin, uint64_t hash)
{
	hash = undo_shift(hash, 31) * UINT64_C(0x319642b2d24d8ec3);
	hash = undo_shift(hash, 27) * UINT64_C(0x96de1b173f119089);
	hash = (undo_shift(hash, 30) - UINT64_C(0xe220a8397b1dcdaf)) * UINT64_C(0xf1de83e19937733d);
	add_hash(s, hash);
	add_hash(twin, hash);
}

TEST(entries_raise_every_register_by_every_rank, ANYWHERE)
{
	enum {
		PRECISION = 4,
		HIGHEST = 65 - PRECISION
	};
	const uint64_t rank_0 = UINT64_C(1) << (64 - PRECISION);
	struct variant v = usual(SKETCH, 0);

	v.precision = PRECISION;
	struct subject start = empty(v), twin_start = twin_of(v), s = start, twin = twin_start;

	/* These end the tokens, and leave the first register empty. */
	for (uint64_t i = 1; i < 200; i++)
		add_with_hash(s, twin, ~(i << 40));
	for (int old = 3; old < 4 * (HIGHEST + 1); old++) {
		for (int rank = 1; rank <= HIGHEST; rank++) {
			note("rank %d, spare bits %d, then rank %d", old / 4, old % 4, rank);
			CHECK_OK(copy(start, &s));
			CHECK_OK(copy(twin_start, &twin));
			for (int below = 0; below < 3 && below < old / 4; below++)
				if ((4 | old % 4) & 4 >> below)
					add_with_hash(s, twin, rank_0 >> (old / 4 - below));
			add_with_hash(s, twin, rank_0 >> rank);
			check_same_state(s, twin);

			struct bytes stored = exported(s);
			CHECK_EQ(stored.data[HEADER] / 4 - 2, rank > old / 4 ? rank : old / 4);
			free(stored.data);
			destroy(s);
			destroy(twin);
		}
	}
	destroy(start);
	destroy(twin_start);
}
