#include "process.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_child(void (*body)(void))
{
	pid_t child = fork();

	CHECK(child >= 0);
	if (child == 0) {
		body();
		_exit(EXIT_SUCCESS);
	}
	return child;
}

int wait_for(pid_t child)
{
	int status;

	CHECK_EQ(waitpid(child, &status, 0), child);
	return status;
}

struct worker {
	pthread_t thread;
	pthread_barrier_t *start;
	void (*body)(unsigned);
	unsigned index;
};

static void *work(void *argument)
{
	const struct worker *worker = argument;

	pthread_barrier_wait(worker->start);
	worker->body(worker->index);
	return NULL;
}

void run_threads(unsigned count, void (*body)(unsigned))
{
	struct worker *workers = allocate(count * sizeof(*workers));
	pthread_barrier_t start;

	CHECK_OK(pthread_barrier_init(&start, NULL, count));
	for (unsigned i = 0; i < count; i++) {
		workers[i] = (struct worker){.start = &start, .body = body, .index = i};
		CHECK_OK(pthread_create(&workers[i].thread, NULL, work, &workers[i]));
	}
	for (unsigned i = 0; i < count; i++)
		CHECK_OK(pthread_join(workers[i].thread, NULL));
	pthread_barrier_destroy(&start);
	free(workers);
}

uint64_t set_limit(int resource, uint64_t limit)
{
	struct rlimit before;

	CHECK_OK(getrlimit(resource, &before));
	CHECK_OK(setrlimit(resource, &(struct rlimit){limit, before.rlim_max}));
	return before.rlim_cur;
}

void on_signal(int number, void (*handler)(int))
{
	CHECK_OK(sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL));
}

uint64_t number_in(const char *path, const char *field)
{
	FILE *status = fopen(path, "r");
	char line[256];

	CHECK(status != NULL);
	do
		CHECK(fgets(line, sizeof(line), status) != NULL);
	while (strncmp(line, field, strlen(field)) != 0);
	fclose(status);
	return strtoull(line + strlen(field), NULL, 10);
}

uint64_t process_status(const char *field)
{
	return number_in("/proc/self/status", field);
}

uint64_t address_space(void)
{
	return process_status("VmSize:") << 10;
}
