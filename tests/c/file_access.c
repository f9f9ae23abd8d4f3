/* Who may use a saved file, and files that could make a call wait. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/process.h"
#include "support/subject.h"

enum {
	SAVER = 1001, /* a user, whose only group has the same number */
	GUEST = 1234,
	OLD_GROUP = 2001,
	NAMED_GROUP = 2002,
	NOBODY = 65534 /* also what a user namespace shows for an ID that it lacks */
};

/* As in <linux/posix_acl_xattr.h>, which musl-gcc does not see. */
enum {
	OWNER = 1,
	NAMED_USER_ENTRY = 2,
	OWNING_GROUP = 4,
	NAMED_GROUP_ENTRY = 8,
	MASK = 16,
	OTHERS = 32
};

static const char access_acl[] = "system.posix_acl_access";

static int guest_may = 6, mask_may = 6;

/* The owner may read and write. The other permissions are octal digits of a mode. */
static void set_acl(const char *path, const char *name, int group, int named_group, int others)
{
	const struct {
		uint32_t version;
		struct {
			uint16_t tag, permissions;
			uint32_t id;
		} entries[6];
	} acl = {2,
	         {{OWNER, 6, 0},
	          {NAMED_USER_ENTRY, guest_may, GUEST},
	          {OWNING_GROUP, group, 0},
	          {NAMED_GROUP_ENTRY, named_group, NAMED_GROUP},
	          {MASK, mask_may, 0},
	          {OTHERS, others, 0}}};

	if (setxattr(path, name, &acl, sizeof(acl), 0) != 0) {
		CHECK_EQ(errno, EOPNOTSUPP);
		skip("this file system has no ACLs");
	}
}

/* Only the IDs for files change, so the real ones still say that this is root. */
static void become(uid_t user, size_t n, const gid_t *groups)
{
	CHECK_OK(setgroups(n, groups));
	setfsgid(n > 0 ? groups[0] : user);
	setfsuid(user);
}

static bool may_open(int flags)
{
	const int descriptor = open("saved", flags);

	return descriptor >= 0 && close(descriptor) == 0;
}

/* Two bits, to read and to write, for GUEST and a stranger in each set of the three groups. */
static uint32_t rights_of_everyone(void)
{
	const gid_t all[] = {SAVER, OLD_GROUP, NAMED_GROUP};
	uint32_t rights = 0;

	for (unsigned who = 0; who < 16; who++) {
		gid_t groups[LENGTH(all)] = {0};
		size_t n = 0;
		for (size_t i = 0; i < LENGTH(all); i++)
			if (who >> i & 1)
				groups[n++] = all[i];
		become(who < 8 ? GUEST : GUEST + 1, n, groups);
		rights = rights << 2 | may_open(O_RDONLY) << 1 | may_open(O_WRONLY);
	}
	become(0, 0, NULL);
	return rights;
}

static struct subject sketch;

static void enter_open_folder(void)
{
	if (geteuid() != 0 || setgroups(0, NULL) != 0)
		skip("only root can act as other users");
	enter_scratch();
	CHECK_OK(chmod(".", 0777));
	sketch = holding(usual(SKETCH, 0), 0, 10);
}

static void make_old_file(mode_t mode)
{
	unlink("saved");
	write_file("saved", "old", 3);
	removexattr("saved", access_acl);
	CHECK_OK(chown("saved", SAVER, OLD_GROUP));
	CHECK_OK(chmod("saved", mode));
}

static int save_in_groups(size_t n)
{
	become(SAVER, n, (const gid_t[]){SAVER, OLD_GROUP});
	const int code = save(sketch, "saved"), number = errno;
	become(0, 0, NULL);
	errno = number;
	return code;
}

/* A saver who is in the old group changes nobody's rights. One who is not can only narrow them. */
static void check_saves_grant_nothing(uint32_t kept)
{
	const uint32_t before = rights_of_everyone();

	CHECK_OK(save_in_groups(2));
	CHECK_EQ(rights_of_everyone(), before);
	CHECK_OK(save_in_groups(1));
	CHECK_EQ(rights_of_everyone() & ~before, 0);
	CHECK_EQ(rights_of_everyone() & kept, kept);
}

static void save_over_every_mode_and_acl(void)
{
	const uint32_t guest = 0xffff0000, readers = 0xaaaaaaaa;

	for (int i = 0; i < 64; i++) {
		const int group = i % 4 * 2, others = i / 4 % 4 * 2, named_group = i / 16 * 2;
		note("group %d, named group %d, others %d", group, named_group, others);
		make_old_file(0600);
		set_acl("saved", access_acl, group, named_group, others);
		check_saves_grant_nothing(guest | (group & named_group & others & 4 ? readers : 0));
		if (named_group == 0) {
			make_old_file(0600 | group << 3 | others);
			check_saves_grant_nothing(group & others & 4 ? readers : 0);
		}
	}
	destroy(sketch);
}

TEST(file_grants_nobody_more_than_the_old_one, NATIVE)
{
	enter_open_folder();
	save_over_every_mode_and_acl();
}

TEST(file_grants_nobody_more_under_a_default_acl, NATIVE)
{
	enter_open_folder();
	set_acl(".", "system.posix_acl_default", 6, 6, 6);
	save_over_every_mode_and_acl();
}

static void save_in_a_namespace(void)
{
	if (unshare(CLONE_NEWUSER) != 0)
		return;
	raise(SIGSTOP);
	become(SAVER, 2, (const gid_t[]){SAVER, NOBODY});
	CHECK_OK(save(sketch, "saved"));
}

/* The namespace has root, SAVER and NOBODY, and these further users and groups. */
static void save_with_only(int user, int group)
{
	const pid_t child = start_child(save_in_a_namespace);
	char path[64], map[128];
	int status;

	CHECK_EQ(waitpid(child, &status, WUNTRACED), child);
	if (status == 0)
		skip("user namespaces are switched off");
	for (int groups = 0; groups < 2; groups++) {
		const int id = groups ? group : user;
		snprintf(path, sizeof(path), "/proc/%d/%cid_map", (int)child, "ug"[groups]);
		snprintf(map, sizeof(map), "0 0 1\n%d %d 1\n%d %d 1\n%d %d 1\n", SAVER, SAVER,
		         NOBODY, NOBODY, id, id);
		const int file = open(path, O_WRONLY);
		CHECK(write(file, map, strlen(map)) > 0 && close(file) == 0);
	}
	CHECK_OK(kill(child, SIGCONT));
	CHECK_EQ(wait_for(child), 0);
}

TEST(file_grants_nobody_more_from_a_user_namespace, NATIVE | DIRECT)
{
	const int stranger = 1, mapped[][2] = {{GUEST, OLD_GROUP}, {stranger, NAMED_GROUP}};
	const uint32_t guest = 0xffff0000, readers = 0xaaaaaaaa;
	struct stat after;

	enter_open_folder();
	for (int i = 0; i < 256; i++) {
		const int group = i & 1 ? 6 : 4, named_group = i / 2 % 4 * 2,
		          others = i / 8 % 4 * 2;
		const int *ids = mapped[i >> 7];
		guest_may = i & 32 ? 6 : 0, mask_may = i & 64 ? 6 : 4;
		note("case %d", i);
		make_old_file(0600);
		CHECK_OK(chown("saved", SAVER, ids[1] == OLD_GROUP ? SAVER : OLD_GROUP));
		set_acl("saved", access_acl, group, named_group, others);
		const uint32_t before = rights_of_everyone();
		save_with_only(ids[0], ids[1]);
		const uint32_t now = rights_of_everyone();
		CHECK_EQ(now & ~before, 0);
		if (ids[0] == GUEST)
			CHECK_EQ(now & guest, before & guest);
		if (guest_may & named_group & others & 4)
			CHECK_EQ(now & readers, readers);
		CHECK_OK(stat("saved", &after));
		CHECK(after.st_size > 3 && after.st_gid != NOBODY);
	}
	destroy(sketch);
}

/* Opening it for writing would also copy the file out of an overlay's lower layer. */
TEST(file_that_is_replaced_is_never_opened_for_writing, NATIVE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10);
	const int events = inotify_init1(IN_NONBLOCK);
	struct inotify_event event;

	enter_scratch();
	CHECK_OK(save(s, "saved"));
	CHECK_OK(link("saved", "old"));
	CHECK(inotify_add_watch(events, "old", IN_CLOSE_WRITE | IN_MODIFY) >= 0);
	CHECK_OK(save(s, "saved"));
	CHECK(read(events, &event, sizeof(event)) == -1 && errno == EAGAIN);
	write_file("old", "x", 1);
	CHECK_EQ(read(events, &event, sizeof(event)), sizeof(event));
	destroy(s);
}

TEST(file_that_the_caller_may_not_write_is_not_replaced, NATIVE)
{
	struct stat after;

	enter_open_folder();
	for (int is_owner = 0; is_owner < 2; is_owner++) {
		make_old_file(is_owner ? 0444 : 0644);
		CHECK_OK(chown("saved", is_owner ? SAVER : GUEST, OLD_GROUP));
		CHECK_EQ(save_in_groups(2), XTC_E_IO);
		CHECK_EQ(errno, EACCES);
		CHECK_OK(stat("saved", &after));
		CHECK_EQ(after.st_size, 3);
	}
	CHECK_OK(save(sketch, "saved")); /* Root may write any file. */
	CHECK_OK(stat("saved", &after));
	CHECK_EQ(after.st_mode & 0777, 0444);
	CHECK_EQ(files_here(), 1);
	destroy(sketch);
}

TEST(file_that_the_caller_may_not_read_is_not_replaced, NATIVE)
{
	const struct variant v = usual(SKETCH, 0);
	struct subject worker = unmade(SKETCH), later = worker;

	enter_open_folder();
	CHECK_OK(open_shared("saved", &v, &worker));
	CHECK_OK(chmod("saved", 0622));
	CHECK_EQ(save_in_groups(1), XTC_E_IO);
	CHECK_EQ(errno, EACCES);
	add_range(worker, 0, 20);
	CHECK_OK(open_shared("saved", &v, &later));
	CHECK(same(later, worker) && files_here() == 1);
	destroy(later);
	destroy(worker);
	destroy(sketch);
}

static int leased;

static void give_up_the_lease(int number)
{
	(void)number;
	fcntl(leased, F_SETLEASE, F_UNLCK);
}

static void take_a_lease(void)
{
	if (fcntl(leased, F_SETLEASE, F_WRLCK) != 0)
		skip("this file system has no leases");
}

/* The holder is this process, which keeps the lease for a while after it is asked for it. */
static void give_up_later(int number)
{
	(void)number;
	ualarm(20000, 0);
}

TEST(file_under_a_lease_is_waited_for, NATIVE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10);

	enter_scratch();
	CHECK_OK(save(s, "saved"));
	on_signal(SIGIO, give_up_later);
	on_signal(SIGALRM, give_up_the_lease);
	leased = open("saved", O_RDWR);
	for (int mapping = 0; mapping < 2; mapping++) {
		struct subject out = unmade(FILTER);
		take_a_lease();
		CHECK_OK(mapping ? xtc_bloom_map("saved", 0, &out.filter) : load("saved", &out));
		CHECK(same(out, s));
		destroy(out);
	}
	take_a_lease();
	CHECK_OK(save(s, "saved"));
	destroy(s);
}

TEST(file_that_is_a_fifo_is_refused_at_once, ANYWHERE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10), out = unmade(FILTER);

	enter_scratch();
	CHECK_OK(mkfifo("fifo", 0600));
	CHECK(load("fifo", &out) == XTC_E_IO && errno == EINVAL);
	CHECK(xtc_bloom_map("fifo", 0, &out.filter) == XTC_E_IO && errno == EINVAL);
	CHECK(save(s, "fifo") == XTC_E_IO && errno == EINVAL);
	destroy(s);
}
