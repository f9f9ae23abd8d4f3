#include "column.h"

#include <sys/mman.h>

#include "guard.h"

const xtc_prob_shape_t shapes[] = {XTC_PROB_SPANS, XTC_PROB_FIXED, XTC_PROB_OFFSETS32,
                                   XTC_PROB_OFFSETS64, XTC_PROB_IDS};

static struct guarded key_pages, index_pages, valid_pages;

static void protect_all(int protection)
{
	if (!key_pages.start) {
		key_pages = guarded_map(MOST_ROWS * LONGEST_KEY);
		index_pages = guarded_map(MOST_ROWS * sizeof(xtc_prob_key_t));
		valid_pages = guarded_map(MOST_ROWS / 8);
	}
	guarded_protect(key_pages, protection);
	guarded_protect(index_pages, protection);
	guarded_protect(valid_pages, protection);
}

/* Returns where the first of the keys begins. They lie back to back, null ones too. */
static uint8_t *place_keys(const struct row *rows, size_t n)
{
	uint8_t *start = key_pages.end;

	while (n-- > 0) {
		start -= rows[n].key.len;
		memcpy(start, rows[n].key.data, rows[n].key.len);
	}
	return start;
}

static const void *place_spans(const uint8_t *key, const struct row *rows, size_t n, size_t first)
{
	const xtc_prob_key_t unreadable = {key_pages.end, 9};
	xtc_prob_key_t *spans = (xtc_prob_key_t *)index_pages.end - (first + n);

	for (size_t i = 0; i < first; i++)
		spans[i] = unreadable;
	for (size_t i = 0; i < n; key += rows[i++].key.len)
		spans[first + i] =
		    rows[i].is_null ? unreadable : (xtc_prob_key_t){key, rows[i].key.len};
	return spans;
}

/* The keys begin `first` bytes into the data. */
static const void *place_offsets(size_t size, const struct row *rows, size_t n, size_t first)
{
	uint8_t *offsets = index_pages.end - (first + n + 1) * size;
	int64_t offset = (int64_t)first;

	memset(offsets, 0xff, first * size);
	for (size_t i = 0; i <= n; i++) {
		if (size == sizeof(int32_t))
			((int32_t *)offsets)[first + i] = (int32_t)offset;
		else
			((int64_t *)offsets)[first + i] = offset;
		offset += i < n ? (int64_t)rows[i].key.len : 0;
	}
	return offsets;
}

static const uint8_t *place_validity(const struct row *rows, size_t n, size_t first)
{
	const size_t size = (first + n + 7) / 8;
	uint8_t *valid = valid_pages.end - size;
	bool any_null = false;

	memset(valid, 0xff, size);
	for (size_t i = 0; i < n; i++) {
		valid[(first + i) / 8] ^= (uint8_t)(rows[i].is_null << (first + i) % 8);
		any_null |= rows[i].is_null;
	}
	/* As in Arrow, a column without nulls may have the bits or not. */
	return any_null || n % 2 ? valid : NULL;
}

xtc_prob_column_t column_of(xtc_prob_shape_t shape, const struct row *rows, size_t n, size_t first)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	CHECK(first + n < MOST_ROWS);
	protect_all(PROT_READ | PROT_WRITE);
	const uint8_t *keys = place_keys(rows, n);
	column.shape = shape;
	column.first = first;
	column.n = n;
	column.valid = place_validity(rows, n, first);
	switch (shape) {
	case XTC_PROB_SPANS:
		column.data = place_spans(keys, rows, n, first);
		break;
	case XTC_PROB_FIXED:
		column.width = n > 0 ? rows[0].key.len : 1;
		column.data = keys - first * column.width;
		break;
	case XTC_PROB_IDS:
		column.data = keys - first * sizeof(uint64_t);
		break;
	default:
		column.data = keys - first;
		column.offsets =
		    place_offsets(shape == XTC_PROB_OFFSETS32 ? sizeof(int32_t) : sizeof(int64_t),
		                  rows, n, first);
	}
	protect_all(PROT_READ);
	return column;
}

int add_column(struct subject s, const xtc_prob_column_t *keys)
{
	return s.kind == FILTER ? xtc_bloom_add_column(s.filter, keys)
	                        : xtc_hll_add_column(s.sketch, keys);
}

static uint64_t id_of(struct row row)
{
	uint64_t id;

	CHECK_EQ(row.key.len, sizeof(id));
	memcpy(&id, row.key.data, sizeof(id));
	return id;
}

void add_row(struct subject s, xtc_prob_shape_t shape, struct row row)
{
	if (row.is_null)
		return;
	if (shape == XTC_PROB_IDS)
		add_hash(s, id_of(row));
	else
		add(s, row.key.data, row.key.len);
}

bool has_row(const xtc_bloom_t *b, xtc_prob_shape_t shape, struct row row)
{
	if (row.is_null)
		return false;
	return shape == XTC_PROB_IDS ? xtc_bloom_maybe_contains_hash(b, id_of(row))
	                             : xtc_bloom_maybe_contains(b, row.key.data, row.key.len);
}
