/* Runs the model test. A failure names its seed and step, and repeats on every run. */
#include "../support/heap.h"
#include "model.h"

enum {
	SLOTS = 4
};

static struct operation *operations;
static struct slot slots[SLOTS];
static struct variant usual_options;

/* Sorted by name, so that a seed's sequence does not depend on the linker. */
void enrol_operation(struct operation *operation)
{
	struct operation **place = &operations;

	while (*place && strcmp((*place)->name, operation->name) < 0)
		place = &(*place)->next;
	operation->next = *place;
	*place = operation;
}

static const struct operation *pick_operation(enum kind kind)
{
	const struct operation *picked = NULL;
	unsigned total = 0;

	for (const struct operation *next = operations; next; next = next->next)
		if (next->kinds & kind && below(total += next->weight) < next->weight)
			picked = next;
	CHECK(picked != NULL);
	return picked;
}

const struct slot *pick_slot(void)
{
	return &PICK(slots);
}

struct variant pick_options(void)
{
	const uint32_t filter_flags[] = {0, XTC_PROB_CONCURRENT, XTC_BLOOM_GROW},
	               sketch_flags[] = {0, XTC_PROB_CONCURRENT, XTC_HLL_SPARSE};
	struct variant v = usual_options;

	if (one_in(v.flags & XTC_BLOOM_FINGERPRINTS ? 8 : 2))
		v.flags = v.kind == FILTER ? (v.flags & XTC_BLOOM_BLOCKED) | PICK(filter_flags)
		                           : PICK(sketch_flags);
	if (one_in(3))
		v.allocator = &heap_allocator;
	if (one_in(30))
		v.seed++;
	if (one_in(30))
		v.hash = v.hash % XTC_PROB_HASH_FNV1A + 1;
	if (one_in(30) && v.kind == FILTER)
		v.flags ^= XTC_BLOOM_BLOCKED;
	if (one_in(8) && v.precision < 18)
		v.precision += 1 + (int)below((size_t)(v.precision < 12 ? 3 : 1));
	if (v.kind == FILTER && one_in(v.flags & XTC_BLOOM_FINGERPRINTS ? 1 : 10))
		v.flags = XTC_BLOOM_GROW | (is_wide(v.hash) ? XTC_BLOOM_FINGERPRINTS : 0);
	return v;
}

void replace(struct slot *slot, struct subject s)
{
	destroy(slot->s);
	destroy(slot->twin);
	free(slot->memory.data);
	slot->s = s;
	slot->twin.handle = slot->memory.data = NULL;
}

void inherit(struct slot *slot, struct subject s, const struct slot *origin)
{
	replace(slot, s);
	slot->model = origin->model;
}

static void run(struct variant v, uint64_t seed, unsigned steps)
{
	const size_t capacities[] = {1, 30, 500, 3000};
	const double rates[] = {0.3, 0.01, 1e-4};
	const int precisions[] = {4, 7, 9, 10, 11, 12, 14};

	seed_dice(seed);
	v.capacity = PICK(capacities);
	v.rate = PICK(rates);
	v.precision = PICK(precisions);
	usual_options = v;
	EACH (slot, slots) {
		replace(slot, empty(v));
		model_reset(&slot->model, v);
	}
	for (unsigned step = 0; step < steps; step++) {
		const struct operation *operation = pick_operation(v.kind);
		struct slot *a = &PICK(slots);
		const struct slot *b = pick_slot();
		note("seed %u, step %u: %s on flags %u, with flags %u", (unsigned)seed, step,
		     operation->name, a->model.options.flags, b->model.options.flags);
		operation->apply(a, b);
		check_state(a->s, &a->model);
	}
	EACH (slot, slots) {
		check_state(slot->s, &slot->model);
		replace(slot, (struct subject){.kind = v.kind});
	}
	CHECK_EQ(heap.blocks, 0);
}

static void run_on_variants(unsigned kinds, unsigned rounds, unsigned steps)
{
	uint64_t seed = (uint64_t)steps * 1000;

	enter_scratch();
	while (rounds-- > 0)
		EACH_VARIANT (v, kinds | GROWING)
			run(v, seed++, steps);
}

TEST(model_of_every_filter, ANYWHERE)
{
	run_on_variants(FILTER, 1, 150);
}

TEST(model_of_every_sketch, ANYWHERE)
{
	run_on_variants(SKETCH, 1, 300);
}

TEST(model_of_filters_at_length, LONG)
{
	run_on_variants(FILTER | ONE_HASH, 4, 2000);
}

TEST(model_of_sketches_at_length, LONG)
{
	run_on_variants(SKETCH | ONE_HASH, 8, 2000);
}
