#include "replace.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t mode_for(const char *path)
{
	struct stat old;
	mode_t mask = umask(0);

	umask(mask);
	return stat(path, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask;
}

static bool write_durably(int fd, const char *bytes, size_t len)
{
	for (ssize_t written; len > 0; bytes += written, len -= written)
		if ((written = write(fd, bytes, len)) < 0)
			return false;
	return fsync(fd) == 0;
}

bool replace_file(const char *path, const void *bytes, size_t len)
{
	char resolved[PATH_MAX], draft[PATH_MAX + 32];
	/* Through a link, the file is replaced and the link stays. */
	const char *target = realpath(path, resolved) ? resolved : path;
	const char *slash = strrchr(target, '/');

	snprintf(draft, sizeof draft, "%.*s.xtc_prob-XXXXXX.tmp",
	         slash ? (int)(slash + 1 - target) : 0, target);
	int fd = mkstemps(draft, strlen(".tmp"));
	if (fd < 0)
		return false;

	bool done = fchmod(fd, mode_for(target)) == 0 && write_durably(fd, bytes, len) &&
	            rename(draft, target) == 0;
	int cause = errno;

	close(fd);
	if (!done)
		unlink(draft);
	errno = cause;
	return done;
}
