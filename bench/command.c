/* The xtc-prob command against mawk and wc, as whole processes, on the text of `make run`. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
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

static double time_per_line(enum job job, const struct text *text)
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

	return time_process(commands[job]) / text->lines;
}

void bench_command(void)
{
	struct text text = open_text(GO_TEXT);
	double best[COUNT(job_names)] = {0};

	for (int round = 0; round < 7; round++)
		for (enum job job = UNIQ; job <= MAWK; job++)
			best[job] =
			    fmin(round > 0 ? best[job] : INFINITY, time_per_line(job, &text));
	print_heading("The xtc-prob command, per line", "ns");
	for (enum job job = UNIQ; job < WC; job++) {
		enum job peer = job == COUNT_LINES ? WC : MAWK;

		print_ratio("Go's sources", job_names[job], best[job], job_names[peer], best[peer]);
	}
}

void bench_command_tenfold(void)
{
	struct text once = open_text(GO_TEXT), tenfold = open_text(KEYS_DIR "/tenfold.txt");

	print_heading("The xtc-prob command on ten times the distinct lines, per line", "ns");
	for (enum job job = UNIQ; job < WC; job++) {
		double small = INFINITY, large = INFINITY;

		for (int round = 0; round < 3; round++) {
			small = fmin(small, time_per_line(job, &once));
			large = fmin(large, time_per_line(job, &tenfold));
		}
		print_ratio("ten tagged copies", job_names[job], large, "ours, on one copy", small);
	}
}
