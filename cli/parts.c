#include "parts.h"

#include <sched.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes about a millisecond to read, which pays for starting a thread. */
#define SMALLEST_PART (2 * 1024 * 1024)

static off_t smaller(off_t a, off_t b)
{
	return a < b ? a : b;
}

static int usable_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

/* Returns the offset after the first line ending from `at` on, or `size` if it finds none. */
static off_t next_line_start(const struct text *text, off_t at, off_t size)
{
	char bytes[4096];

	for (ssize_t got; at < size && (got = pread(text->fd, bytes, sizeof bytes, at)) > 0;
	     at += got) {
		const char *ending = memchr(bytes, text->ending, got);

		if (ending)
			return smaller(at + (ending - bytes) + 1, size);
	}
	return size;
}

int divide_text(const struct text *whole, struct text parts[MOST_PARTS])
{
	off_t at = lseek(whole->fd, 0, SEEK_CUR);
	struct stat file;

	parts[0] = *whole;
	if (at < 0 || fstat(whole->fd, &file) != 0 || !S_ISREG(file.st_mode))
		return 1;
	off_t size = file.st_size;
	int wanted = smaller(smaller(usable_cpus(), MOST_PARTS), (size - at) / SMALLEST_PART), n;
	if (wanted < 2)
		return 1;

	for (n = 0; at < size; n++) {
		off_t end = next_line_start(whole, at + (size - at) / (wanted - n), size);

		parts[n] = *whole;
		parts[n].start = at;
		parts[n].length = end - at;
		parts[n].is_continuation = n > 0;
		at = end;
	}
	/* This is where plain reads would leave a shared standard input. */
	lseek(whole->fd, size, SEEK_SET);
	return n;
}
