/* A bad column is refused whole: no handle and no output changes, however late the fault lies. */
#include "support/column.h"
#include "support/guard.h"

enum {
	ROWS = 700,
	FIRST = 3
};

static xtc_prob_column_t sound(xtc_prob_shape_t shape)
{
	static uint8_t text[ROWS + sizeof(uint64_t)];
	static struct row rows[ROWS];

	fill_random(text, sizeof(text), 1);
	for (size_t i = 0; i < ROWS; i++)
		rows[i] = (struct row){{text + i, sizeof(uint64_t)}, i % 100 == 50};
	return column_of(shape, rows, ROWS, FIRST);
}

static void check_code(const xtc_prob_column_t *column, int code)
{
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		uint8_t answers[ROWS], untouched[ROWS];
		size_t hits = 77;

		memset(answers, 0x5a, ROWS);
		memset(untouched, 0x5a, ROWS);
		CHECK_EQ(add_column(s, column), code);
		if (v.kind == FILTER) {
			CHECK_EQ(xtc_bloom_maybe_contains_column(s.filter, column, answers, &hits),
			         code);
			CHECK_EQ(xtc_bloom_test_and_add_column(s.filter, column, answers, &hits),
			         code);
		}
		CHECK_EQ(holds(s, v, 0, 10), code != XTC_OK);
		if (code != XTC_OK)
			CHECK(hits == 77 && memcmp(answers, untouched, ROWS) == 0);
		destroy(s);
	}
}

#define CHECK_CODE_WITH(column, field, value, code)                                                \
	do {                                                                                       \
		xtc_prob_column_t changed = (column);                                              \
		changed.field = value;                                                             \
		note("shape %u with %s = %s", (column).shape, #field, #value);                     \
		check_code(&changed, code);                                                        \
	} while (0)

TEST(column_errors_of_null_arguments, ANYWHERE)
{
	const xtc_prob_column_t column = sound(XTC_PROB_FIXED);
	uint8_t answers[ROWS] = {9};
	size_t hits = 77;

	check_code(NULL, XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_add_column(NULL, &column), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_add_column(NULL, &column), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_maybe_contains_column(NULL, &column, answers, &hits), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_test_and_add_column(NULL, &column, answers, &hits), XTC_E_INVAL);
	CHECK(answers[0] == 9 && hits == 77);
}

TEST(column_errors_of_fields, ANYWHERE)
{
	EACH (shape, shapes) {
		const xtc_prob_column_t column = sound(*shape);
		check_code(&column, XTC_OK);
		CHECK_CODE_WITH(column, shape, XTC_PROB_IDS + 1, XTC_E_INVAL);
		CHECK_CODE_WITH(column, shape, 256 + *shape, XTC_E_INVAL);
		CHECK_CODE_WITH(column, shape, UINT32_MAX, XTC_E_INVAL);
		CHECK_CODE_WITH(column, reserved, 1, XTC_E_VERSION);
		CHECK_CODE_WITH(column, data, NULL, XTC_E_INVAL);
		if (column.offsets)
			CHECK_CODE_WITH(column, offsets, NULL, XTC_E_INVAL);
	}
}

TEST(column_errors_of_sizes_that_overflow, ANYWHERE)
{
	EACH (shape, shapes) {
		const xtc_prob_column_t column = sound(*shape);
		CHECK_CODE_WITH(column, n, SIZE_MAX, XTC_E_INVAL);
		CHECK_CODE_WITH(column, n, SIZE_MAX - FIRST, XTC_E_INVAL);
		CHECK_CODE_WITH(column, n, SIZE_MAX / 4 + 1, XTC_E_INVAL);
		CHECK_CODE_WITH(column, first, SIZE_MAX, XTC_E_INVAL);
		CHECK_CODE_WITH(column, first, SIZE_MAX - ROWS, XTC_E_INVAL);
		CHECK_CODE_WITH(column, first, SIZE_MAX / 4 + 1, XTC_E_INVAL);
	}
	const xtc_prob_column_t fixed = sound(XTC_PROB_FIXED);
	CHECK_CODE_WITH(fixed, width, SIZE_MAX, XTC_E_INVAL);
	CHECK_CODE_WITH(fixed, width, SIZE_MAX / (FIRST + ROWS) + 1, XTC_E_INVAL);
}

static void check_offset(size_t row, int64_t offset)
{
	static int32_t narrow[FIRST + ROWS + 1];
	static int64_t wide[FIRST + ROWS + 1];
	xtc_prob_column_t column = sound(XTC_PROB_OFFSETS64);

	memcpy(wide, column.offsets, sizeof(wide));
	wide[FIRST + row] = offset;
	note("offset %lld in row %zu", (long long)offset, row);
	column.offsets = wide;
	check_code(&column, XTC_E_INVAL);
	if (offset != (int32_t)offset)
		return;
	for (size_t i = 0; i < LENGTH(wide); i++)
		narrow[i] = (int32_t)wide[i];
	column.shape = XTC_PROB_OFFSETS32;
	column.offsets = narrow;
	check_code(&column, XTC_E_INVAL);
}

/* Row 50 is null, and its offsets count too. */
TEST(column_errors_of_negative_or_decreasing_offsets, ANYWHERE)
{
	const size_t places[] = {0, 1, 2, 7, 8, 50, 51, 64, 255, 256, ROWS - 2, ROWS - 1, ROWS};

	EACH (row, places) {
		const int64_t right = FIRST + 8 * (int64_t)*row;
		check_offset(*row, -1);
		check_offset(*row, INT32_MIN);
		check_offset(*row, INT64_MIN);
		if (*row > 0)
			check_offset(*row, right - 9);
		if (*row < ROWS) {
			check_offset(*row, right + 9);
			check_offset(*row, INT32_MAX);
			check_offset(*row, right + (INT64_C(1) << 32));
			check_offset(*row, INT64_MAX);
		}
	}
}

/* The struct ends at a guard page, so nothing past its stated size can be read. */
TEST(column_may_be_longer_only_by_zeros, ANYWHERE)
{
	const size_t known = sizeof(xtc_prob_column_t);
	const struct guarded pages = guarded_map(2 * known);
	xtc_prob_column_t padded[2] = {sound(XTC_PROB_IDS)};

	for (size_t size = sizeof(size); size <= sizeof(padded); size += sizeof(size)) {
		padded->size = size;
		uint8_t *placed = guarded_place(pages, padded, size);
		note("size %zu", size);
		check_code((void *)placed, size < known ? XTC_E_INVAL : XTC_OK);
		if (size > known) {
			placed[size - 1] = 1;
			check_code((void *)placed, XTC_E_VERSION);
		}
	}
	CHECK_CODE_WITH(*padded, size, 0, XTC_E_INVAL);
	guarded_unmap(pages);
}
