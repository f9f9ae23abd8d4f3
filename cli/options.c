#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "messages.h"

static const struct spelling {
	unsigned option;
	char letter;
	const char *name, *value, *help;
} spellings[] = {
    {OPTION_OUTPUT, 'o', "output", "OUT", "save the result in this file"},
    {OPTION_PRECISION, 'p', "precision", "N", "use 2^N bytes, for N from 4 to 18 (default: 14)"},
    {OPTION_LINES, 'n', "lines", "N", "size the filter for N distinct lines (default: it grows)"},
    {OPTION_RATE, 'r', "rate", "RATE", "false-positive rate (default: uniq 1e-6, build 0.01)"},
    {OPTION_INVERT, 'v', "invert-match", NULL, "print the lines that the filter does not hold"},
    {OPTION_ZERO, 'z', "zero-terminated", NULL, "records end in NUL, not in a newline"},
    {OPTION_QUIET, 'q', "quiet", NULL, "show no progress on the terminal"},
    {OPTION_SEED, 0, "seed", "N", "seed the hash with this 64-bit number (default: 0)"},
    {OPTION_PACK, 0, "pack", NULL, "save a sketch in the packed form, which is smaller"},
    {OPTION_BLOCKED, 0, "blocked", NULL, "use the blocked layout, which is faster but larger"},
    {OPTION_TRUSTED, 0, "trusted", NULL, "skip the filter's checksum, to start at once"},
    {OPTION_STATS, 0, "stats", NULL, "report the lines read and kept on standard error"},
    {OPTION_JSON, 0, "json", NULL, "print one JSON object per file, each on one line"},
    {OPTION_HELP, 'h', "help", NULL, "print this help"},
    {OPTION_VERSION, 0, "version", NULL, "print the version"},
};

#define SPELLING_COUNT (sizeof spellings / sizeof *spellings)

static bool allows(const struct syntax *syntax, const struct spelling *spelling)
{
	return (syntax->allowed | OPTION_HELP | OPTION_VERSION) & spelling->option;
}

void print_help(const struct syntax *syntax)
{
	printf("Usage: xtc-prob %s %s\n%s\n\n", syntax->name, syntax->usage, syntax->summary);
	for (const struct spelling *s = spellings; s < spellings + SPELLING_COUNT; s++) {
		char brief[] = {'-', s->letter, ',', '\0'}, full[32];

		if (!allows(syntax, s))
			continue;
		snprintf(full, sizeof full, "--%s %s", s->name, s->value ? s->value : "");
		printf("  %3s %-18s %s\n", s->letter ? brief : "", full, s->help);
	}
}

/* Returns NaN, which is in no range, for anything but a number. */
static double number_in(const char *text)
{
	char *rest;
	double value = strtod(text, &rest);

	return rest == text || *rest ? NAN : value;
}

static bool is_whole_between(double value, double low, double high)
{
	return value >= low && value <= high && value == floor(value);
}

static int parse_precision(const char *text)
{
	double value = number_in(text);

	if (!is_whole_between(value, 4, 18))
		fail("the precision must be a whole number from 4 to 18, not '%s'", text);
	return (int)value;
}

static size_t parse_lines(const char *text)
{
	double value = number_in(text);

	if (!is_whole_between(value, 1, (double)(SIZE_MAX / 2)))
		fail("the number of lines must be a count such as 5000 or 2e6, not '%s'", text);
	return (size_t)value;
}

static double parse_rate(const char *text)
{
	double value = number_in(text);

	if (!(value > 0 && value < 1))
		fail("the rate must lie between 0 and 1, such as 0.01 or 1e-6, not '%s'", text);
	return value;
}

static uint64_t parse_seed(const char *text)
{
	char *rest;

	errno = 0;
	uint64_t value = strtoull(text, &rest, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	if (!isdigit((unsigned char)*text) || *rest || errno)
		fail("the seed must be a 64-bit number, in decimal or after 0x, not '%s'", text);
	return value;
}

static void set_option(struct options *options, unsigned option, const char *value)
{
	options->given |= option;
	switch (option) {
	case OPTION_OUTPUT:
		options->output = value;
		break;
	case OPTION_PRECISION:
		options->precision = parse_precision(value);
		break;
	case OPTION_LINES:
		options->lines = parse_lines(value);
		break;
	case OPTION_RATE:
		options->rate = parse_rate(value);
		break;
	case OPTION_SEED:
		options->seed = parse_seed(value);
		break;
	case OPTION_ZERO:
		options->ending = '\0';
		break;
	}
}

/* The options of one subcommand, as getopt_long takes them. */
struct getopt_tables {
	char letters[2 * SPELLING_COUNT + 1];
	struct option names[SPELLING_COUNT + 1];
};

static struct getopt_tables tables_for(const struct syntax *syntax)
{
	struct getopt_tables tables = {0};
	char *letter = tables.letters;
	struct option *name = tables.names;

	for (const struct spelling *s = spellings; s < spellings + SPELLING_COUNT; s++) {
		if (!allows(syntax, s))
			continue;
		*name++ = (struct option){s->name, s->value ? required_argument : no_argument, NULL,
		                          (int)s->option};
		if (s->letter)
			*letter++ = s->letter;
		if (s->letter && s->value)
			*letter++ = ':';
	}
	return tables;
}

/* Follows a message that names the fault. */
static _Noreturn void fail_usage(const struct syntax *syntax)
{
	fail("usage: xtc-prob %s %s", syntax->name, syntax->usage);
}

static const char *usage_fault(const struct syntax *syntax, const struct options *options)
{
	if (syntax->needs_output && !options->output)
		return "there is no file to write: name it with -o";
	if (options->given & OPTION_PACK && !options->output)
		return "--pack needs a file to write: name it with -o";
	if (options->output && !*options->output)
		return "the name after -o is empty";
	if (options->files.n < syntax->fewest_files)
		return "too few files are named";
	return options->files.n > syntax->most_files ? "too many files are named" : NULL;
}

static unsigned option_for(const struct syntax *syntax, int code)
{
	for (const struct spelling *s = spellings; s < spellings + SPELLING_COUNT; s++)
		if (code == (int)s->option || code == s->letter)
			return s->option;
	fail_usage(syntax); /* after getopt_long's message */
}

struct options parse_options(const struct syntax *syntax, int argc, char **argv)
{
	struct options options = {.precision = 14, .ending = '\n'};
	struct getopt_tables tables = tables_for(syntax);
	int code;

	argv[0] = "xtc-prob"; /* for getopt_long's messages */
	while ((code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1)
		set_option(&options, option_for(syntax, code), optarg);
	options.files = (struct files){argv + optind, argc - optind};

	const char *fault = usage_fault(syntax, &options);
	if (fault && !(options.given & (OPTION_HELP | OPTION_VERSION))) {
		complain("%s", fault);
		fail_usage(syntax);
	}
	return options;
}
