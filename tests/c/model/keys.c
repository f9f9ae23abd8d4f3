/* The model's keys, and sets and batches of them. */
#include "model.h"

/* Key 0 is empty. The others begin with their place in the family, so that no two are equal. */
xtc_prob_key_t bytes_of(unsigned key)
{
	static uint8_t text[FAMILY_SIZE][LONGEST_KEY];
	static bool is_filled;
	const unsigned place = key % FAMILY_SIZE;

	for (unsigned i = 0; !is_filled && i < FAMILY_SIZE; i++) {
		fill_random(text[i], LONGEST_KEY, i);
		text[i][0] = (uint8_t)i;
		text[i][1] = (uint8_t)(i >> 8);
	}
	is_filled = true;
	if (key / FAMILY_SIZE != RAGGED)
		return (xtc_prob_key_t){text[place], key / FAMILY_SIZE == WIDE ? 36 : 8};
	const size_t len = 2 + place * 37 % (place % 8 ? 50 : LONGEST_KEY - 1);
	return (xtc_prob_key_t){text[place], key == 0 ? 0 : len + (len == 8 || len == 36)};
}

void insert(struct key_set *set, unsigned key)
{
	if (!set->has[key])
		set->in_order[set->count++] = (uint16_t)key;
	set->has[key] = true;
}

unsigned pick_key(const struct key_set *set, enum family family)
{
	const size_t place = set->count > 0 && one_in(4)
	                         ? set->in_order[below(set->count)] % FAMILY_SIZE
	                         : below(one_in(2) ? 20 : FAMILY_SIZE);

	return family * FAMILY_SIZE + (unsigned)place;
}

struct batch *pick_batch(const struct key_set *set, enum family family)
{
	static struct batch batch;
	const size_t limits[] = {3, 10, 10, 40, 40, 140, LARGEST_BATCH};

	batch.family = family;
	batch.n = below(PICK(limits) + 1);
	for (size_t i = 0; i < batch.n; i++) {
		batch.keys[i] = pick_key(set, family);
		batch.rows[i] = (struct row){bytes_of(batch.keys[i]), false};
	}
	return &batch;
}

static xtc_prob_shape_t shape_of(unsigned key)
{
	return key / FAMILY_SIZE == IDS ? XTC_PROB_IDS : XTC_PROB_SPANS;
}

void add_key(struct subject s, unsigned key)
{
	add_row(s, shape_of(key), (struct row){bytes_of(key), false});
}

bool has_key(const xtc_bloom_t *b, unsigned key)
{
	return has_row(b, shape_of(key), (struct row){bytes_of(key), false});
}
