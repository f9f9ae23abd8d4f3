#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "input.h"
#include "messages.h"
#include "output.h"

#define MOST_LINKS 40 /* as in Linux */
#define PROC_FILE_SYSTEM 0x9fa0

/* Where a path leads after its links. The file need not exist. */
struct place {
	int directory;
	char name[PATH_MAX];
};

__attribute__((noreturn)) static void fail_with(const char *path, int cause)
{
	fail("%s: %s", path, strerror(cause));
}

__attribute__((noreturn)) static void fail_as_stream(const char *path)
{
	fail("%s: a device, pipe or open stream cannot be replaced: use -o - and redirect", path);
}

/* Moves to the directory of `route`, which is relative to the place. It changes `route`. */
static bool step_to(struct place *place, char *route)
{
	char *slash = strrchr(route, '/'), *name = slash ? slash + 1 : route;
	int from = place->directory;

	strcpy(place->name, name);
	*name = '\0';
	place->directory = openat(from, slash ? route : ".", O_PATH | O_DIRECTORY);
	if (from != AT_FDCWD)
		close(from);
	return place->directory >= 0;
}

static struct place follow_links(const char *path)
{
	struct place place = {.directory = AT_FDCWD};
	char route[PATH_MAX];

	if (snprintf(route, sizeof route, "%s", path) >= PATH_MAX)
		fail_with(path, ENAMETOOLONG);
	for (int links = 0; links <= MOST_LINKS; links++) {
		struct statfs system;

		if (!step_to(&place, route))
			fail_with(path, errno);
		ssize_t len = readlinkat(place.directory, place.name, route, sizeof route - 1);
		if (len < 0)
			return place;
		route[len] = '\0';
		/* A link in /proc, as behind /dev/fd/3, stands for an open file and not a name. */
		if (fstatfs(place.directory, &system) == 0 && system.f_type == PROC_FILE_SYSTEM)
			fail_as_stream(path);
	}
	fail_with(path, ELOOP);
}

/* Replacing a file that is open as standard output or error would lose what goes there. */
static bool is_standard_stream(const struct stat *file)
{
	struct stat stream;

	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		if (fstat(fd, &stream) == 0 && is_same_file(file, &stream))
			return true;
	return false;
}

static void check_path(const char *path, struct files inputs)
{
	struct stat file;

	if (stat(path, &file) == 0) {
		if (S_ISDIR(file.st_mode))
			fail_with(path, EISDIR);
		if (!S_ISREG(file.st_mode) || is_standard_stream(&file))
			fail_as_stream(path);
		refuse_as_input(&file, inputs);
	} else if (errno != ENOENT) {
		fail_with(path, errno);
	}
	struct place place = follow_links(path);

	if (faccessat(place.directory, ".", R_OK | W_OK, AT_EACCESS) != 0)
		fail("%s: cannot save in its directory: %s", path, strerror(errno));
	close(place.directory);
}

const char *output_name(const char *path)
{
	return is_dash(path) ? "standard output" : path;
}

void check_destination(const char *path, struct files inputs)
{
	if (!is_dash(path))
		check_path(path, inputs);
	else if (isatty(STDOUT_FILENO))
		fail("standard output is a terminal: redirect it, or name a file with -o");
	else
		check_standard_output(inputs);
}

/* Gives the draft as much of the old file's ownership and mode as it can. True means all. */
static bool inherit(int draft, const struct stat *old)
{
	bool owned =
	    fchown(draft, old->st_uid, old->st_gid) == 0 || fchown(draft, -1, old->st_gid) == 0;

	return fchmod(draft, old->st_mode & 0777) == 0 && owned;
}

static bool write_durably(int fd, const char *bytes, size_t len)
{
	for (ssize_t written; len > 0; bytes += written, len -= written)
		if ((written = write(fd, bytes, len)) < 0)
			return false;
	return fsync(fd) == 0;
}

/* Leaves the old file or the new one, never a part. On failure, errno is set. */
static bool replace_in(int directory, const char *name, const void *bytes, size_t len)
{
	struct stat old;
	bool exists = fstatat(directory, name, &old, 0) == 0;
	unsigned serial = getpid();
	char draft[32];
	int fd;

	do {
		snprintf(draft, sizeof draft, ".xtc_prob-%x.tmp", serial++);
		fd = openat(directory, draft, O_WRONLY | O_CREAT | O_EXCL, exists ? 0600 : 0666);
	} while (fd < 0 && errno == EEXIST);
	if (fd < 0)
		return false;

	if (exists)
		inherit(fd, &old);
	bool done =
	    write_durably(fd, bytes, len) && renameat(directory, draft, directory, name) == 0;
	int cause = errno;

	close(fd);
	if (!done)
		unlinkat(directory, draft, 0);
	errno = cause;
	return done;
}

void replace_file(const char *path, const void *bytes, size_t len)
{
	struct place place = follow_links(path);
	int directory = openat(place.directory, ".", O_RDONLY);

	if (directory < 0)
		fail_with(path, errno);
	/* EINVAL comes from a file system that cannot sync a directory. */
	if (!replace_in(directory, place.name, bytes, len) ||
	    (fsync(directory) != 0 && errno != EINVAL))
		fail_with(path, errno);
	close(directory);
	close(place.directory);
}
