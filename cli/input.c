#include "input.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "messages.h"

bool is_dash(const char *path)
{
	return strcmp(path, "-") == 0;
}

const char *input_name(const char *path)
{
	return is_dash(path) ? "standard input" : path;
}

struct files or_standard_input(struct files files)
{
	static char *const dash[] = {"-"};

	return files.n > 0 ? files : (struct files){dash, 1};
}

int open_input(const char *path)
{
	return is_dash(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY);
}

bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void refuse_as_input(const struct stat *output, struct files inputs)
{
	for (int i = 0; i < inputs.n && S_ISREG(output->st_mode); i++) {
		const char *path = inputs.paths[i];
		struct stat input;
		int failed = is_dash(path) ? fstat(STDIN_FILENO, &input) : stat(path, &input);

		if (!failed && is_same_file(&input, output))
			fail("%s: the input is also the output", input_name(path));
	}
}
