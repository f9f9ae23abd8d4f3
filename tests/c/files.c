/* Save and load: their errors, and the old file's survival of a save that does not finish. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/process.h"
#include "support/subject.h"

static bool file_is(const char *path, struct subject s)
{
	struct bytes content = read_file(path);
	bool equal = exports(s, content);

	free(content.data);
	return equal;
}

static void check_round_trip(struct subject s, const char *path)
{
	struct subject again = unmade(s.kind);

	CHECK_OK(save(s, path));
	CHECK(file_is(path, s));
	CHECK_OK(load(path, &again));
	CHECK(same(again, s));
	destroy(again);
}

/* Larger than any buffer that a save or load could stream through. */
static struct subject large(struct variant v, uint64_t first)
{
	v.capacity = 500000;
	v.precision = 18;
	struct subject s = empty(v);
	add_integers(s, first, first + 100000);
	return s;
}

TEST(file_holds_the_export_and_replaces_the_one_before, ANYWHERE)
{
	const int descriptors = open_descriptors();

	enter_scratch();
	EACH_VARIANT (v, BOTH | GROWING | ONE_HASH) {
		struct subject s = large(v, 0);
		check_round_trip(s, "saved");
		destroy(s);
		EACH (n, fills) {
			s = holding(v, 0, *n);
			check_round_trip(s, "saved");
			destroy(s);
		}
	}
	CHECK_EQ(files_here(), 1);
	CHECK_EQ(open_descriptors(), descriptors);
}

TEST(file_may_have_any_valid_path, ANYWHERE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);
	char longest[NAME_MAX + 1] = {0}, here[PATH_MAX - 2], absolute[PATH_MAX];

	enter_scratch();
	CHECK_OK(mkdir("folder", 0700));
	CHECK(getcwd(here, sizeof(here)) != NULL);
	strcpy(stpcpy(absolute, here), "/a");
	memset(longest, 'n', NAME_MAX);
	const char *paths[] = {"./b", "folder//c", "folder/../d", ".e f\n\xff", absolute, longest};
	EACH (path, paths) {
		note("%s", *path);
		check_round_trip(s, *path);
	}
	destroy(s);
}

TEST(file_keeps_its_links_mode_and_owner, ANYWHERE)
{
	struct subject first = holding(usual(SKETCH, 0), 0, 10),
	               second = holding(usual(SKETCH, 0), 0, 20);
	struct stat before, after;

	enter_scratch();
	CHECK_OK(mkdir("folder", 0700));
	CHECK_OK(symlink("folder/inner", "outer"));
	CHECK_OK(symlink("../saved", "folder/inner"));
	CHECK_OK(save(first, "outer"));
	CHECK_OK(chmod("saved", 0662));
	if (geteuid() == 0)
		CHECK_OK(chown("saved", 12, 34));
	CHECK_OK(stat("saved", &before));

	CHECK_OK(save(second, "outer"));
	CHECK(file_is("saved", second));
	CHECK_OK(stat("saved", &after));
	CHECK_EQ(after.st_mode, before.st_mode);
	CHECK_EQ(after.st_uid, before.st_uid);
	CHECK_EQ(after.st_gid, before.st_gid);
	destroy(first);
	destroy(second);
}

static void check_path_fails(struct subject s, const char *path, int code, int number)
{
	struct subject out = unmade(s.kind);

	note("%.40s", path ? path : "NULL");
	errno = 0;
	CHECK_EQ(save(s, path), code);
	if (code == XTC_E_IO)
		CHECK_EQ(errno, number);
	errno = 0;
	CHECK_EQ(load(path, &out), code);
	if (code == XTC_E_IO)
		CHECK_EQ(errno, number);
	CHECK(out.handle == UNTOUCHED);
}

TEST(file_errors_have_a_code_and_errno, ANYWHERE)
{
	const int descriptors = open_descriptors();
	char too_long[2 * PATH_MAX] = {0};

	enter_scratch();
	memset(too_long, 'n', sizeof(too_long) - 1);
	write_file("file", "", 0);
	CHECK_OK(mkdir("folder", 0700));
	CHECK_OK(symlink("loop", "loop"));
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		check_path_fails(s, NULL, XTC_E_INVAL, 0);
		check_path_fails(s, "", XTC_E_NOTFOUND, 0);
		check_path_fails(s, "missing/name", XTC_E_NOTFOUND, 0);
		check_path_fails(s, "folder", XTC_E_IO, EISDIR);
		check_path_fails(s, "file/name", XTC_E_IO, ENOTDIR);
		check_path_fails(s, "loop/name", XTC_E_IO, ELOOP);
		check_path_fails(s, too_long, XTC_E_IO, ENAMETOOLONG);
		check_path_fails(s, too_long + sizeof(too_long) - NAME_MAX - 2, XTC_E_IO,
		                 ENAMETOOLONG);
		destroy(s);
	}
	CHECK_EQ(files_here(), 3);
	CHECK_EQ(open_descriptors(), descriptors);
}

TEST(file_without_a_name_cannot_be_replaced, NATIVE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10);
	int ends[2];

	enter_scratch();
	CHECK_OK(pipe(ends));
	CHECK_EQ(dup2(ends[0], 50), 50);
	check_path_fails(s, "/proc/self/fd/50", XTC_E_IO, EINVAL);

	CHECK_EQ(dup2(creat("gone", 0600), 50), 50);
	CHECK_OK(unlink("gone"));
	CHECK_EQ(save(s, "/proc/self/fd/50"), XTC_E_NOTFOUND);
	CHECK_EQ(files_here(), 0);
	destroy(s);
}

TEST(file_behind_a_descriptor_is_not_replaced, NATIVE)
{
	const char *paths[] = {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1",
	                       "/proc/thread-self/fd/1", "link"};

	enter_scratch();
	write_file("log", "first\n", 6);
	CHECK_EQ(dup2(open("log", O_WRONLY | O_APPEND), STDOUT_FILENO), STDOUT_FILENO);
	CHECK_OK(symlink("/dev/stdout", "link"));
	const int descriptors = open_descriptors();
	EACH_VARIANT (v, BOTH | ONE_HASH) {
		struct subject s = holding(v, 0, 10);
		EACH (path, paths) {
			note("%s", *path);
			errno = 0;
			CHECK_EQ(save(s, *path), XTC_E_IO);
			CHECK_EQ(errno, EINVAL);
		}
		destroy(s);
	}
	CHECK_EQ(write(STDOUT_FILENO, "second\n", 7), 7);
	struct bytes log = read_file("log");
	CHECK(same_bytes(log, (struct bytes){(uint8_t *)"first\nsecond\n", 13}));
	CHECK_EQ(files_here(), 2);
	CHECK_EQ(open_descriptors(), descriptors);
	free(log.data);
}

TEST(file_may_be_named_from_a_descriptor_of_its_folder, NATIVE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);

	enter_scratch();
	CHECK_EQ(dup2(open(".", O_RDONLY), 50), 50);
	check_round_trip(s, "/proc/self/fd/50/saved");
	check_round_trip(s, "/proc/self/cwd/saved");
	CHECK_EQ(files_here(), 1);
	destroy(s);
}

TEST(file_is_reached_through_as_many_links_as_linux_follows, ANYWHERE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);
	char target[16] = "saved", link[16];

	enter_scratch();
	for (int links = 1; links <= 41; links++) {
		snprintf(link, sizeof(link), "link%d", links);
		CHECK_OK(symlink(target, link));
		strcpy(target, link);
	}
	check_round_trip(s, "link40");
	add_range(s, 10, 20);
	check_round_trip(s, "link40");
	CHECK(file_is("saved", s));
	check_path_fails(s, "link41", XTC_E_IO, ELOOP);
	CHECK_EQ(files_here(), 42);
	destroy(s);
}

TEST(file_is_reached_through_a_folder_that_cannot_be_read, ANYWHERE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);

	enter_scratch();
	CHECK_OK(chmod(".", 0777));
	CHECK_OK(mkdir("hidden", 0700));
	CHECK_OK(symlink("second", "hidden/first"));
	CHECK_OK(symlink("../saved", "hidden/second"));
	CHECK_OK(chmod("hidden", 0111));
	/* Root may read any folder. For other users this call does nothing. */
	const int user = setfsuid(65534);
	CHECK_EQ(open("hidden", O_RDONLY), -1);
	check_round_trip(s, "hidden/first");
	add_range(s, 10, 20);
	check_round_trip(s, "hidden/first");
	CHECK(file_is("saved", s));
	setfsuid((uid_t)user);
	CHECK_OK(chmod("hidden", 0700));
	destroy(s);
}

TEST(file_cannot_be_opened_without_a_descriptor, NATIVE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10);

	enter_scratch();
	CHECK_OK(save(s, "saved"));
	uint64_t limit = set_limit(RLIMIT_NOFILE, 0);
	check_path_fails(s, "saved", XTC_E_IO, EMFILE);
	set_limit(RLIMIT_NOFILE, limit);
	CHECK(file_is("saved", s));
	destroy(s);
}

static struct subject old, new;
static size_t room;

/* Runs interrupt once for each of several points at which the new file runs out of room. */
static void interrupt_saves(void (*interrupt)(void))
{
	enter_scratch();
	for (enum kind kind = FILTER; kind <= SKETCH; kind++) {
		old = large(usual(kind, 0), 0);
		new = large(usual(kind, 0), ABSENT);
		const size_t size = export_size(new),
		             rooms[] = {0, 10, 64, size / 2, size - 8, size - 1};
		CHECK_OK(save(old, "saved"));
		EACH (bytes, rooms) {
			room = *bytes;
			note("room for %zu of %zu bytes", room, size);
			interrupt();
			CHECK(file_is("saved", old));
		}
		check_round_trip(new, "saved");
		destroy(old);
		destroy(new);
	}
}

static void fail_a_write(void)
{
	uint64_t limit = set_limit(RLIMIT_FSIZE, room);
	int code = save(new, "saved"), number = errno;

	set_limit(RLIMIT_FSIZE, limit);
	CHECK_EQ(code, XTC_E_IO);
	CHECK_EQ(number, EFBIG);
	CHECK_EQ(files_here(), 1);
}

TEST(file_survives_a_failed_write, ANYWHERE)
{
	on_signal(SIGXFSZ, SIG_IGN);
	interrupt_saves(fail_a_write);
}

static void die(int number)
{
	(void)number;
	raise(SIGKILL);
}

/* The limit's signal picks the very byte at which the kill comes. */
static void save_until_killed(void)
{
	on_signal(SIGXFSZ, die);
	set_limit(RLIMIT_FSIZE, room);
	save(new, "saved");
}

static void kill_a_save(void)
{
	int status = wait_for(start_child(save_until_killed));

	CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

TEST(file_survives_a_kill_during_save, DIRECT)
{
	interrupt_saves(kill_a_save);
}

static struct subject rivals[3];

static void save_and_load(unsigned thread)
{
	for (int i = 0; i < 15; i++) {
		struct subject seen = unmade(FILTER);
		CHECK_OK(save(rivals[thread], "saved"));
		CHECK_OK(load("saved", &seen));
		CHECK(same(seen, rivals[0]) || same(seen, rivals[1]) || same(seen, rivals[2]));
		destroy(seen);
	}
}

TEST(file_is_always_whole_while_threads_save_to_one_path, ANYWHERE)
{
	enter_scratch();
	for (size_t i = 0; i < LENGTH(rivals); i++)
		rivals[i] = large(usual(FILTER, 0), i * ABSENT);
	run_threads(LENGTH(rivals), save_and_load);
	CHECK_EQ(files_here(), 1);
	EACH (rival, rivals)
		destroy(*rival);
}
