/* The xtc-prob command against the usual tools, as whole processes, on files in the page cache. */
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define TENFOLD_TEXT KEYS_DIR "/tenfold.txt"
#define GZIP_TEXT KEYS_DIR "/text.gz"
#define ACCESS_LOG KEYS_DIR "/access.log"
#define SMALL_GROUPS KEYS_DIR "/groups.txt"

/* The sixth column is the quoted request, of which this log has one for each page. */
#define DUCKDB_QUERY                                                                               \
	"COPY (SELECT approx_count_distinct(column0) AS n, column5 FROM read_csv('" ACCESS_LOG     \
	"', delim = ' ', quote = '\"', header = false, all_varchar = true) "                       \
	"GROUP BY column5 ORDER BY n DESC) TO '/dev/stdout'"
#define AWK_PROGRAM "!s[$7, $1]++ { n[$7]++ } END { for (page in n) print n[page], page }"

struct program {
	const char *name;
	const char *argv[8];
	double ns, megabytes; /* the best time, and the peak of resident memory */
};

static double lines_of(const char *path)
{
	FILE *file = fopen(path, "r");
	double lines = 0;

	require(file != NULL, path);
	for (int c; (c = getc_unlocked(file)) != EOF;)
		lines += c == '\n';
	fclose(file);
	return lines;
}

/* The peers from conda-forge are optional. */
static bool is_installed(const char *name)
{
	char test[64];

	snprintf(test, sizeof test, "command -v %s >/dev/null", name);
	if (system(test) == 0)
		return true;
	printf("%s is not in PATH, so its rows are left out.\n", name);
	return false;
}

/* A child of posix_spawn would inherit this program's peak of memory, so this forks. */
static void run(struct program *program)
{
	struct rusage usage;
	int status;

	malloc_trim(0);
	double start = now_ns();
	pid_t child = fork();
	if (child == 0) {
		dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
		execvp(program->argv[0], (char *const *)program->argv);
		_exit(127);
	}
	require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0,
	        program->name);
	program->ns = fmin(program->ns > 0 ? program->ns : INFINITY, now_ns() - start);
	program->megabytes = fmax(program->megabytes, usage.ru_maxrss * 1024 / 1e6);
}

static void take_turns(struct program *programs, size_t n, int rounds)
{
	while (rounds--)
		for (size_t i = 0; i < n; i++)
			run(&programs[i]);
}

static void print_times(const char *job, const struct program *ours, const struct program *peer,
                        double lines)
{
	print_ratio(job, ours->name, ours->ns / lines, peer->name, peer->ns / lines);
}

enum {
	UNIQ,
	SIZED_UNIQ,
	BUILD,
	SIZED_BUILD,
	COUNT_LINES,
	OUR_JOBS
};

/* A text, and what we do with it. Fewer than half of the lines of Go's sources are distinct. */
struct text {
	double lines;
	char capacity[24];
	struct program jobs[OUR_JOBS];
};

static void open_text(struct text *text, const char *path)
{
	const char *n = text->capacity;

	*text = (struct text){
	    .lines = lines_of(path),
	    .jobs = {
	        [UNIQ] = {.name = "uniq", {COMMAND, "uniq", path}},
	        [SIZED_UNIQ] = {.name = "uniq -n", {COMMAND, "uniq", "-n", n, path}},
	        [BUILD] = {.name = "build", {COMMAND, "build", "-o", "-", path}},
	        [SIZED_BUILD] = {.name = "build -n", {COMMAND, "build", "-o", "-", "-n", n, path}},
	        [COUNT_LINES] = {.name = "count", {COMMAND, "count", path}},
	    }};
	snprintf(text->capacity, sizeof text->capacity, "%.0f", text->lines / 2);
}

void bench_command(void)
{
	const char *job = "Go's sources";
	struct program wc = {.name = "wc -l", {"wc", "-l", GO_TEXT}};
	struct program mawk = {.name = "mawk '!s[$0]++'", {"mawk", "!s[$0]++", GO_TEXT}};
	struct program runiq = {.name = "runiq", {"runiq", GO_TEXT}};
	struct program gzip[] = {{.name = "count", {COMMAND, "count", GZIP_TEXT}},
	                         {.name = "zcat", {"zcat", GZIP_TEXT}}};
	bool has_runiq = is_installed("runiq");
	struct text text = {0};

	open_text(&text, GO_TEXT);
	for (int round = 0; round < 5; round++) {
		take_turns(text.jobs, OUR_JOBS, 1);
		run(&wc);
		run(&mawk);
		take_turns(&runiq, has_runiq, 1);
		take_turns(gzip, COUNT(gzip), 1);
	}
	print_heading("The xtc-prob command, per line", "ns");
	for (int i = 0; i < OUR_JOBS; i++)
		print_times(job, &text.jobs[i], i == COUNT_LINES ? &wc : &mawk, text.lines);
	if (has_runiq)
		print_times(job, &text.jobs[UNIQ], &runiq, text.lines);
	print_times("the same in gzip", &gzip[0], &gzip[1], text.lines);
}

void bench_command_tenfold(void)
{
	struct text once = {0}, tenfold = {0};

	open_text(&once, GO_TEXT);
	open_text(&tenfold, TENFOLD_TEXT);
	print_heading("The xtc-prob command on ten times the distinct lines, per line", "ns");
	for (int i = 0; i < OUR_JOBS; i++) {
		for (int round = 0; round < 3; round++) {
			run(&once.jobs[i]);
			run(&tenfold.jobs[i]);
		}
		print_ratio("ten tagged copies", once.jobs[i].name,
		            tenfold.jobs[i].ns / tenfold.lines, "ours, on one copy",
		            once.jobs[i].ns / once.lines);
	}
}

void bench_command_groups(void)
{
	struct program pages[] = {
	    {.name = "count -f 1 --by 7", {COMMAND, "count", "-f", "1", "--by", "7", ACCESS_LOG}},
	    {.name = "mawk", {"mawk", AWK_PROGRAM, ACCESS_LOG}},
	    {.name = "DuckDB", {"duckdb", "-c", DUCKDB_QUERY}},
	};
	struct program small = {.name = "count -f 1 --by 2",
	                        {COMMAND, "count", "-f", "1", "--by", "2", SMALL_GROUPS}};
	size_t n = COUNT(pages) - !is_installed("duckdb");

	take_turns(pages, n, 1);
	for (int round = 0; round < 4; round++) { /* mawk is too slow for more */
		run(&pages[0]);
		take_turns(&pages[2], n - 2, 1);
	}
	run(&small);
	print_heading("The xtc-prob command by groups, per line", "ns");
	for (size_t i = 1; i < n; i++)
		print_times("20,000 pages", &pages[0], &pages[i], lines_of(ACCESS_LOG));
	print_heading("The same, by the peak of resident memory", "MB");
	for (size_t i = 1; i < n; i++)
		print_ratio("20,000 pages", pages[0].name, pages[0].megabytes, pages[i].name,
		            pages[i].megabytes);
	print_ratio("a million groups of 5", small.name, small.megabytes, "our target", 400);
}
