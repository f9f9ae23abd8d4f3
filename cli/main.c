/* xtc-prob(1): chooses the subcommand. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xtc_prob.h>

#include "commands.h"
#include "messages.h"
#include "output.h"

enum {
	READS_LINES = OPTION_ZERO | OPTION_QUIET,
	MAKES_FILTER = OPTION_LINES | OPTION_RATE | OPTION_SEED
};

static const struct command {
	struct syntax syntax;
	int (*run)(const struct options *options);
} commands[] = {
    {{"count", "[-p PRECISION] [-o OUT] [FILE...]", "Print the number of distinct lines.",
      .allowed = READS_LINES | OPTION_PRECISION | OPTION_OUTPUT | OPTION_PACK | OPTION_SEED,
      .most_files = INT_MAX},
     run_count},
    {{"uniq", "[-n LINES] [-r RATE] [FILE...]", "Print each line the first time, in order.",
      .allowed = READS_LINES | MAKES_FILTER | OPTION_STATS, .most_files = INT_MAX},
     run_uniq},
    {{"build", "-o OUT [-n LINES] [-r RATE] [FILE...]", "Make a filter that holds the lines.",
      .allowed = READS_LINES | MAKES_FILTER | OPTION_OUTPUT | OPTION_BLOCKED, .needs_output = true,
      .most_files = INT_MAX},
     run_build},
    {{"check", "[-v] FILTER [FILE...]", "Print the lines that a filter holds.",
      .allowed = READS_LINES | OPTION_INVERT | OPTION_TRUSTED, .fewest_files = 1,
      .most_files = INT_MAX},
     run_check},
    {{"merge", "-o OUT IN...", "Save the union of filters, or of sketches.",
      .allowed = OPTION_OUTPUT | OPTION_PACK, .needs_output = true, .fewest_files = 1,
      .most_files = INT_MAX},
     run_merge},
    {{"overlap", "A B", "Print the number of keys that two sketches share.", .fewest_files = 2,
      .most_files = 2},
     run_overlap},
    {{"info", "[--json] FILE...", "Describe saved filters and sketches.", .allowed = OPTION_JSON,
      .fewest_files = 1, .most_files = INT_MAX},
     run_info},
};

#define COMMAND_COUNT (sizeof commands / sizeof *commands)

static void print_commands(FILE *to)
{
	fputs("Usage: xtc-prob COMMAND [OPTION...] [FILE...]\n\n", to);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		const struct syntax *syntax = &commands[i].syntax;

		fprintf(to, "  %-7s %-38s %s\n", syntax->name, syntax->usage, syntax->summary);
	}
	fputs("\nA file named - is standard input or output.\n"
	      "'xtc-prob COMMAND --help' lists a command's options. The manual is xtc-prob(1).\n",
	      to);
}

static const struct command *command_named(const char *name)
{
	for (size_t i = 0; i < COMMAND_COUNT; i++)
		if (strcmp(name, commands[i].syntax.name) == 0)
			return &commands[i];
	if (name[0] == '-')
		fail("the command must come before '%s': see xtc-prob --help", name);
	fail("unknown command '%s': see xtc-prob --help", name);
}

static int print_version(void)
{
	printf("xtc-prob %s\n", xtc_prob_version());
	return EXIT_SUCCESS;
}

static int run(int argc, char **argv)
{
	if (argc < 2) {
		print_commands(stderr);
		return EXIT_TROUBLE;
	}
	if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
		print_commands(stdout);
		return EXIT_SUCCESS;
	}
	if (strcmp(argv[1], "--version") == 0)
		return print_version();

	const struct command *command = command_named(argv[1]);
	struct options options = parse_options(&command->syntax, argc - 1, argv + 1);

	if (options.given & OPTION_HELP) {
		print_help(&command->syntax);
		return EXIT_SUCCESS;
	}
	if (options.given & OPTION_VERSION)
		return print_version();
	if (options.given & OPTION_QUIET)
		hide_progress();
	return command->run(&options);
}

int main(int argc, char **argv)
{
	int status = run(argc, argv);

	flush_output();
	return status;
}
