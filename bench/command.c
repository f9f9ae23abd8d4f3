/* The xtc-prob command against the usual tools, as whole processes, on files in the page cache. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define TENFOLD_TEXT KEYS_DIR "/tenfold.txt"
#define GZIP_TEXT KEYS_DIR "/text.gz"
#define DAY_LOG KEYS_DIR "/day.log"
#define DAY_JSON KEYS_DIR "/day.jsonl"
#define MONTH_LOG KEYS_DIR "/month.log"
#define SMALL_GROUPS KEYS_DIR "/groups.txt"
#define TABLE KEYS_DIR "/table.tsv"
#define TENFOLD_TABLE KEYS_DIR "/tenfold.tsv"

#define SORTED(query) "COPY (" query " GROUP BY ALL ORDER BY n DESC) TO '/dev/stdout'"
/* The fourth column is the time, and the sixth the quoted request. */
#define AS_LOG "delim = ' ', quote = '\"', header = false, all_varchar = true"

struct program {
	const char *name;
	const char *argv[10];
	bool is_slow; /* so that one run of it must do */
	struct times ns, megabytes;
};

static const struct program count_pages = {.name = "count -f 1 --by 7",
                                           {COMMAND, "count", "-f", "1", "--by", "7", DAY_LOG}};
static const struct program count_small_groups = {
    .name = "count -f 1 --by 2", {COMMAND, "count", "-f", "1", "--by", "2", SMALL_GROUPS}};
static const struct program count_json = {
    .name = "count --json", {COMMAND, "count", "--json", "-f", "ip", "--by", "path", DAY_JSON}};

static struct program count_log(const char *path)
{
	return (struct program){
	    .name = "count --log",
	    {COMMAND, "count", "--log", "-f", "ip", "--by", "time:day,path", path}};
}

static struct program duckdb(const char *query)
{
	return (struct program){.name = "DuckDB", {"duckdb", "-c", query}};
}

static double lines_of(const char *path)
{
	FILE *file = fopen(path, "r");
	double lines = 0;
	char *line = NULL;
	size_t size = 0;

	require(file != NULL, path);
	while (getline(&line, &size, file) > 0)
		lines++;
	free(line);
	fclose(file);
	return lines;
}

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
	record(&program->ns, now_ns() - start);
	record(&program->megabytes, usage.ru_maxrss * 1024 / 1e6);
}

static void take_turns(struct program *programs, size_t n)
{
	for (size_t i = 0; i < n; i++)
		if (programs[i].is_slow)
			run(&programs[i]);
	EACH_ROUND
		for (size_t i = 0; i < n; i++)
			if (!programs[i].is_slow)
				run(&programs[i]);
}

static void print_times(const char *job, struct program *ours, struct program *peer, double lines)
{
	print_ratio(job, ours->name, median(&ours->ns) / lines, peer->name,
	            median(&peer->ns) / lines);
}

static void print_memory(const char *job, struct program *ours, struct program *peer)
{
	print_ratio(job, ours->name, median(&ours->megabytes), peer->name,
	            median(&peer->megabytes));
}

static void print_memory_heading(void)
{
	print_heading("The same, by the peak of resident memory", "MB");
}

/* Races the first program against each of the others. */
static void race_programs(const char *title, const char *job, const char *input,
                          struct program *programs, size_t n)
{
	const double lines = lines_of(input);

	take_turns(programs, n);
	print_heading(title, "ns");
	for (size_t i = 1; i < n; i++)
		print_times(job, &programs[0], &programs[i], lines);
	print_memory_heading();
	for (size_t i = 1; i < n; i++)
		print_memory(job, &programs[0], &programs[i]);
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
	struct program gzip = {.name = "count", {COMMAND, "count", GZIP_TEXT}};
	struct program zcat = {.name = "zcat", {"zcat", GZIP_TEXT}};
	bool has_runiq = is_installed("runiq");
	struct text text = {0};

	open_text(&text, GO_TEXT);
	for (int round = 0; round < 5; round++) {
		for (int i = 0; i < OUR_JOBS; i++)
			run(&text.jobs[i]);
		run(&wc);
		run(&mawk);
		if (has_runiq)
			run(&runiq);
		run(&gzip);
		run(&zcat);
	}
	print_heading("The xtc-prob command, per line", "ns");
	for (int i = 0; i < OUR_JOBS; i++)
		print_times(job, &text.jobs[i], i == COUNT_LINES ? &wc : &mawk, text.lines);
	if (has_runiq)
		print_times(job, &text.jobs[UNIQ], &runiq, text.lines);
	print_times("the same in gzip", &gzip, &zcat, text.lines);
}

/* Compares the time per line of one job on two inputs, of which the second is ten times as long. */
static void race_tenfold(const char *job, struct program once, double lines, struct program tenfold,
                         double tenfold_lines)
{
	struct program both[] = {once, tenfold};

	take_turns(both, COUNT(both));
	print_ratio(job, once.name, median(&both[1].ns) / tenfold_lines, "ours, on a tenth",
	            median(&both[0].ns) / lines);
}

void bench_command_tenfold(void)
{
	struct text once = {0}, tenfold = {0};

	open_text(&once, GO_TEXT);
	open_text(&tenfold, TENFOLD_TEXT);
	print_heading("The xtc-prob command on ten times the distinct lines, per line", "ns");
	for (int i = 0; i < OUR_JOBS; i++)
		race_tenfold("ten tagged copies", once.jobs[i], once.lines, tenfold.jobs[i],
		             tenfold.lines);
}

void bench_command_groups(void)
{
	const char *awk = "!s[$7, $1]++ { n[$7]++ } END { for (page in n) print n[page], page }";
	struct program pages[] = {
	    count_pages,
	    {.name = "mawk", {"mawk", awk, DAY_LOG}, .is_slow = true},
	    duckdb(SORTED("SELECT approx_count_distinct(column0) AS n, column5 "
	                  "FROM read_csv('" DAY_LOG "', " AS_LOG ")")),
	};
	struct program small = count_small_groups;

	race_programs("The xtc-prob command by groups, per line", "20,000 pages", DAY_LOG, pages,
	              COUNT(pages) - !is_installed("duckdb"));
	take_turns(&small, 1);
	print_ratio("a million groups of 5", small.name, median(&small.megabytes), "our target",
	            170);
}

void bench_command_log(void)
{
	struct program day[] = {count_log(DAY_LOG), count_pages};
	struct program month[] = {
	    count_log(MONTH_LOG),
	    duckdb(SORTED("SELECT count(DISTINCT column0) AS n, column3[2:12], "
	                  "split_part(column5, ' ', 2) "
	                  "FROM read_csv('" MONTH_LOG "', " AS_LOG ")")),
	};

	race_programs("A day's log by day and path, per line", "20,000 groups", DAY_LOG, day,
	              COUNT(day));
	if (is_installed("duckdb"))
		race_programs("A month's log by day and path, against an exact count",
		              "750,000 groups", MONTH_LOG, month, COUNT(month));
}

void bench_command_json(void)
{
	struct program programs[] = {
	    count_json,
	    duckdb(SORTED("SELECT approx_count_distinct(ip) AS n, path "
	                  "FROM read_ndjson('" DAY_JSON "')")),
	};

	if (is_installed("duckdb"))
		race_programs("JSON by path, per line", "20,000 paths", DAY_JSON, programs,
		              COUNT(programs));
}

void bench_command_jq(void)
{
	const char *pipeline = "jq -r '\"\\(.ip) \\(.path)\"' \"$0\" | \"$1\" count -f 1 --by 2";
	struct program programs[] = {
	    count_json,
	    {.name = "jq -r | count",
	     {"bash", "-o", "pipefail", "-c", pipeline, DAY_JSON, COMMAND},
	     .is_slow = true},
	};

	if (is_installed("jq"))
		race_programs("JSON by path, per line", "20,000 paths", DAY_JSON, programs,
		              COUNT(programs));
}

void bench_command_regroup(void)
{
	const char *lists[] = {"path", "day:week,path", "day:month"};

	print_heading("Regrouping a table of ten times the rows, per row", "ns");
	for (size_t i = 0; i < COUNT(lists); i++) {
		struct program once = {.name = lists[i],
		                       {COMMAND, "count", "--by", lists[i], TABLE}};
		struct program tenfold = {.name = lists[i],
		                          {COMMAND, "count", "--by", lists[i], TENFOLD_TABLE}};

		race_tenfold("900,000 rows, --by", once, lines_of(TABLE), tenfold,
		             lines_of(TENFOLD_TABLE));
	}
}

/* The other build's command lies beside its library. */
void bench_before_command(void)
{
	const char *library = getenv("BEFORE");
	char folder[PATH_MAX], command[PATH_MAX];

	if (!library || !*library)
		return;
	snprintf(folder, sizeof folder, "%s", library);
	snprintf(command, sizeof command, "%s/xtc-prob", dirname(folder));
	if (access(command, X_OK) != 0) {
		printf("%s is absent, so its rows are left out.\n", command);
		return;
	}
	struct text text = {0};
	open_text(&text, GO_TEXT);
	struct {
		const char *name;
		struct program both[2];
	} jobs[] = {
	    {"Go's sources", {text.jobs[UNIQ]}},
	    {"Go's sources", {text.jobs[SIZED_UNIQ]}},
	    {"Go's sources", {text.jobs[BUILD]}},
	    {"Go's sources", {text.jobs[SIZED_BUILD]}},
	    {"Go's sources", {text.jobs[COUNT_LINES]}},
	    {"20,000 pages", {count_pages}},
	    {"a million groups of 5", {count_small_groups}},
	    {"start-up: no input", {{.name = "count", {COMMAND, "count", "/dev/null"}}}},
	    {"start-up: no input", {{.name = "uniq", {COMMAND, "uniq", "/dev/null"}}}},
	};

	print_heading("The xtc-prob command against that of BEFORE, per run", "ms");
	for (size_t i = 0; i < COUNT(jobs); i++) {
		struct program *both = jobs[i].both;

		both[1] = both[0];
		both[1].name = "before";
		both[1].argv[0] = command;
		take_turns(both, 2);
		/* Three runs are too few to show a difference of 10%. */
		if (both[0].ns.n == 3 && median(&both[1].ns) < 1e9)
			take_turns(both, 2);
		print_times(jobs[i].name, &both[0], &both[1], 1e6);
	}
	print_memory_heading();
	for (size_t i = 0; i < COUNT(jobs); i++)
		print_memory(jobs[i].name, &jobs[i].both[0], &jobs[i].both[1]);
}
