/* Operations on handles whose memory the library does not own: placed, opened, mapped, viewed. */
#include <unistd.h>

#include "model.h"

/* Aligned, and not zeroed. */
static struct bytes used_memory(size_t len)
{
	struct bytes memory = {NULL, len};

	CHECK_OK(posix_memalign((void **)&memory.data, 64, len));
	memset(memory.data, 0xa5, len);
	return memory;
}

static void settle(struct slot *slot, struct subject s, struct bytes memory)
{
	replace(slot, s);
	slot->memory = memory;
	slot->twin = unmade(s.kind);
	CHECK_OK(attach(memory.data, memory.len, &slot->twin));
}

OPERATION(create_in_place, BOTH, 4)
{
	const struct variant options = pick_options();
	const bool fits = !(options.flags & (XTC_HLL_SPARSE | XTC_BLOOM_GROW));
	const struct bytes memory = used_memory(footprint(options) + 64 * below(2) + !fits);
	struct subject s = unmade(options.kind);

	CHECK_EQ(footprint(options) > 0, fits);
	CHECK_EQ(create_in(options, memory.data, memory.len, &s), fits ? XTC_OK : XTC_E_INVAL);
	if (!fits) {
		free(memory.data);
		return;
	}
	settle(a, s, memory);
	model_reset(&a->model, options);
}

/* The file loses its name at the end, so that the next one is new. */
OPERATION(open_a_file, BOTH, 3)
{
	struct variant options = pick_options();
	const bool fits = !(options.flags & (XTC_HLL_SPARSE | XTC_BLOOM_GROW));
	struct subject s = unmade(options.kind);

	CHECK_EQ(open_shared("shared", &options, &s), fits ? XTC_OK : XTC_E_INVAL);
	if (!fits)
		return;
	replace(a, s);
	a->twin = unmade(s.kind);
	CHECK_OK(open_shared("shared", one_in(2) ? &options : NULL, &a->twin));
	CHECK_OK(unlink("shared"));
	options.flags |= XTC_PROB_CONCURRENT;
	model_reset(&a->model, options);
}

/* Whatever a handle has cached must stay right while the other one changes the state. */
OPERATION(turn_to_the_twin, BOTH, 15)
{
	const struct subject s = a->s;

	if (a->twin.handle) {
		a->s = a->twin;
		a->twin = s;
	}
}

OPERATION(combine_with_the_twin, BOTH, 3)
{
	if (!a->twin.handle)
		return;
	CHECK_OK(merge(a->s, a->twin));
	if (a->s.kind == FILTER)
		CHECK_OK(xtc_bloom_intersect(a->s.filter, a->twin.filter));
	else /* The library need not know that they are one sketch, so it may sum the additions. */
		a->model.additions *=
		    sketch_info(a->s.sketch).additions == a->model.additions ? 1 : 2;
}

OPERATION(attach_at_another_address, BOTH, 4)
{
	struct subject s = unmade(b->s.kind);

	if (!b->memory.data)
		return;
	const struct bytes moved = used_memory(b->memory.len);
	memcpy(moved.data, b->memory.data, moved.len);
	CHECK_OK(attach(moved.data, moved.len, &s));
	a->model = b->model;
	settle(a, s, moved);
}

/* Earlier mappings of the path stay in use, and must keep their own contents. */
OPERATION(save_and_map, FILTER, 2)
{
	struct subject mapped = unmade(FILTER);

	CHECK_OK(save(b->s, "saved"));
	CHECK_OK(xtc_bloom_map("saved", one_in(2) ? XTC_PROB_TRUSTED : 0, &mapped.filter));
	inherit(a, mapped, b);
}

static void use_view(struct slot *a, struct subject view, const struct model *m)
{
	struct subject copied = unmade(FILTER);

	check_state(view, m);
	check_lookups(view, m);
	switch (below(3)) {
	case 0:
		merge_from(a, view, m);
		break;
	case 1:
		intersect_with(a, view, m);
		break;
	default:
		CHECK_OK(copy(view, &copied));
		replace(a, copied);
		a->model = *m;
	}
}

OPERATION(view_an_export, FILTER, 5)
{
	static struct model seen;
	const size_t shift = below(64), size = export_size(b->s);
	const struct bytes buffer = used_memory(shift + size);
	xtc_bloom_view_t storage;
	const xtc_bloom_t *view;
	size_t len;

	seen = b->model;
	seen.options.flags &= ~XTC_PROB_CONCURRENT;
	CHECK_OK(export_to(b->s, buffer.data + shift, size, &len));
	const int code = xtc_bloom_view(buffer.data + shift, len, one_in(2) ? XTC_PROB_TRUSTED : 0,
	                                &storage, &view);
	CHECK_EQ(code, seen.options.flags & XTC_BLOOM_GROW ? XTC_E_INVAL : XTC_OK);
	if (code == XTC_OK)
		use_view(a, (struct subject){FILTER, .filter = (xtc_bloom_t *)view}, &seen);
	free(buffer.data);
}
