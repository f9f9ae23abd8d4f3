/* System calls that are refused, or that take long. */
#include "support/subject.h"

/* musl-gcc does not see the kernel's headers. */
#if __has_include(<linux/seccomp.h>)

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/process.h"

/* From now on, that is what the calling thread gets for that system call. */
static int intercept(unsigned call, unsigned action, unsigned flags)
{
	struct sock_filter rules[] = {
	    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
	    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
	    BPF_STMT(BPF_RET | BPF_K, action),
	    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = {LENGTH(rules), rules};

	CHECK_OK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	long result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
	if (result < 0)
		skip("this Linux cannot intercept a system call in that way");
	return (int)result;
}

/* The profiles of old containers answer every call that they do not know in this way. */
TEST(file_calls_work_where_statx_is_refused, NATIVE)
{
	struct subject s = holding(usual(FILTER, 0), 0, 10), loaded = unmade(FILTER),
	               mapped = unmade(FILTER);

	enter_scratch();
	intercept(SYS_statx, SECCOMP_RET_ERRNO | EPERM, 0);
	CHECK_OK(save(s, "saved"));
	CHECK_OK(save(s, "saved"));
	CHECK_OK(load("saved", &loaded));
	CHECK_OK(xtc_bloom_map("saved", 0, &mapped.filter));
	CHECK(same(loaded, s) && same(mapped, s));
	destroy(s);
	destroy(loaded);
	destroy(mapped);
}

TEST(file_is_still_protected_where_faccessat2_is_refused, NATIVE)
{
	struct subject s = holding(usual(SKETCH, 0), 0, 10);

	enter_scratch();
	CHECK_OK(chmod(".", 0777));
	setfsuid(1001); /* This fails harmlessly for all but root, who may write any file. */
	intercept(SYS_faccessat2, SECCOMP_RET_ERRNO | EPERM, 0);
	CHECK_OK(save(s, "saved"));
	CHECK_OK(save(s, "saved"));
	CHECK_OK(chmod("saved", 0444));
	CHECK(save(s, "saved") == XTC_E_IO && errno == EACCES);
	setfsuid(geteuid());
	destroy(s);
}

static struct subject saved;
static unsigned slow_call, waiters;
static atomic_int *listeners;

static void work_while_the_others_wait(void)
{
	for (unsigned i = 0; i < waiters; i++) {
		while (listeners[i] == 0)
			usleep(1000);
		CHECK_EQ(poll(&(struct pollfd){listeners[i], POLLIN, 0}, 1, -1), 1);
	}
	use_the_library();
	for (unsigned i = 0; i < waiters; i++)
		CHECK_OK(close(atomic_exchange(&listeners[i], 0)));
}

static void wait_or_work(unsigned thread)
{
	struct subject loaded = unmade(SKETCH);

	if (thread == waiters) {
		work_while_the_others_wait();
		return;
	}
	/* The call waits until the listener is closed. */
	listeners[thread] =
	    intercept(slow_call, SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
	CHECK_EQ(slow_call == SYS_read ? load("saved", &loaded) : save(saved, "saved"), XTC_E_IO);
	CHECK_EQ(errno, ENOSYS); /* what a stalled call gets in the end */
}

/* There is a waiter for each CPU, and so for each thread that Go lets run. A fault is a hang. */
TEST(slow_disk_holds_up_only_the_threads_that_use_it, NATIVE)
{
	const unsigned calls[] = {SYS_fsync, SYS_write, SYS_read, SYS_openat, SYS_renameat2};

	enter_scratch();
	saved = holding(usual(SKETCH, 0), 0, 10);
	CHECK_OK(save(saved, "saved"));
	waiters = (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
	listeners = allocate(waiters * sizeof(*listeners));
	EACH (call, calls) {
		slow_call = *call;
		note("system call %u", slow_call);
		run_threads(waiters + 1, wait_or_work);
	}
	free(listeners);
	destroy(saved);
}

#endif
