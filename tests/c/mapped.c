/* A mapped filter is a loaded one that shares the pages of its file. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "support/subject.h"

static const unsigned trusts[] = {0, XTC_PROB_TRUSTED};

static struct subject mapped(const char *path, unsigned flags)
{
	struct subject s = unmade(FILTER);

	CHECK_OK(xtc_bloom_map(path, flags, &s.filter));
	return s;
}

static void save_holding(struct variant v, uint64_t keys, const char *path)
{
	struct subject s = holding(v, 0, keys);

	CHECK_OK(save(s, path));
	destroy(s);
}

static bool is_mapped(const char *name)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[4096];
	bool found = false;

	CHECK(maps != NULL);
	while (fgets(line, sizeof(line), maps))
		found |= strstr(line, name) != NULL;
	fclose(maps);
	return found;
}

TEST(map_gives_an_ordinary_handle_whose_adds_never_reach_the_file, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, FILTER | GROWING | ONE_HASH) {
		save_holding(v, 1000, "filter");
		CHECK_OK(chmod("filter", 0400));
		EACH (flags, trusts) {
			struct subject s = mapped("filter", *flags),
			               other = mapped("filter", *flags);
			CHECK(holds(s, v, 0, 1000));
			add_range(s, 1000, 2000);
			CHECK(holds(s, v, 0, 2000));
			clear(s);
			CHECK(holds(s, v, 0, 0) && holds(other, v, 0, 1000));
			destroy(s);
			destroy(other);
		}
	}
}

TEST(map_outlives_the_replacement_of_its_file, ANYWHERE)
{
	const struct variant v = usual(FILTER, 0);

	enter_scratch();
	save_holding(v, 1000, "filter");
	struct subject old = mapped("filter", XTC_PROB_TRUSTED), saver = mapped("filter", 0);
	add_range(saver, 1000, 2000);
	CHECK_OK(save(saver, "filter"));
	struct subject new = mapped("filter", 0);
	CHECK_OK(unlink("filter"));
	CHECK(holds(old, v, 0, 1000) && holds(new, v, 0, 2000));
	destroy(old);
	destroy(saver);
	destroy(new);
}

static void check_refused(const char *path, unsigned flags, int code)
{
	xtc_bloom_t *b = UNTOUCHED;

	CHECK_EQ(xtc_bloom_map(path, flags, &b), code);
	CHECK(b == UNTOUCHED);
}

TEST(map_has_the_errors_of_load, ANYWHERE)
{
	enter_scratch();
	save_holding(usual(SKETCH, 0), 10, "sketch");
	save_holding(usual(FILTER, 0), 10, "filter");
	struct bytes stored = read_file("filter");
	write_file("empty", "", 0);
	write_file("short", stored.data, stored.len - 1);
	stored.data[100] ^= 1;
	write_file("damaged", stored.data, stored.len);
	stored.data[8] = 4;
	write_file("newer", stored.data, stored.len);
	CHECK_OK(mkfifo("pipe", 0600));

	EACH (flags, trusts) {
		check_refused(NULL, *flags, XTC_E_INVAL);
		CHECK_EQ(xtc_bloom_map("filter", *flags, NULL), XTC_E_INVAL);
		check_refused("filter", *flags | XTC_PROB_CONCURRENT, XTC_E_INVAL);
		check_refused("missing", *flags, XTC_E_NOTFOUND);
		check_refused(".", *flags, XTC_E_IO);
		CHECK_EQ(errno, EISDIR);
		check_refused("pipe", *flags, XTC_E_IO);
		check_refused("empty", *flags, XTC_E_INVAL);
		check_refused("short", *flags, XTC_E_INVAL);
		check_refused("sketch", *flags, XTC_E_INVAL);
		check_refused("newer", *flags, XTC_E_VERSION);
	}
	check_refused("damaged", 0, XTC_E_INVAL);
	destroy(mapped("damaged", XTC_PROB_TRUSTED));
	free(stored.data);
}

TEST(map_leaves_no_descriptor_or_mapping_behind, NATIVE)
{
	enter_scratch();
	save_holding(usual(FILTER, XTC_BLOOM_GROW), 5000, "a-filter");
	save_holding(usual(SKETCH, 0), 10, "a-sketch");
	const int lowest_free = open(".", O_RDONLY);
	CHECK_OK(close(lowest_free));

	struct subject s = mapped("a-filter", 0);
	check_refused("a-sketch", 0, XTC_E_INVAL);
	CHECK_EQ(open(".", O_RDONLY), lowest_free);
	CHECK(is_mapped("/a-filter") && !is_mapped("/a-sketch"));
	destroy(s);
	CHECK(!is_mapped("/a-filter"));
}

static uint64_t resident_kib(void)
{
	return process_status("VmRSS:");
}

/* The kernel may map up to 2 MiB around the header. Its counters lag by a few hundred KiB. */
TEST(map_copies_nothing_and_if_trusted_reads_almost_nothing, DIRECT | NATIVE)
{
	struct variant v = usual(FILTER, 0);

	v.capacity = 14000000; /* 16 MiB */
	enter_scratch();
	save_holding(v, 1000, "filter");
	const uint64_t resident = resident_kib(), private = process_status("RssAnon:");
	struct subject s = mapped("filter", XTC_PROB_TRUSTED);
	CHECK(resident_kib() < resident + 4096);
	CHECK(filter_info(s.filter).bytes > 14000000);
	CHECK_EQ(filter_hits(s.filter, 0, 1000), 1000);
	CHECK(resident_kib() > resident + 14000);
	CHECK(process_status("RssAnon:") < private + 1024);
	destroy(s);

	set_limit(RLIMIT_AS, address_space() + (4 << 20));
	check_refused("filter", 0, XTC_E_NOMEM);
}

TEST(map_stays_in_bounds_when_its_file_is_overwritten, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, FILTER | GROWING | ONE_HASH) {
		save_holding(v, 1000, "filter");
		struct subject s = mapped("filter", 0);
		struct bytes noise = read_file("filter");
		int file = open("filter", O_WRONLY);

		fill_random(noise.data, noise.len, v.flags);
		CHECK_EQ(write(file, noise.data, noise.len), noise.len);
		CHECK_OK(close(file));
		add_integers(s, 0, 5000);
		struct subject again = reloaded(s);
		CHECK_EQ(integer_hits(again.filter, 0, 5000), 5000);
		free(noise.data);
		destroy(again);
		destroy(s);
	}
}

static void look_up_after_truncation(void)
{
	struct subject s = mapped("filter", 0);

	set_limit(RLIMIT_CORE, 0);
	CHECK_OK(truncate("filter", 0));
	filter_hits(s.filter, 0, 1);
}

/* The manual warns of this. */
TEST(map_of_a_file_that_is_then_truncated_raises_sigbus, DIRECT | NATIVE)
{
	enter_scratch();
	save_holding(usual(FILTER, 0), 10, "filter");
	const int status = wait_for(start_child(look_up_after_truncation));
	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGBUS);
}
