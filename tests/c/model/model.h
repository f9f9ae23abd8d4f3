/*
 * The model test. A few handles go through a long random sequence of operations. Each has a model:
 * the exact set of its keys, and what else the manual says decides its state. After every step,
 * the handle must equal one that is built afresh from its model by single adds.
 */
#ifndef MODEL_H
#define MODEL_H

#include "../support/column.h"

/* dice.c: every choice follows from the seed. */

void seed_dice(uint64_t seed);
size_t below(size_t limit);
bool one_in(size_t times);
#define PICK(array) ((array)[below(LENGTH(array))])

/* keys.c: all the keys there are, by number. */

enum family {
	RAGGED,
	WORDS, /* of 8 bytes */
	WIDE,  /* of 36 */
	IDS,   /* for the _hash calls, with the same values as WORDS */
	FAMILIES
};

enum {
	FAMILY_SIZE = 1024,
	KEYS = FAMILIES * FAMILY_SIZE,
	LARGEST_BATCH = 600
};

struct key_set {
	size_t count;
	bool has[KEYS];
	uint16_t in_order[KEYS]; /* of their first adds */
};

struct batch {
	enum family family;
	size_t n;
	unsigned keys[LARGEST_BATCH];
	struct row rows[LARGEST_BATCH];
};

xtc_prob_key_t bytes_of(unsigned key);
void insert(struct key_set *set, unsigned key);
/* Often one of the set, and more often one of a few that all handles meet. */
unsigned pick_key(const struct key_set *set, enum family family);
/* It lasts until the next call. */
struct batch *pick_batch(const struct key_set *set, enum family family);
/* The single calls. */
void add_key(struct subject s, unsigned key);
bool has_key(const xtc_bloom_t *b, unsigned key);

/* state.c: the model of one handle. */

enum {
	MOST_EXACT = 100,
	LARGEST_FILTER = 1 << 14 /* in bytes */
};

struct model {
	struct variant options;
	struct key_set keys;
	uint64_t additions;
	bool has_tokens;
	/* Bits that no key of the set need explain, which an intersection of filters leaves. */
	uint8_t stray_bits[LARGEST_FILTER];
};

void model_reset(struct model *m, struct variant options);
void model_add(struct model *m, unsigned key);
bool model_compatible(const struct model *a, const struct model *b);
void model_merge(struct model *dst, const struct model *src);
void model_intersect(struct model *dst, const struct model *src);
void model_fold(struct model *m, int precision);
/* A new handle in the model's state, but for its additions and stray bits. */
struct subject rebuilt(const struct model *m);
void check_state(struct subject s, const struct model *m);

/* run.c: the handles, and the loop that picks operations. */

struct slot {
	struct subject s;
	struct model model;
	/* The caller's memory, if the state is there. It or a shared file has a second handle. */
	struct bytes memory;
	struct subject twin;
};

/* Mostly options that merge with the other handles'. */
struct variant pick_options(void);
/* Frees what the slot holds, and gives it that handle. The caller sets the model. */
void replace(struct slot *slot, struct subject s);
/* The same for a handle that was made from another slot's, whose model it takes. */
void inherit(struct slot *slot, struct subject s, const struct slot *origin);
const struct slot *pick_slot(void);

/* An operation may change `a` and read `b`, which is often the same slot. */
struct operation {
	const char *name;
	void (*apply)(struct slot *a, const struct slot *b);
	unsigned kinds, weight;
	struct operation *next;
};

void enrol_operation(struct operation *operation);

#define OPERATION(name, kinds, weight)                                                             \
	static void name(struct slot *a, const struct slot *b);                                    \
	__attribute__((constructor)) static void enrol_##name(void)                                \
	{                                                                                          \
		static struct operation operation = {#name, name, kinds, weight, NULL};            \
		enrol_operation(&operation);                                                       \
	}                                                                                          \
	static void name(__attribute__((unused)) struct slot *a,                                   \
	                 __attribute__((unused)) const struct slot *b)

/* Steps that several operations take. */

void check_lookups(struct subject s, const struct model *m);
void merge_from(struct slot *a, struct subject source, const struct model *m);
void intersect_with(struct slot *a, struct subject source, const struct model *m);
/* Cuts the bytes short, or flips one bit. */
void spoil(struct bytes *stored);

#endif
