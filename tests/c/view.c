/* A view reads an export where it lies. */
#include <sys/mman.h>

#include "support/guard.h"
#include "support/subject.h"

enum {
	HEADER_SIZE = 64
};

static const unsigned trusts[] = {0, XTC_PROB_TRUSTED};

static struct subject view_of(const void *stored, size_t len, unsigned flags,
                              xtc_bloom_view_t *storage)
{
	const xtc_bloom_t *view;

	fill_random(storage, sizeof(*storage), len);
	CHECK_OK(xtc_bloom_view(stored, len, flags, storage, &view));
	return (struct subject){FILTER, .filter = (xtc_bloom_t *)view};
}

static void check_refused(const void *stored, size_t len, unsigned flags, int code)
{
	xtc_bloom_view_t storage, before;
	const xtc_bloom_t *view = UNTOUCHED;

	fill_random(&storage, sizeof(storage), 1);
	before = storage;
	CHECK_EQ(xtc_bloom_view(stored, len, flags, &storage, &view), code);
	CHECK(view == UNTOUCHED && memcmp(&storage, &before, sizeof(storage)) == 0);
}

static void check_const_calls(struct subject view, struct subject s, struct variant v)
{
	struct subject twin = unmade(FILTER), both = holding(v, 0, 0);
	xtc_bloom_info_t got = filter_info(view.filter), want = filter_info(s.filter);

	CHECK_EQ(filter_hits(view.filter, 0, 3000), filter_hits(s.filter, 0, 3000));
	CHECK_EQ(integer_hits(view.filter, 0, 3000), integer_hits(s.filter, 0, 3000));
	CHECK_EQ(xtc_bloom_maybe_contains_hash(view.filter, 7), 1);
	want.bytes = 0;
	CHECK(memcmp(&got, &want, sizeof(got)) == 0);
	CHECK(same(view, s));
	CHECK_OK(copy(view, &twin));
	CHECK_OK(merge(both, view));
	CHECK_OK(xtc_bloom_intersect(both.filter, view.filter));
	CHECK(same(twin, s) && same(both, s));
	destroy(twin);
	destroy(both);
}

static struct subject sample(struct variant v)
{
	struct subject s = holding(v, 0, 1000);

	add_integers(s, 0, 1000);
	add_hash(s, 7);
	return s;
}

TEST(view_serves_every_const_call_at_any_alignment, ANYWHERE)
{
	const size_t shifts[] = {0, 1, 3, 4, 8, 15, 63};

	EACH_VARIANT (v, FILTER) {
		struct subject s = sample(v);
		struct bytes stored = exported(s);
		struct guarded pages = guarded_map(stored.len + 64);
		struct variant plain = v;
		xtc_bloom_view_t storage;

		plain.flags &= ~XTC_PROB_CONCURRENT;
		struct subject want = sample(plain);
		EACH (shift, shifts) {
			note("at %zu", *shift);
			guarded_protect(pages, PROT_READ | PROT_WRITE);
			const void *place = memcpy(pages.start + *shift, stored.data, stored.len);
			guarded_protect(pages, PROT_READ);
			check_const_calls(view_of(place, stored.len, trusts[*shift % 2], &storage),
			                  want, plain);
		}
		guarded_unmap(pages);
		free(stored.data);
		destroy(want);
		destroy(s);
	}
}

/* That is why it takes the same time at any size. */
TEST(view_that_is_trusted_reads_only_the_header, ANYWHERE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 100);
	struct bytes stored = exported(s);
	struct guarded pages = guarded_map(HEADER_SIZE);
	xtc_bloom_view_t storage;

	view_of(guarded_place(pages, stored.data, HEADER_SIZE), stored.len, XTC_PROB_TRUSTED,
	        &storage);
	guarded_unmap(pages);
	free(stored.data);
	destroy(s);
}

TEST(view_refuses_bad_arguments_and_other_kinds, ANYWHERE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 100);
	struct subject others[] = {holding(usual(FILTER, XTC_BLOOM_GROW), 0, 100),
	                           holding(usual(SKETCH, 0), 0, 100)};
	struct bytes stored = exported(s);
	struct guarded pages = guarded_map(stored.len + 1);
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;

	for (unsigned flag = 1; flag != 0; flag <<= 1)
		if (flag != XTC_PROB_TRUSTED)
			check_refused(stored.data, stored.len, flag, XTC_E_INVAL);
	EACH (flags, trusts) {
		CHECK_EQ(xtc_bloom_view(stored.data, stored.len, *flags, NULL, &view), XTC_E_INVAL);
		CHECK_EQ(xtc_bloom_view(stored.data, stored.len, *flags, &storage, NULL),
		         XTC_E_INVAL);
		check_refused(NULL, stored.len, *flags, XTC_E_INVAL);
		for (size_t len = 0; len < stored.len; len++)
			check_refused(guarded_place(pages, stored.data, len), len, *flags,
			              XTC_E_INVAL);
		check_refused(memcpy(pages.start, stored.data, stored.len), stored.len + 1, *flags,
		              XTC_E_INVAL);
		pages.start[8] = 4;
		check_refused(pages.start, stored.len, *flags, XTC_E_VERSION);
		EACH (other, others) {
			struct bytes theirs = exported(*other);
			check_refused(theirs.data, theirs.len, *flags, XTC_E_INVAL);
			free(theirs.data);
		}
	}
	EACH (other, others)
		destroy(*other);
	guarded_unmap(pages);
	free(stored.data);
	destroy(s);
}

static void read_everything(struct subject view)
{
	xtc_bloom_info_t info = filter_info(view.filter);

	CHECK(info.bits_set <= info.bits);
	filter_hits(view.filter, 0, 100);
	integer_hits(view.filter, 0, 100);
	destroy(reloaded(view));
}

/* The export ends at a guard page, so a probe beyond it is a crash. */
TEST(view_of_damaged_bytes_is_refused_or_stays_in_bounds, ANYWHERE)
{
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		v.capacity = 100;
		struct subject s = holding(v, 0, 100);
		struct bytes stored = exported(s);
		struct guarded pages = guarded_map(stored.len);
		xtc_bloom_view_t storage;
		const xtc_bloom_t *view;

		for (size_t bit = 0; bit < 8 * stored.len; bit++) {
			uint8_t *place = guarded_place(pages, stored.data, stored.len);
			note("bit %zu", bit);
			place[bit / 8] ^= 1 << bit % 8;
			CHECK(xtc_bloom_view(place, stored.len, 0, &storage, &view) < 0);
			if (xtc_bloom_view(place, stored.len, XTC_PROB_TRUSTED, &storage, &view) <
			    0)
				CHECK(bit < 8 * HEADER_SIZE);
			else
				read_everything((struct subject){FILTER, .filter = (void *)view});
		}

		uint8_t *place = guarded_place(pages, stored.data, stored.len);
		struct subject opened = view_of(place, stored.len, 0, &storage);
		memset(place, 0xff, stored.len);
		read_everything(opened);
		guarded_unmap(pages);
		free(stored.data);
		destroy(s);
	}
}
