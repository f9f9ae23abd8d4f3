/* The subcommands. Each returns the program's exit status. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "options.h"

int run_count(const struct options *options);
int run_uniq(const struct options *options);
int run_build(const struct options *options);
int run_check(const struct options *options);
int run_merge(const struct options *options);
int run_overlap(const struct options *options);
int run_info(const struct options *options);

#endif
