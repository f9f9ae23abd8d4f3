/*
 * A program of its own: what the library does to the process that hosts it. docs/direct-calls.md
 * compares the two builds. With an argument, it is the fresh process that one of the rows needs.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

enum {
	CHILDREN = 200,
	HUNG_AFTER_MICROSECONDS = 300000,
	LIMIT_MB = 600
};

static void use_library(void)
{
	xtc_hll_t *sketch = NULL;

	require(xtc_hll_create(PRECISION, &sketch) == XTC_OK, "xtc_hll_create");
	for (int key = 0; key < 100; key++)
		xtc_hll_add(sketch, &key, sizeof(key));
	require(xtc_hll_count(sketch) == 100, "the count");
	xtc_hll_destroy(sketch);
}

static int succeeds(pid_t child)
{
	int status = 0;

	require(child > 0 && waitpid(child, &status, 0) == child, "a child");
	return status == 0;
}

static int child_finishes(void)
{
	pid_t child = fork();

	if (child == 0) {
		ualarm(HUNG_AFTER_MICROSECONDS, 0);
		use_library();
		_exit(0);
	}
	return succeeds(child);
}

/* A limit of 0 is none. */
static int fresh_process_succeeds(const char *job, rlim_t address_space)
{
	pid_t child = fork();

	if (child == 0) {
		if (address_space > 0)
			setrlimit(RLIMIT_AS, &(struct rlimit){address_space, address_space});
		close(STDERR_FILENO);
		execl("/proc/self/exe", "guest", job, NULL);
		_exit(1);
	}
	return succeeds(child);
}

static int first_child_finishes(void)
{
	return fresh_process_succeeds("fork", 0);
}

static void count_failures(const char *when, int (*finishes)(void))
{
	int failures = 0;

	for (int i = 0; i < CHILDREN; i++)
		failures += !finishes();
	printf("Children that hang or fail, forked %s: %d of %d\n", when, failures, CHILDREN);
}

static void print_status(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];

	require(status != NULL, "/proc/self/status");
	while (fgets(line, sizeof(line), status))
		if (strstr(line, "Threads:") == line || strstr(line, "VmSize:") == line)
			fputs(line, stdout);
	fclose(status);
}

static void print_handlers(void)
{
	struct sigaction action;

	puts("Signals with a handler:");
	for (int number = 1; number < NSIG; number++)
		if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
		    action.sa_handler != SIG_IGN)
			printf("\t%s\n", strsignal(number));
}

static void *keep_calling(void *unused)
{
	for (;;)
		use_library();
	return unused;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc > 1 && strcmp(argv[1], "fork") == 0)
		return !child_finishes();
	use_library();
	if (argc > 1)
		return 0;
	print_status();
	print_handlers();
	printf("Runs in %d MB of address space: %s\n", LIMIT_MB,
	       fresh_process_succeeds("use", (rlim_t)LIMIT_MB * MILLION) ? "yes" : "no");
	count_failures("at the top of main", first_child_finishes);
	count_failures("later by a one-thread host", child_finishes);
	for (int i = 0; i < 2; i++)
		require(pthread_create(&thread, NULL, keep_calling, NULL) == 0, "pthread_create");
	count_failures("while two threads call the library", child_finishes);
	return 0;
}
