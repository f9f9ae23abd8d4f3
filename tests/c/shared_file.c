/* Open: one file for all processes, whoever creates it and whoever is killed. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "support/subject.h"

enum {
	RACERS = 4,
	SHARE = 20 /* the keys of each: few enough for a sketch to stay exact */
};

static const char path[] = "shared";

static struct subject opened(const struct variant *options, enum kind kind)
{
	struct subject s = unmade(kind);

	CHECK_OK(open_shared(path, options, &s));
	return s;
}

static void add_to_file(struct variant v, uint64_t first, uint64_t end)
{
	struct subject s = opened(&v, v.kind);

	add_range(s, first, end);
	destroy(s);
}

static void check_file_holds(struct variant v, uint64_t end)
{
	struct subject s = opened(NULL, v.kind), loaded = unmade(v.kind);

	v.flags |= XTC_PROB_CONCURRENT;
	CHECK(holds(s, v, 0, end));
	CHECK_OK(load(path, &loaded));
	CHECK(same(loaded, s));
	destroy(s);
	destroy(loaded);
}

static void check_refused(const struct variant *options, enum kind kind, int code)
{
	const struct bytes before = read_file(path);
	struct subject s = unmade(kind);

	CHECK_EQ(open_shared(path, options, &s), code);
	CHECK(s.handle == UNTOUCHED);
	const struct bytes after = read_file(path);
	CHECK(same_bytes(before, after));
	free(before.data);
	free(after.data);
}

TEST(open_file_is_not_replaced_by_saving_its_handle, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		if (v.flags & XTC_HLL_SPARSE)
			continue;
		struct subject s = opened(&v, v.kind);

		CHECK_EQ(save(s, path), XTC_E_EXIST);
		CHECK_OK(save(s, "snapshot"));
		add_range(s, 0, 500);
		destroy(s);
		check_file_holds(v, 500);
		CHECK_OK(unlink(path));
	}
}

TEST(open_file_is_not_replaced_by_any_save, ANYWHERE)
{
	enter_scratch();
	CHECK_OK(symlink(path, "link"));
	for (int kind = FILTER; kind <= SKETCH; kind++) {
		const struct variant shared = usual(kind, 0);
		struct subject worker = opened(&shared, kind);

		EACH_VARIANT (v, BOTH | ONE_HASH) {
			struct subject other = holding(v, 0, 10);
			CHECK_EQ(save(other, path), XTC_E_EXIST);
			CHECK_EQ(save(other, "link"), XTC_E_EXIST);
			destroy(other);
		}
		add_range(worker, 0, 50);
		destroy(worker);
		check_file_holds(shared, 50);
		CHECK_EQ(files_here(), 2);
		CHECK_OK(unlink(path));
	}
}

TEST(open_keeps_keys_over_a_restart_and_shares_them_at_once, ANYWHERE)
{
	const int descriptors = open_descriptors();
	struct stat file;

	enter_scratch();
	umask(007);
	EACH_VARIANT (v, BOTH) {
		if (v.flags & XTC_HLL_SPARSE)
			continue;
		add_to_file(v, 0, 50);
		check_file_holds(v, 50);
		struct subject writer = opened(&v, v.kind), reader = opened(NULL, v.kind);
		add_range(writer, 50, 1500);
		v.flags |= XTC_PROB_CONCURRENT;
		CHECK(holds(reader, v, 0, 1500));
		destroy(writer);
		destroy(reader);
		check_file_holds(v, 1500);

		CHECK_OK(stat(path, &file));
		CHECK_EQ(file.st_size, footprint(v));
		CHECK_EQ(file.st_mode & 0777, 0660);
		CHECK_OK(unlink(path));
		CHECK_EQ(files_here(), 0);
	}
	CHECK_EQ(open_descriptors(), descriptors);
}

TEST(open_reserves_the_disk_space_and_leaves_no_mapping, DIRECT | NATIVE)
{
	struct variant v = usual(FILTER, 0);
	struct stat file;

	enter_scratch();
	v.capacity = 1000000;
	v.precision = 18;
	for (v.kind = FILTER; v.kind <= SKETCH; v.kind++) {
		struct variant other = v;
		other.seed++;
		destroy(opened(&v, v.kind));
		CHECK_OK(stat(path, &file));
		CHECK(file.st_blocks * 512 >= file.st_size);
		const uint64_t before = address_space();
		for (int i = 0; i < 10; i++) {
			struct subject s = unmade(v.kind);
			destroy(opened(&v, v.kind));
			CHECK_EQ(open_shared(path, &other, &s), XTC_E_EXIST);
		}
		CHECK(address_space() < before + file.st_size);
		CHECK_OK(unlink(path));
	}
}

TEST(open_refuses_a_file_with_other_options, ANYWHERE)
{
	enter_scratch();
	for (enum kind kind = FILTER; kind <= SKETCH; kind++) {
		const struct variant v = usual(kind, 0);
		struct variant others[] = {v, v, v, v, v};
		others[0].seed++;
		others[1].hash = XTC_PROB_HASH_MURMUR3;
		others[2].capacity++, others[2].precision++;
		others[3].rate *= 1.000001, others[3].precision--;
		others[4].flags = kind == FILTER ? XTC_BLOOM_BLOCKED : 0, others[4].precision = 4;
		add_to_file(v, 0, 50);
		EACH (other, others)
			check_refused(other, kind, XTC_E_EXIST);
		check_refused(NULL, BOTH ^ kind, XTC_E_INVAL);

		struct variant by_default = v;
		by_default.hash = XTC_PROB_HASH_DEFAULT;
		add_to_file(by_default, 50, 60);
		check_file_holds(v, 60);
		CHECK_OK(unlink(path));
	}
}

TEST(open_leaves_alone_what_is_not_a_shared_file, ANYWHERE)
{
	static const char zeros[1 << 14];

	enter_scratch();
	for (enum kind kind = FILTER; kind <= SKETCH; kind++) {
		const struct variant v = usual(kind, 0);
		const struct subject s = holding(v, 0, 10);
		const struct bytes saved = exported(s);
		add_to_file(v, 0, 10);
		const struct bytes whole = read_file(path), damaged = read_file(path);
		damaged.data[20] ^= 1;
		const struct bytes contents[] = {{(uint8_t *)"", 0},
		                                 {(uint8_t *)"my notes\n", 9},
		                                 {(uint8_t *)zeros, sizeof(zeros)},
		                                 {whole.data, 64},
		                                 {whole.data, whole.len - 1},
		                                 damaged,
		                                 saved};
		EACH (content, contents) {
			note("contents %d", (int)(content - contents));
			write_file(path, content->data, content->len);
			check_refused(&v, kind, XTC_E_INVAL);
			check_refused(NULL, kind, XTC_E_INVAL);
		}
		CHECK_OK(unlink(path));
		free(saved.data);
		free(whole.data);
		free(damaged.data);
		destroy(s);
	}
}

TEST(open_takes_a_file_from_create_in_if_it_is_concurrent, ANYWHERE)
{
	enter_scratch();
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		if (v.flags & XTC_HLL_SPARSE)
			continue;
		const size_t len = footprint(v) + 1000;
		const int file = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
		struct subject s = unmade(v.kind);
		CHECK_OK(ftruncate(file, (off_t)len));
		void *memory = mmap(NULL, len, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
		CHECK_OK(create_in(v, memory, len, &s));
		add_range(s, 0, 30);
		if (v.flags & XTC_PROB_CONCURRENT) {
			add_to_file(v, 30, 300);
			CHECK(holds(s, v, 0, 300));
		} else {
			check_refused(&v, v.kind, XTC_E_EXIST);
			check_refused(NULL, v.kind, XTC_E_EXIST);
		}
		destroy(s);
		CHECK_OK(munmap(memory, len) | close(file));
	}
}

static void check_fails(const char *name, struct variant v, int code, int number)
{
	struct subject s = unmade(v.kind);

	note("%s, flags %u", name ? name : "NULL", v.flags);
	errno = 0;
	CHECK_EQ(open_shared(name, &v, &s), code);
	CHECK(s.handle == UNTOUCHED && (code != XTC_E_IO || errno == number));
}

TEST(open_errors_leave_no_file, ANYWHERE)
{
	const xtc_bloom_opts_t unknown_size = XTC_BLOOM_OPTS_INIT;
	struct variant fingerprints = usual(FILTER, XTC_BLOOM_FINGERPRINTS);
	struct subject s = unmade(FILTER);
	const int descriptors = open_descriptors();

	enter_scratch();
	CHECK_OK(mkfifo("fifo", 0600));
	fingerprints.hash = XTC_PROB_HASH_XXH128;
	check_fails(path, fingerprints, XTC_E_INVAL, 0);
	check_fails(path, usual(FILTER, XTC_BLOOM_GROW), XTC_E_INVAL, 0);
	check_fails(path, usual(SKETCH, XTC_HLL_SPARSE), XTC_E_INVAL, 0);
	CHECK_EQ(xtc_bloom_open(path, &unknown_size, &s.filter), XTC_E_INVAL);
	CHECK_EQ(xtc_bloom_open(path, NULL, NULL), XTC_E_INVAL);
	CHECK_EQ(xtc_hll_open(path, NULL, NULL), XTC_E_INVAL);
	on_signal(SIGXFSZ, SIG_IGN);
	for (s.kind = FILTER; s.kind <= SKETCH; s.kind++) {
		const struct variant v = usual(s.kind, 0);
		CHECK_EQ(open_shared(path, NULL, &s), XTC_E_NOTFOUND);
		check_fails(NULL, v, XTC_E_INVAL, 0);
		check_fails("", v, XTC_E_NOTFOUND, 0);
		check_fails("missing/name", v, XTC_E_NOTFOUND, 0);
		check_fails(".", v, XTC_E_IO, EISDIR);
		check_fails("fifo", v, XTC_E_IO, EINVAL);
		const uint64_t limit = set_limit(RLIMIT_FSIZE, 1000);
		check_fails(path, v, XTC_E_IO, EFBIG);
		set_limit(RLIMIT_FSIZE, limit);
	}
	CHECK_EQ(files_here(), 1);
	CHECK_EQ(open_descriptors(), descriptors);
}

TEST(open_creates_the_target_of_a_link, ANYWHERE)
{
	struct stat link;

	enter_scratch();
	CHECK_OK(mkdir("folder", 0700));
	CHECK_OK(symlink("folder/target", path));
	add_to_file(usual(SKETCH, 0), 0, 10);
	check_file_holds(usual(SKETCH, 0), 10);
	CHECK(lstat(path, &link) == 0 && S_ISLNK(link.st_mode));
}

static struct variant raced;
static unsigned racer;
static int starting_gate[2];

static void add_a_share(unsigned index)
{
	add_to_file(raced, index * SHARE, (index + 1) * SHARE);
}

static void add_a_share_when_the_gate_opens(void)
{
	close(starting_gate[1]);
	CHECK_EQ(read(starting_gate[0], &(char){0}, 1), 0);
	add_a_share(racer);
}

static void race_processes(void)
{
	pid_t children[RACERS];

	CHECK_OK(pipe(starting_gate));
	for (racer = 0; racer < RACERS; racer++)
		children[racer] = start_child(add_a_share_when_the_gate_opens);
	CHECK_OK(close(starting_gate[0]) | close(starting_gate[1]));
	EACH (child, children)
		CHECK_EQ(wait_for(*child), 0);
}

static void race_threads(void)
{
	run_threads(RACERS, add_a_share);
}

static void repeat(void (*race)(void), int rounds)
{
	enter_scratch();
	for (int round = 0; round < rounds; round++) {
		raced = usual(round % 2 ? FILTER : SKETCH, 0);
		note("round %d", round);
		race();
		check_file_holds(raced, RACERS * SHARE);
		CHECK_OK(unlink(path));
		CHECK_EQ(files_here(), 0);
	}
}

TEST(open_loses_no_key_when_processes_race_to_create, DIRECT | NATIVE)
{
	repeat(race_processes, 300);
}

TEST(open_loses_no_key_when_threads_race_to_create, ANYWHERE)
{
	repeat(race_threads, 20);
}

static void add_a_share_under_trace(void)
{
	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
		_exit(EXIT_FAILURE);
	raise(SIGSTOP);
	add_a_share(racer);
}

/* A child that has stopped that many times on its way into or out of a system call, or else 0. */
static pid_t creator_stopped_at(int stops)
{
	const pid_t child = start_child(add_a_share_under_trace);

	if (!WIFSTOPPED(wait_for(child)))
		skip("processes cannot be traced here");
	while (stops-- > 0) {
		CHECK_OK(ptrace(PTRACE_SYSCALL, child, NULL, NULL));
		const int status = wait_for(child);
		if (!WIFSTOPPED(status)) {
			CHECK_EQ(status, 0);
			return 0;
		}
	}
	return child;
}

static void add_the_first_share(void)
{
	add_a_share(0);
}

/* At each step of one creator, a second one starts, and runs until it ends or has to wait. */
static void interrupt_each_step(bool kills)
{
	int stops = 0;

	raced = usual(FILTER, 0);
	racer = 1;
	for (pid_t first; enter_scratch(), (first = creator_stopped_at(stops)); stops++) {
		note("after %d stops", stops);
		const pid_t second = start_child(add_the_first_share);
		usleep(10000);
		CHECK_OK(kills ? kill(first, SIGKILL) : ptrace(PTRACE_DETACH, first, NULL, NULL));
		CHECK_EQ(wait_for(first), kills ? SIGKILL : 0);
		CHECK_EQ(wait_for(second), 0);
		if (kills)
			add_a_share(racer);
		check_file_holds(raced, 2 * SHARE);

		/* A kill can leave only a second name for the one file. */
		struct stat file;
		CHECK_OK(stat(path, &file));
		CHECK_EQ(files_here(), kills ? file.st_nlink : 1);
	}
	CHECK(stops > 30);
}

TEST(open_recovers_from_a_creator_killed_at_any_step, DIRECT | NATIVE)
{
	interrupt_each_step(true);
}

TEST(open_loses_no_key_when_a_creator_is_overtaken_at_any_step, DIRECT | NATIVE)
{
	interrupt_each_step(false);
}
