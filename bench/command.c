/* The xtc-prob command against mawk and wc, as whole processes, on the text of `make run`. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* A file in the page cache, and its -n. Fewer than half of the lines of Go's sources are distinct.
 */
struct text {
	const char *path;
	char capacity[24];
	double lines;
};

enum job {
	UNIQ,
	SIZED_UNIQ,
	BUILD,
	SIZED_BUILD,
	COUNT_LINES,
	WC,
	MAWK
};

static const char *const job_names[] = {"uniq",  "uniq -n", "build",          "build -n",
                                        "count", "wc -l",   "mawk '!s[$0]++'"};

static struct text open_text(const char *path)
{
	struct text text = {.path = path};
	FILE *file = fopen(path, "r");

	require(file != NULL, path);
	for (int c; (c = getc_unlocked(file)) != EOF;)
		text.lines += c == '\n';
	fclose(file);
	snprintf(text.capacity, sizeof text.capacity, "%.0f", text.lines / 2);
	return text;
}

/* Warnings go to /dev/null too: among millions of distinct lines, uniq expects to lose a few. */
static double time_process(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	pid_t child;
	int status;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
	double start = now_ns();
	require(posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ) == 0 &&
	            waitpid(child, &status, 0) == child && status == 0,
	        argv[0]);
	double time = now_ns() - start;
	posix_spawn_file_actions_destroy(&actions);
	return time;
}

static void keep_best(double *best, enum job job, const struct text *text)
{
	const char *const commands[][8] = {
	    [UNIQ] = {COMMAND, "uniq", text->path},
	    [SIZED_UNIQ] = {COMMAND, "uniq", "-n", text->capacity, text->path},
	    [BUILD] = {COMMAND, "build", "-o", "-", text->path},
	    [SIZED_BUILD] = {COMMAND, "build", "-o", "-", "-n", text->capacity, text->path},
	    [COUNT_LINES] = {COMMAND, "count", text->path},
	    [WC] = {"wc", "-l", text->path},
	    [MAWK] = {"mawk", "!s[$0]++", text->path},
	};

	best[job] = fmin(best[job], time_process(commands[job]) / text->lines);
}

void bench_command(void)
{
	static const enum job peers[] = {[UNIQ] = MAWK,
	                                 [SIZED_UNIQ] = MAWK,
	                                 [BUILD] = MAWK,
	                                 [SIZED_BUILD] = MAWK,
	                                 [COUNT_LINES] = WC};
	struct text once = open_text(GO_TEXT);
	struct text tenfold = open_text(KEYS_DIR "/tenfold.txt");
	double small[COUNT(job_names)], large[COUNT(job_names)];

	for (size_t job = 0; job < COUNT(job_names); job++)
		small[job] = large[job] = INFINITY;
	for (int round = 0; round < 9; round++) {
		bool with_slow_jobs = round % 4 == 0;

		for (enum job job = UNIQ; job <= (with_slow_jobs ? MAWK : WC); job++)
			keep_best(small, job, &once);
		for (enum job job = UNIQ; with_slow_jobs && job < WC; job++)
			keep_best(large, job, &tenfold);
	}
	print_heading("The xtc-prob command, per line", "ns");
	for (enum job job = UNIQ; job < WC; job++)
		print_ratio("Go's sources", job_names[job], small[job], job_names[peers[job]],
		            small[peers[job]]);
	for (enum job job = UNIQ; job < WC; job++)
		print_ratio("ten times the lines", job_names[job], large[job],
		            "ours, on the sources", small[job]);
}
