/* Who may use a saved file, and files that could make a call wait. */
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "support/process.h"
#include "support/subject.h"

enum {
	SAVER = 1001, /* a user, whose only group has the same number */
	GUEST = 1234,
	OLD_GROUP = 2001,
	NAMED_GROUP = 2002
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

/* The owner and GUEST may read and write. The arguments are octal digits of a mode. */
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
	          {NAMED_USER_ENTRY, 6, GUEST},
	          {OWNING_GROUP, group, 0},
	          {NAMED_GROUP_ENTRY, named_group, NAMED_GROUP},
	          {MASK, 6, 0},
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
