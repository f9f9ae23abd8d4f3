/* A sketch in the caller's memory, shared by handles and processes that may die or do damage. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/guard.h"
#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

enum {
	WORKERS = 4,
	HEADER = 64
};

static const uint32_t placeable[] = {0, XTC_PROB_CONCURRENT};

/* What children inherit. */
static struct subject shared;
static uint8_t *shared_memory;
static struct variant variant;
static uint64_t first_key, end_key;

/* Maps the file "sketch", which it makes if need be, at a new address. */
static void *map_sketch_file(void)
{
	int fd = open("sketch", O_RDWR | O_CREAT, 0600);

	CHECK(fd >= 0);
	CHECK_OK(ftruncate(fd, footprint(variant)));
	void *memory = mmap(NULL, footprint(variant), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	CHECK(memory != MAP_FAILED);
	CHECK_OK(close(fd));
	return memory;
}

static struct subject attached_to_file(void)
{
	struct subject s = unmade(SKETCH);

	CHECK_OK(attach(map_sketch_file(), footprint(variant), &s));
	return s;
}

static void share_new(struct variant v)
{
	variant = v;
	shared = unmade(SKETCH);
	shared_memory = map_sketch_file();
	CHECK_OK(create_in(variant, shared_memory, footprint(variant), &shared));
}

static void share_new_sketch(uint32_t flags)
{
	share_new(usual(SKETCH, flags));
}

TEST(placed_sketch_equals_an_ordinary_one_within_its_footprint, ANYWHERE)
{
	EACH_VARIANT (v, SKETCH) {
		if (v.flags & XTC_HLL_SPARSE)
			continue;
		const size_t size = footprint(v);
		struct guarded pages = guarded_map(size);
		struct subject s = unmade(SKETCH), reader = unmade(SKETCH);

		CHECK_EQ(size, (1 << v.precision) + (v.flags ? 4736 : 704));
		EACH (n, fills) {
			note("%u keys", (unsigned)*n);
			memset(pages.end - size, 0xa5, size);
			CHECK_OK(create_in(v, pages.end - size, size, &s));
			add_range(s, 0, *n);
			destroy(s);

			guarded_protect(pages, PROT_READ);
			CHECK_OK(attach(pages.end - size, size, &reader));
			CHECK(holds(reader, v, 0, *n));
			check_count(reader.sketch, v.precision, *n);
			destroy(reader);
			guarded_protect(pages, PROT_READ | PROT_WRITE);
		}
		guarded_unmap(pages);
	}
}

TEST(placed_sketch_refuses_bad_arguments_and_writes_nothing, ANYWHERE)
{
	struct variant v = usual(SKETCH, 0), sparse = usual(SKETCH, XTC_HLL_SPARSE), coarse = v;
	const size_t size = footprint(v);
	struct guarded pages = guarded_map(size + 64);
	struct subject s = unmade(SKETCH), out = unmade(SKETCH), filter = unmade(FILTER);
	const xtc_hll_opts_t opts = sketch_options(v);
	uint8_t *memory = pages.start;

	coarse.precision = 3;
	CHECK_EQ(attach(memory, size, &out), XTC_E_INVAL);
	CHECK_OK(create_in(v, memory, size, &s));
	guarded_protect(pages, PROT_READ);

	CHECK_EQ(footprint(sparse) + footprint(coarse) + xtc_hll_footprint(NULL), 0);
	CHECK_EQ(create_in(v, memory, size - 1, &out), XTC_E_RANGE);
	const int codes[] = {
	    create_in(sparse, memory, size, &out),
	    create_in(coarse, memory, size, &out),
	    create_in(v, memory + 8, size, &out),
	    create_in(v, NULL, size, &out),
	    xtc_hll_create_in(NULL, memory, size, &out.sketch),
	    xtc_hll_create_in(&opts, memory, size, NULL),
	    attach(memory, size - 1, &out),
	    attach(memory, HEADER - 1, &out),
	    attach(memory + 8, size, &out),
	    attach(NULL, 0, &out),
	    attach(memory, size, &filter),
	    xtc_hll_attach(memory, size, NULL),
	};
	EACH (code, codes) {
		note("call %d", (int)(code - codes));
		CHECK_EQ(*code, XTC_E_INVAL);
	}

	guarded_protect(pages, PROT_READ | PROT_WRITE);
	for (int bit = 0; bit < 8 * HEADER; bit++) {
		note("bit %d", bit);
		memory[bit / 8] ^= 1 << bit % 8;
		int code = attach(memory, size, &out);
		CHECK(code == XTC_E_INVAL || code == XTC_E_VERSION);
		memory[bit / 8] ^= 1 << bit % 8;
	}
	CHECK(out.handle == UNTOUCHED && filter.handle == UNTOUCHED);
	destroy(s);
}

static void add_by_inherited_handle(void)
{
	add_range(shared, first_key, end_key);
}

static void merge_by_own_handle(void)
{
	struct subject own = attached_to_file(), part = holding(variant, first_key, end_key);

	CHECK_OK(merge(own, part));
	destroy(own);
	destroy(part);
}

/* With 25 keys each, the workers fill the tokens exactly. With 26 they race past the limit. */
TEST(placed_sketch_of_forked_workers_equals_a_serial_one, DIRECT)
{
	const uint64_t shares[] = {25, 26, 50000};

	enter_scratch();
	EACH (share, shares) {
		pid_t workers[WORKERS];

		note("%u keys each", (unsigned)*share);
		share_new_sketch(XTC_PROB_CONCURRENT);
		end_key = 0;
		for (int i = 0; i < WORKERS; i++) {
			first_key = end_key;
			end_key += *share;
			workers[i] = start_child(i ? add_by_inherited_handle : merge_by_own_handle);
		}
		EACH (worker, workers)
			CHECK_EQ(wait_for(*worker), 0);
		CHECK(holds(shared, variant, 0, end_key));
		destroy(shared);

		struct subject reopened = attached_to_file();
		CHECK(holds(reopened, variant, 0, end_key));
		destroy(reopened);
	}
}

static void clear_by_own_handle(void)
{
	struct subject own = attached_to_file();

	clear(own);
	destroy(own);
}

TEST(placed_sketch_is_exact_again_after_a_clear_by_another_process, DIRECT)
{
	enter_scratch();
	EACH (flags, placeable) {
		share_new_sketch(*flags);
		add_range(shared, 0, 5000);
		CHECK_EQ(wait_for(start_child(clear_by_own_handle)), 0);
		add_range(shared, 0, 70);
		CHECK(holds(shared, variant, 0, 70) && sketch_info(shared.sketch).exact);
		destroy(shared);
	}
}

static void add_until_killed(void)
{
	prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the test fails before it kills this */
	for (;;)
		add_by_inherited_handle();
}

static void kill_child(pid_t child)
{
	CHECK_OK(kill(child, SIGKILL));
	int status = wait_for(child);
	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static int copy_in_way(int way, struct subject *out)
{
	switch (way) {
	case 0:
		return copy(shared, out);
	case 1:
		return xtc_hll_fold(shared.sketch, variant.precision - 1, &out->sketch);
	default:
		return import(shared_memory, footprint(variant), out);
	}
}

TEST(placed_sketch_that_lost_tokens_is_copied_well_or_not_at_all, UNINSTRUMENTED)
{
	uint8_t old_tokens[576];

	enter_scratch();
	heap_watch();
	share_new_sketch(0);
	uint8_t *tokens = shared_memory + footprint(variant) - sizeof(old_tokens);
	add_range(shared, 0, 50);
	memcpy(old_tokens, tokens, sizeof(old_tokens));
	add_range(shared, 50, 60);
	memcpy(tokens, old_tokens, sizeof(old_tokens)); /* as a power cut may leave them */
	for (int way = 0; way < 3; way++) {
		const size_t held = heap.blocks;
		struct subject out = unmade(SKETCH);

		note("way %d", way);
		heap_refuse(2);
		CHECK_EQ(copy_in_way(way, &out), XTC_E_NOMEM);
		CHECK(out.handle == UNTOUCHED && heap.blocks == held);
		CHECK_OK(copy_in_way(way, &out));
		CHECK_RANGE(xtc_hll_count(out.sketch), 58, 60);
		destroy(out);
	}
	destroy(shared);
}

/* Bytes beyond the footprint are no part of it. */
TEST(placed_sketch_is_read_as_a_private_copy, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, SKETCH | ONE_HASH) {
		if (v.flags & XTC_HLL_SPARSE)
			continue;
		const size_t size = footprint(v), len = size + 100;
		struct guarded pages = guarded_map(2 * len + 1);
		uint8_t *unaligned = pages.start + len + 1;
		struct subject live = unmade(SKETCH), out = live;
		xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;

		EACH (n, fills) {
			struct subject copies[] = {out, out, out, empty(v), empty(v)};

			note("%u keys", (unsigned)*n);
			memset(pages.start, 0xff, len);
			CHECK_OK(create_in(v, pages.start, size, &live));
			add_range(live, 0, *n);
			memcpy(unaligned, pages.start, len);
			write_file("live", pages.start, len);
			CHECK_OK(import(pages.start, len, &copies[0]));
			CHECK_OK(import(unaligned, len, &copies[1]));
			CHECK_OK(load("live", &copies[2]));
			CHECK_OK(xtc_hll_merge_bytes(copies[3].sketch, pages.start, len));
			CHECK_OK(xtc_hll_merge_bytes(copies[4].sketch, unaligned, len));
			add_range(live, ABSENT, ABSENT + 10);
			EACH (own, copies) {
				add_range(*own, *n, *n + 1);
				CHECK(holds(*own, v, 0, *n + 1));
				destroy(*own);
			}
			destroy(live);
		}
		CHECK_OK(xtc_hll_peek(pages.start, HEADER, &opts));
		CHECK(opts.precision == v.precision && opts.flags == v.flags);

		write_file("live", pages.start, size - 1);
		CHECK_EQ(import(pages.start, size - 1, &out), XTC_E_INVAL);
		CHECK_EQ(load("live", &out), XTC_E_INVAL);
		CHECK(out.handle == UNTOUCHED);
		guarded_unmap(pages);
	}
}

static void add_slowly(void)
{
	for (uint64_t key = 0; key < end_key; key++) {
		add_range(shared, key, key + 1);
		usleep(1);
	}
}

/* A copy has each key that was added before it began, and none that is never added. */
TEST(placed_sketch_is_copied_while_another_process_adds, DIRECT)
{
	enter_scratch();
	for (int round = 0; round < 8; round++) {
		share_new_sketch(placeable[round % 2]);
		end_key = round < 4 ? 100 : 300;
		struct subject all = holding(variant, 0, end_key);
		const uint64_t count = xtc_hll_count(all.sketch);
		pid_t writer = start_child(add_slowly);

		for (uint64_t begun = 0, turn = 0; begun < end_key; turn++) {
			struct subject seen = unmade(SKETCH);

			begun = sketch_info(shared.sketch).additions;
			CHECK_OK(turn % 2 ? load("sketch", &seen)
			                  : import(shared_memory, footprint(variant), &seen));
			const uint64_t before = xtc_hll_count(seen.sketch);
			if (sketch_info(seen.sketch).exact && begun > 0) {
				add_range(seen, 0, begun - 1);
				CHECK_EQ(xtc_hll_count(seen.sketch), before);
			}
			CHECK_OK(merge(all, seen));
			CHECK_EQ(xtc_hll_count(all.sketch), count);
			destroy(seen);
		}
		CHECK_EQ(wait_for(writer), 0);
		destroy(all);
		destroy(shared);
	}
}

/* The packed form leaves out the count of additions, which the killed worker's repeats raise. */
TEST(placed_sketch_survives_a_worker_killed_in_an_add, DIRECT)
{
	enter_scratch();
	for (int round = 0; round < 20; round++) {
		note("round %d", round);
		share_new_sketch(XTC_PROB_CONCURRENT);
		end_key = round % 2 ? 100 : 30000;
		pid_t victim = start_child(add_until_killed);
		while (sketch_info(shared.sketch).additions < 50)
			usleep(20);
		kill_child(victim);

		struct subject survivor = attached_to_file(), serial = holding(variant, 0, end_key);
		add_range(survivor, 0, end_key);
		struct bytes got = packed(survivor.sketch), want = packed(serial.sketch);
		CHECK(same_bytes(got, want));
		free(got.data);
		free(want.data);
		destroy(survivor);
		destroy(serial);
		destroy(shared);
	}
}

/* Random bytes over all but the number of tokens, which goes to both sides of its limit. */
static void scribble_until_killed(void)
{
	const size_t size = footprint(variant), number_at = size - 64, slots_at = number_at - 512;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (uint64_t seed = 0;; seed++) {
		fill_random(shared_memory, slots_at + seed % 513, seed);
		if (seed % 4 == 0)
			memset(shared_memory + slots_at, 0, 512);
		shared_memory[number_at] = seed % 3 ? 50 : 101;
	}
}

static void make_every_call(struct subject s, struct subject other, int method)
{
	static uint8_t buffer[20000];
	const xtc_hll_t *sources[] = {s.sketch, other.sketch};
	struct subject folded = unmade(SKETCH);
	xtc_prob_estimate_t e;
	size_t written;

	add_range(s, 0, 10);
	add_integers(s, 0, 100);
	xtc_hll_count(s.sketch);
	CHECK_EQ(sketch_info(s.sketch).precision, variant.precision);
	CHECK_OK(xtc_hll_estimate(s.sketch, method, &e));
	CHECK_RANGE(e.value, e.low, e.high);
	CHECK_OK(xtc_hll_intersection(s.sketch, other.sketch, &e));
	CHECK_RANGE(e.value, e.low, e.high);
	CHECK_OK(export_to(s, buffer, sizeof(buffer), &written));
	CHECK_OK(xtc_hll_pack(s.sketch, buffer, sizeof(buffer), &written));
	CHECK_OK(xtc_hll_pack(other.sketch, buffer, sizeof(buffer), &written));
	CHECK_OK(xtc_hll_merge_bytes(s.sketch, buffer, written));
	CHECK_OK(xtc_hll_fold(s.sketch, 5, &folded.sketch));
	CHECK_OK(xtc_hll_merge_many(s.sketch, sources, LENGTH(sources), 1));
	CHECK_OK(merge(other, s));
	destroy(folded);
}

/* The sketch is small, since random registers are slow to count: each few of them are a part. */
static void use_under_damage(uint32_t flags)
{
	const struct variant sparse = {SKETCH, XTC_HLL_SPARSE, .precision = 10};

	enter_scratch();
	share_new((struct variant){SKETCH, flags, .precision = sparse.precision});
	pid_t vandal = start_child(scribble_until_killed);
	while (sketch_info(shared.sketch).additions == 0)
		usleep(20);
	for (int round = 0; round < 300; round++) {
		struct subject other = holding(sparse, 0, round);
		make_every_call(shared, other, round % (XTC_HLL_SUPERLOGLOG + 1));
		destroy(other);
	}
	kill_child(vandal);
	destroy(shared);
}

TEST(placed_sketch_stays_in_bounds_while_another_process_damages_it, DIRECT)
{
	use_under_damage(0);
}

TEST(placed_sketch_stays_in_bounds_under_damage_if_concurrent_too, DIRECT)
{
	use_under_damage(XTC_PROB_CONCURRENT);
}
