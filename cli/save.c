#include "save.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "messages.h"
#include "output.h"
#include "replace.h"

/* Replacing a file that is open as standard output or error would lose what goes there. */
static bool is_standard_stream(const struct stat *file)
{
	struct stat stream;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &stream) == 0 && is_same_file(file, &stream))
			return true;
	return false;
}

static void require_writable_directory(const char *path)
{
	char *copy = strcpy(reallocate(NULL, strlen(path) + 1), path);

	if (faccessat(AT_FDCWD, dirname(copy), W_OK, AT_EACCESS) != 0)
		fail("%s: %s", path, strerror(errno));
	free(copy);
}

void check_destination(const char *path, struct files texts)
{
	struct stat file;

	if (is_dash(path)) {
		if (isatty(STDOUT_FILENO))
			fail("standard output is a terminal: redirect it, or name a file with -o");
	} else if (stat(path, &file) != 0) {
		require_writable_directory(path);
	} else if (S_ISDIR(file.st_mode)) {
		fail("%s: %s", path, strerror(EISDIR));
	} else if (!S_ISREG(file.st_mode) || is_standard_stream(&file)) {
		fail("%s: a device, pipe or open stream cannot be replaced: use -o - and redirect",
		     path);
	} else {
		refuse_as_input(&file, texts);
	}
}

void save_filter(const xtc_bloom_t *filter, const char *path)
{
	if (!is_dash(path)) {
		require_ok(xtc_bloom_save(filter, path), path);
		return;
	}
	size_t len = xtc_bloom_export_size(filter);
	void *bytes = reallocate(NULL, len);

	require_ok(xtc_bloom_export(filter, bytes, len, &len), "the filter");
	print_bytes(bytes, len);
	free(bytes);
}

void save_sketch(const xtc_hll_t *sketch, const char *path, bool packed)
{
	if (!is_dash(path) && !packed) {
		require_ok(xtc_hll_save(sketch, path), path);
		return;
	}
	size_t len = (packed ? xtc_hll_pack_size : xtc_hll_export_size)(sketch);
	void *bytes = reallocate(NULL, len);

	require_ok((packed ? xtc_hll_pack : xtc_hll_export)(sketch, bytes, len, &len),
	           "the sketch");
	if (is_dash(path))
		print_bytes(bytes, len);
	else if (!replace_file(path, bytes, len))
		fail("%s: %s", path, strerror(errno));
	free(bytes);
}
