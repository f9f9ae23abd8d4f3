/* What the manual and docs/format.md say that each operation does to a handle's state. */
#include "model.h"

enum {
	ADDITIONS_AT = 48,
	HEADER_SIZE = 64,
	CHECKSUM_SIZE = 8
};

static bool grows(const struct model *m)
{
	return m->options.flags & XTC_BLOOM_GROW;
}

static bool has_fingerprints(const struct model *m)
{
	return m->options.flags & XTC_BLOOM_FINGERPRINTS;
}

/* Two keys share a token with a chance of 1 in 3 * 2^26, so a few sets have one token fewer. */
static size_t count_tokens(const struct model *m)
{
	struct variant finest = m->options;

	finest.flags = XTC_HLL_SPARSE;
	finest.precision = 18;
	struct subject s = empty(finest);
	for (size_t i = 0; i < m->keys.count; i++)
		add_key(s, m->keys.in_order[i]);
	const size_t tokens = (export_size(s) - HEADER_SIZE - CHECKSUM_SIZE) / sizeof(uint32_t);
	destroy(s);
	CHECK_RANGE(tokens, m->keys.count - 2, m->keys.count);
	return tokens;
}

static void limit_tokens(struct model *m)
{
	const size_t quarter = ((size_t)1 << m->options.precision) / 4;
	const bool is_sparse = m->options.flags & XTC_HLL_SPARSE;
	const size_t limit = is_sparse && quarter > MOST_EXACT ? quarter : MOST_EXACT;

	if (m->has_tokens && m->keys.count > limit)
		m->has_tokens = count_tokens(m) <= limit;
}

void model_reset(struct model *m, struct variant options)
{
	memset(m, 0, sizeof(*m));
	m->options = options;
	m->has_tokens = options.kind == SKETCH;
}

void model_add(struct model *m, unsigned key)
{
	insert(&m->keys, key);
	m->additions++;
	limit_tokens(m);
}

bool model_compatible(const struct model *a, const struct model *b)
{
	const struct variant x = a->options, y = b->options;

	if (x.hash != y.hash || x.seed != y.seed)
		return false;
	if (x.kind == SKETCH)
		return x.precision == y.precision;
	if (has_fingerprints(a) && has_fingerprints(b))
		return true;
	return !grows(a) && !grows(b) && !((x.flags ^ y.flags) & XTC_BLOOM_BLOCKED);
}

void model_merge(struct model *dst, const struct model *src)
{
	if (dst == src)
		return;
	for (size_t i = 0; i < src->keys.count; i++)
		insert(&dst->keys, src->keys.in_order[i]);
	for (size_t i = 0; i < LARGEST_FILTER; i++)
		dst->stray_bits[i] |= src->stray_bits[i];
	dst->additions += src->additions;
	dst->has_tokens &= src->has_tokens;
	limit_tokens(dst);
}

void model_fold(struct model *m, int precision)
{
	m->options.precision = precision;
	limit_tokens(m);
}

struct subject rebuilt(const struct model *m)
{
	const size_t n = m->keys.count;
	struct variant v = m->options;

	v.allocator = NULL;
	struct subject s = empty(v), plain = s;
	/* A sparse sketch gives up its tokens early if the source of a merge has done so. */
	if (v.flags & XTC_HLL_SPARSE && !m->has_tokens) {
		v.flags = 0;
		plain = empty(v);
	}
	/* Only the stages of a growing filter depend on the order, so the others get another. */
	const bool has_stages = grows(m) && !has_fingerprints(m);
	for (size_t i = 0; i < n; i++)
		add_key(plain, m->keys.in_order[has_stages ? i : n - 1 - i]);
	if (plain.handle != s.handle) {
		CHECK_OK(merge(s, plain));
		destroy(plain);
	}
	return s;
}

/* The export that the model stands for, but for its additions and checksum. */
static struct bytes due_export(const struct model *m)
{
	struct subject s = rebuilt(m);
	struct bytes due = exported(s);

	destroy(s);
	due.len -= CHECKSUM_SIZE;
	if (m->options.kind == FILTER && !grows(m)) {
		CHECK(due.len - HEADER_SIZE <= LARGEST_FILTER);
		for (size_t i = HEADER_SIZE; i < due.len; i++)
			due.data[i] |= m->stray_bits[i - HEADER_SIZE];
	}
	return due;
}

void model_intersect(struct model *dst, const struct model *src)
{
	struct bytes ours = due_export(dst), theirs = due_export(src);
	struct key_set both = {0};

	for (size_t i = HEADER_SIZE; !has_fingerprints(dst) && i < ours.len; i++)
		dst->stray_bits[i - HEADER_SIZE] = ours.data[i] & theirs.data[i];
	for (unsigned key = 0; key < KEYS; key++)
		if (dst->keys.has[key] && src->keys.has[key])
			insert(&both, key);
	dst->keys = both;
	free(ours.data);
	free(theirs.data);
}

void check_state(struct subject s, const struct model *m)
{
	struct bytes stored = exported(s), due = due_export(m);

	if (s.kind == SKETCH) {
		xtc_prob_estimate_t fresh;

		/* The sketch keeps this count, and the next operation must drop it if need be. */
		CHECK_OK(xtc_hll_estimate(s.sketch, XTC_HLL_BEST, &fresh));
		CHECK_RANGE(xtc_hll_count(s.sketch), fresh.value - 0.5, fresh.value + 0.5);
		CHECK_EQ(sketch_info(s.sketch).additions, m->additions);
		memcpy(due.data + ADDITIONS_AT, stored.data + ADDITIONS_AT, sizeof(m->additions));
	}
	CHECK_EQ(stored.len - CHECKSUM_SIZE, due.len);
	CHECK(memcmp(stored.data, due.data, due.len) == 0);
	free(stored.data);
	free(due.data);
}
