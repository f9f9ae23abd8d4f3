#include "load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "messages.h"

#define PEEK_SIZE 64

struct bytes {
	char *data;
	size_t len, capacity;
};

/* Reads until there are at least `wanted` bytes or the file ends. On failure, errno is set. */
static bool read_bytes(int fd, struct bytes *bytes, size_t wanted)
{
	while (bytes->len < wanted) {
		if (bytes->len == bytes->capacity) {
			bytes->capacity = 2 * bytes->capacity + 4096;
			bytes->data = reallocate(bytes->data, bytes->capacity);
		}
		ssize_t got = read(fd, bytes->data + bytes->len, bytes->capacity - bytes->len);
		if (got <= 0)
			return got == 0;
		bytes->len += got;
	}
	return true;
}

static const char *fault_in(const struct bytes *bytes, const char *if_sound)
{
	const char *fault = xtc_prob_explain(bytes->data, bytes->len);

	return fault ? fault : if_sound;
}

/* Peek refuses the memory that create_in builds, which looks cut short until all of it is read. */
static const char *fault_after_peek(int fd, struct bytes *bytes)
{
	const char *cut_short = xtc_prob_explain("", 0);

	if (strcmp(fault_in(bytes, ""), cut_short) == 0 && !read_bytes(fd, bytes, SIZE_MAX))
		return strerror(errno);
	return fault_in(bytes,
	                "this is a program's shared memory: have that program save it first");
}

static bool map_filter(const char *path, int fd, unsigned flags, struct saved *saved)
{
	struct stat file;

	if (is_dash(path) || fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
		return false;
	saved->file_size = file.st_size;
	return xtc_bloom_map(path, flags, &saved->filter) == XTC_OK;
}

/* Returns NULL, or the cause of failure. It peeks first, so that text is never read whole. */
static const char *read_saved(const char *path, int fd, unsigned flags, struct bytes *bytes,
                              struct saved *saved)
{
	if (!read_bytes(fd, bytes, PEEK_SIZE))
		return strerror(errno);
	if (bytes->len == 0)
		return "it is empty, so it holds no filter or sketch";
	bool is_filter = xtc_bloom_peek(bytes->data, bytes->len, &saved->filter_options) == XTC_OK;
	if (!is_filter && xtc_hll_peek(bytes->data, bytes->len, &saved->sketch_options) != XTC_OK)
		return fault_after_peek(fd, bytes);
	if (is_filter && map_filter(path, fd, flags, saved))
		return NULL;

	/* A filter that failed to map comes here too, since only its bytes can tell why. */
	if (!read_bytes(fd, bytes, SIZE_MAX))
		return strerror(errno);
	saved->file_size = bytes->len;
	int code = is_filter ? xtc_bloom_import(bytes->data, bytes->len, &saved->filter)
	                     : xtc_hll_import(bytes->data, bytes->len, &saved->sketch);
	return code == XTC_OK ? NULL : fault_in(bytes, cause_of(code));
}

bool try_load(const char *path, unsigned flags, struct saved *saved)
{
	*saved = (struct saved){.name = input_name(path),
	                        .filter_options = XTC_BLOOM_OPTS_INIT,
	                        .sketch_options = XTC_HLL_OPTS_INIT};
	struct bytes bytes = {0};
	int fd = open_input(path);
	const char *fault = fd < 0 ? strerror(errno) : read_saved(path, fd, flags, &bytes, saved);

	if (fault)
		complain("%s: %s", saved->name, fault);
	if (fd >= 0)
		close(fd);
	free(bytes.data);
	return !fault;
}

struct saved load(const char *path, unsigned flags)
{
	struct saved saved;

	if (!try_load(path, flags, &saved))
		exit(EXIT_TROUBLE);
	return saved;
}

void unload(struct saved *saved)
{
	xtc_bloom_destroy(saved->filter);
	xtc_hll_destroy(saved->sketch);
}
