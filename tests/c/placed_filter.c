/* A filter in the caller's memory, which processes share and files keep. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/guard.h"
#include "support/heap.h"
#include "support/process.h"
#include "support/subject.h"

enum {
	HEADER_SIZE = 64,
	WORKERS = 4,
	KEYS_EACH = 20000
};

static const uint32_t shared_layouts[] = {XTC_PROB_CONCURRENT,
                                          XTC_PROB_CONCURRENT | XTC_BLOOM_BLOCKED};

static struct subject placed(struct variant v, void *memory)
{
	struct subject s = unmade(FILTER);

	CHECK_OK(create_in(v, memory, footprint(v), &s));
	return s;
}

static struct subject attached(void *memory, size_t len)
{
	struct subject s = unmade(FILTER);

	CHECK_OK(attach(memory, len, &s));
	return s;
}

static void check_attach_fails(void *memory, size_t len, int code)
{
	struct subject s = unmade(FILTER);

	CHECK_EQ(attach(memory, len, &s), code);
	CHECK(s.handle == UNTOUCHED);
}

TEST(placed_filter_is_like_any_other_and_keeps_to_its_footprint, ANYWHERE)
{
	EACH_VARIANT (v, FILTER) {
		const size_t size = footprint(v);
		struct guarded pages = guarded_map(size + 1), elsewhere = guarded_map(size);
		struct subject other = holding(v, 1000, 2000), twin = unmade(FILTER);

		memset(pages.start, 0xff, (size_t)(pages.end - pages.start));
		struct subject s = placed(v, pages.start);
		CHECK(holds(s, v, 0, 0));
		add_range(s, 0, 1000);
		CHECK_OK(merge(s, other));
		CHECK_OK(copy(s, &twin));
		CHECK(filter_info(s.filter).bytes < 256);
		struct bytes stored = exported(s);
		CHECK_EQ(size, stored.len - 8);
		CHECK(memcmp(pages.start + 64, stored.data + 64, size - 64) == 0);

		memcpy(elsewhere.start, pages.start, size);
		clear(s);
		CHECK(holds(s, v, 0, 0) && holds(twin, v, 0, 2000));
		destroy(s);
		for (const uint8_t *beyond = pages.start + size; beyond < pages.end; beyond++)
			CHECK_EQ(*beyond, 0xff);
		guarded_unmap(pages);

		guarded_protect(elsewhere, PROT_READ);
		s = attached(elsewhere.start, (size_t)(elsewhere.end - elsewhere.start));
		CHECK(holds(s, v, 0, 2000));
		CHECK_EQ(filter_hits(s.filter, 0, 2000), 2000);
		destroy(s);
		destroy(twin);
		destroy(other);
		guarded_unmap(elsewhere);
		free(stored.data);
	}
}

/* The memory is read-only, so a failed call that writes to it crashes. */
TEST(placed_filter_that_is_refused_leaves_the_memory_alone, ANYWHERE)
{
	struct variant v = usual(FILTER, 0), bad = v, huge = v;
	const size_t size = footprint(v);
	struct guarded pages = guarded_map(size + 64);
	struct subject out = unmade(FILTER);
	xtc_bloom_opts_t options = filter_options(v);

	guarded_protect(pages, PROT_READ);
	bad.rate = 1;
	huge.capacity = SIZE_MAX;
	CHECK(footprint(bad) == 0 && footprint(huge) == 0 && xtc_bloom_footprint(NULL) == 0);
	CHECK_EQ(create_in(bad, pages.start, size, &out), XTC_E_INVAL);
	CHECK_EQ(create_in(huge, pages.start, size, &out), XTC_E_RANGE);
	CHECK_EQ(create_in(v, pages.start, size - 1, &out), XTC_E_RANGE);
	CHECK_EQ(create_in(v, pages.start, 0, &out), XTC_E_RANGE);
	CHECK_EQ(create_in(v, NULL, size, &out), XTC_E_INVAL);
	for (size_t shift = 1; shift < 64; shift++)
		CHECK_EQ(create_in(v, pages.start + shift, size, &out), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_create_in(NULL, pages.start, size, &out.filter), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_create_in(&options, pages.start, size, NULL), XTC_E_INVAL);
	v.allocator = &heap_allocator;
	heap_refuse(1);
	CHECK_EQ(create_in(v, pages.start, size, &out), XTC_E_NOMEM);
	CHECK(out.handle == UNTOUCHED);
	guarded_unmap(pages);
}

TEST(placed_filter_has_its_whole_header_checked, ANYWHERE)
{
	const struct variant v = usual(FILTER, 0), sketch = usual(SKETCH, 0);
	const size_t size = footprint(v);
	struct guarded pages = guarded_map(size + footprint(sketch));
	struct subject s = unmade(SKETCH);

	check_attach_fails(pages.start, size, XTC_E_INVAL);
	CHECK_OK(create_in(sketch, pages.start, footprint(sketch), &s));
	check_attach_fails(pages.start, size + footprint(sketch), XTC_E_INVAL);
	destroy(s);

	s = placed(v, pages.start);
	check_attach_fails(NULL, size, XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_attach(pages.start, size, NULL), XTC_E_INVAL);
	for (size_t len = 0; len < size; len++)
		check_attach_fails(pages.start, len, XTC_E_INVAL);
	for (unsigned bit = 0; bit < 8 * HEADER_SIZE; bit++) {
		const bool later_version = bit > 64 && bit < 80;
		note("bit %u", bit);
		pages.start[bit / 8] ^= 1 << bit % 8;
		check_attach_fails(pages.start, size, later_version ? XTC_E_VERSION : XTC_E_INVAL);
		pages.start[bit / 8] ^= 1 << bit % 8;
	}
	check_attach_fails(memmove(pages.start + 8, pages.start, size), size, XTC_E_INVAL);
	destroy(s);
	guarded_unmap(pages);
}

TEST(placed_filter_stays_in_bounds_when_its_memory_is_overwritten, ANYWHERE)
{
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		const size_t size = footprint(v);
		struct guarded pages = guarded_map(size + 64);
		uint8_t *memory = pages.end - (size + 63) / 64 * 64;
		struct subject s = placed(v, memory);

		fill_random(memory, size, v.flags);
		add_integers(s, 0, 2000);
		struct subject again = reloaded(s);
		CHECK_EQ(integer_hits(again.filter, 0, 2000), 2000);
		destroy(again);
		destroy(s);
		guarded_unmap(pages);
	}
}

/* Bytes beyond the footprint, and bits beyond the filter's end, are no part of it. */
TEST(placed_filter_is_read_as_a_private_copy, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, FILTER | ONE_HASH) {
		v.capacity = 300000; /* more than one piece of a file */
		const size_t size = footprint(v), len = size + 100;
		struct guarded pages = guarded_map(len);
		struct subject live = placed(v, pages.start), out = unmade(FILTER);
		struct subject copies[3] = {out, out, out};
		xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
		xtc_bloom_view_t storage;
		const xtc_bloom_t *view;

		add_range(live, 0, 1000);
		memset(pages.start + size, 0xff, len - size);
		if (!(v.flags & XTC_BLOOM_BLOCKED))
			pages.start[size - 1] |= 0x80;
		write_file("live", pages.start, len);
		CHECK_OK(import(pages.start, len, &copies[0]));
		CHECK_OK(load("live", &copies[1]));
		CHECK_OK(xtc_bloom_map("live", 0, &copies[2].filter));
		add_range(live, 2000, 3000);
		EACH (own, copies) {
			add_range(*own, 1000, 2000);
			CHECK(holds(*own, v, 0, 2000));
			destroy(*own);
		}
		CHECK_OK(xtc_bloom_view(pages.start, len, 0, &storage, &view));
		CHECK_EQ(filter_hits(view, 0, 3000), 2000);
		CHECK_OK(xtc_bloom_peek(pages.start, HEADER_SIZE, &opts));
		CHECK(opts.n_expected == v.capacity && opts.flags == v.flags &&
		      opts.seed == v.seed);

		write_file("live", pages.start, size - 1);
		CHECK_EQ(import(pages.start, size - 1, &out), XTC_E_INVAL);
		CHECK_EQ(load("live", &out), XTC_E_INVAL);
		CHECK(out.handle == UNTOUCHED);
		destroy(live);
		guarded_unmap(pages);
	}
}

/* What a worker finds when it starts. */
static struct variant crawl;
static struct subject inherited;
static uint64_t first_key;
static int go_ahead[2];

static void plan_crawl(uint32_t flags)
{
	crawl = usual(FILTER, flags);
	crawl.capacity = WORKERS * KEYS_EACH;
}

static void *map_shared(void *address, int flags)
{
	const int file = open("seen", O_RDWR | O_CREAT, 0600);

	CHECK_OK(ftruncate(file, (off_t)footprint(crawl)));
	void *memory =
	    mmap(address, footprint(crawl), PROT_READ | PROT_WRITE, MAP_SHARED | flags, file, 0);
	CHECK(memory != MAP_FAILED);
	CHECK_OK(close(file));
	return memory;
}

static void add_own_keys(struct subject s)
{
	add_range(s, first_key, first_key + KEYS_EACH / 2);
	add_integers(s, first_key + KEYS_EACH / 2, first_key + KEYS_EACH);
}

static void wait_to_go_ahead(void)
{
	char byte;

	CHECK_OK(close(go_ahead[1]));
	CHECK_EQ(read(go_ahead[0], &byte, 1), 0);
}

static void work_on_inherited(void)
{
	wait_to_go_ahead();
	add_own_keys(inherited);
}

static void start_workers(pid_t workers[WORKERS], void (*body)(void))
{
	CHECK_OK(pipe(go_ahead));
	for (unsigned i = 0; i < WORKERS; i++) {
		first_key = i * KEYS_EACH;
		workers[i] = start_child(body);
	}
}

static void run_workers(const pid_t workers[WORKERS])
{
	CHECK_OK(close(go_ahead[0]));
	CHECK_OK(close(go_ahead[1]));
	for (unsigned i = 0; i < WORKERS; i++)
		CHECK_EQ(wait_for(workers[i]), 0);
}

static struct subject serial_build(void)
{
	struct subject s = empty(crawl);

	for (first_key = 0; first_key < WORKERS * KEYS_EACH; first_key += KEYS_EACH)
		add_own_keys(s);
	return s;
}

/* Closes the filter, as a restart would, and compares what the file then holds. */
static void check_file_equals_serial_build(void *memory)
{
	struct subject serial = serial_build();

	CHECK(same(inherited, serial));
	destroy(inherited);
	CHECK_OK(munmap(memory, footprint(crawl)));
	memory = map_shared(NULL, 0);
	struct subject reopened = attached(memory, footprint(crawl));
	CHECK(same(reopened, serial));
	destroy(reopened);
	destroy(serial);
	CHECK_OK(munmap(memory, footprint(crawl)));
}

TEST(placed_filter_of_forked_workers_equals_a_serial_build, DIRECT)
{
	pid_t workers[WORKERS];

	enter_scratch();
	EACH (flags, shared_layouts) {
		plan_crawl(*flags);
		void *memory = map_shared(NULL, 0);
		inherited = placed(crawl, memory);
		start_workers(workers, work_on_inherited);
		run_workers(workers);
		check_file_equals_serial_build(memory);
	}
}

static struct guarded reserved; /* an address that the creator cannot be using */

static void attach_and_work(void)
{
	wait_to_go_ahead();
	struct subject s = attached(map_shared(reserved.start, MAP_FIXED), footprint(crawl));
	add_own_keys(s);
	destroy(s);
}

/* The workers start before the filter exists, and so know it only by its file. */
TEST(placed_filter_is_attached_by_other_processes_at_another_address, DIRECT)
{
	pid_t workers[WORKERS];

	enter_scratch();
	EACH (flags, shared_layouts) {
		plan_crawl(*flags);
		reserved = guarded_map(footprint(crawl));
		start_workers(workers, attach_and_work);
		void *memory = map_shared(NULL, 0);
		inherited = placed(crawl, memory);
		run_workers(workers);
		check_file_equals_serial_build(memory);
		guarded_unmap(reserved);
	}
}

static uint8_t *last_page;

static void kill_self(int number)
{
	(void)number;
	raise(SIGKILL);
}

/* It dies inside the first add that reaches its last page, which it has made unreadable. */
static void die_in_an_add(void)
{
	on_signal(SIGSEGV, kill_self);
	CHECK_OK(mprotect(last_page, 1, PROT_NONE));
	add_own_keys(inherited);
}

TEST(placed_filter_survives_workers_killed_in_an_add, DIRECT | UNINSTRUMENTED)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	pid_t workers[WORKERS];

	enter_scratch();
	EACH (flags, shared_layouts) {
		plan_crawl(*flags);
		uint8_t *memory = map_shared(NULL, 0);
		inherited = placed(crawl, memory);
		last_page = memory + (footprint(crawl) - 1) / page * page;
		for (first_key = 0; first_key < WORKERS * KEYS_EACH; first_key += KEYS_EACH) {
			const int status = wait_for(start_child(die_in_an_add));
			CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
		}
		CHECK(filter_info(inherited.filter).bits_set > 0);
		start_workers(workers, work_on_inherited);
		run_workers(workers);
		check_file_equals_serial_build(memory);
	}
}

/* Each file holds the decimal keys below 1,000, and must never change. */
TEST(placed_filter_golden_files_are_read_and_written_alike, ANYWHERE)
{
	const struct {
		const char *path;
		struct variant options;
	} files[] = {
	    {"tests/golden/placed/bloom-classic-1000.mem",
	     {FILTER, 0, .capacity = 1000, .rate = 0.01}},
	    {"tests/golden/placed/bloom-shared-1000.mem",
	     {FILTER, XTC_PROB_CONCURRENT | XTC_BLOOM_BLOCKED, XTC_PROB_HASH_XXH128, 7,
	      .capacity = 1000, .rate = 0.001}},
	};

	EACH (file, files) {
		struct bytes stored = read_file(file->path);
		struct guarded pages = guarded_map(stored.len);
		struct subject s =
		    attached(memcpy(pages.start, stored.data, stored.len), stored.len);

		note("%s", file->path);
		CHECK(holds(s, file->options, 0, 1000));
		destroy(s);
		CHECK_EQ(footprint(file->options), stored.len);
		s = placed(file->options, pages.start);
		add_range(s, 0, 1000);
		CHECK(memcmp(pages.start, stored.data, stored.len) == 0);
		destroy(s);
		guarded_unmap(pages);
		free(stored.data);
	}
}
