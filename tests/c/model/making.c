/* Operations that start a handle anew, or make one from another or from its stored form. */
#include "model.h"

OPERATION(create, BOTH, 5)
{
	const struct variant options = pick_options();

	replace(a, empty(options));
	model_reset(&a->model, options);
}

OPERATION(clear_it, BOTH, 3)
{
	clear(a->s);
	model_reset(&a->model, a->model.options);
}

OPERATION(copy_it, BOTH, 2)
{
	struct subject s = b->s; /* The output overwrites the argument. */

	CHECK_OK(copy(s, &s));
	inherit(a, s, b);
}

OPERATION(export_and_import, BOTH, 2)
{
	inherit(a, reloaded(b->s), b);
}

OPERATION(save_and_load, BOTH, 1)
{
	struct subject loaded = unmade(b->s.kind);

	CHECK_OK(save(b->s, "saved"));
	CHECK_OK(load("saved", &loaded));
	inherit(a, loaded, b);
}

OPERATION(import_damaged_bytes, BOTH, 1)
{
	struct bytes stored = exported(a->s);

	spoil(&stored);
	CHECK(import(stored.data, stored.len, &a->s) < 0);
	free(stored.data);
}

void spoil(struct bytes *stored)
{
	const size_t place = below(stored->len);

	if (one_in(2))
		stored->len = place;
	else
		stored->data[place] ^= (uint8_t)(1 << below(8));
}
