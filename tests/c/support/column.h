/* Lays keys out as a column of any shape. Each of its arrays ends at a guard page. */
#ifndef COLUMN_H
#define COLUMN_H

#include "subject.h"

enum {
	MOST_ROWS = 1200, /* with those before `first` */
	LONGEST_KEY = 300
};

struct row {
	xtc_prob_key_t key; /* for XTC_PROB_IDS, the 8 bytes of the id */
	bool is_null;
};

extern const xtc_prob_shape_t shapes[5];

/*
 * The rows become those from `first` on, after others that no call may use. In the shapes that
 * have one width, all keys must have it. The column is read-only, and lasts until the next call.
 */
xtc_prob_column_t column_of(xtc_prob_shape_t shape, const struct row *rows, size_t n, size_t first);

int add_column(struct subject s, const xtc_prob_column_t *keys);

/* The single calls that a column's row stands for. */
void add_row(struct subject s, xtc_prob_shape_t shape, struct row row);
bool has_row(const xtc_bloom_t *b, xtc_prob_shape_t shape, struct row row);

#endif
