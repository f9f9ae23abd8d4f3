/* The command line of a subcommand. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bits of a set. They lie above the characters that getopt_long returns for short options. */
enum {
	OPTION_OUTPUT = 1 << 8,
	OPTION_PRECISION = 1 << 9,
	OPTION_LINES = 1 << 10,
	OPTION_RATE = 1 << 11,
	OPTION_INVERT = 1 << 12,
	OPTION_ZERO = 1 << 13,
	OPTION_QUIET = 1 << 14,
	OPTION_SEED = 1 << 15,
	OPTION_PACK = 1 << 16,
	OPTION_BLOCKED = 1 << 17,
	OPTION_TRUSTED = 1 << 18,
	OPTION_STATS = 1 << 19,
	OPTION_JSON = 1 << 20,
	OPTION_HELP = 1 << 21,
	OPTION_VERSION = 1 << 22
};

struct syntax {
	const char *name, *usage, *summary;
	unsigned allowed; /* a set of options */
	bool needs_output;
	int fewest_files, most_files;
};

struct files {
	char *const *paths;
	int n;
};

/* An option that was not given is 0 or NULL, but for the precision, which has its default. */
struct options {
	unsigned given;
	const char *output;
	int precision;
	size_t lines;
	double rate;
	uint64_t seed;
	char ending; /* of a line: '\n', or '\0' with -z */
	struct files files;
};

/* argv[0] is the subcommand's name. Exits with a message if the rest does not fit the syntax. */
struct options parse_options(const struct syntax *syntax, int argc, char **argv);
void print_help(const struct syntax *syntax);

#endif
