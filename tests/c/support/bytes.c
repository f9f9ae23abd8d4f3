#include "bytes.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool same_bytes(struct bytes a, struct bytes b)
{
	return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

void digest(uint64_t *state, const void *data, size_t len)
{
	const uint8_t *bytes = data;
	uint64_t mixed = *state + len;

	for (size_t i = 0; i < len; i++)
		mixed = (mixed ^ mixed >> 32 ^ bytes[i]) * UINT64_C(0x9e3779b97f4a7c15);
	*state = mixed;
}

struct bytes read_file(const char *path)
{
	int file = open(path, O_RDONLY);
	struct stat status;

	CHECK(file >= 0);
	CHECK_OK(fstat(file, &status));
	struct bytes content = {allocate((size_t)status.st_size), (size_t)status.st_size};
	CHECK_EQ(read(file, content.data, content.len), content.len);
	close(file);
	return content;
}

void write_file(const char *path, const void *data, size_t len)
{
	/* Some file systems flush a file that was truncated, which would be slow. */
	unlink(path);
	int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);

	CHECK(file >= 0);
	CHECK_EQ(write(file, data, len), len);
	CHECK_OK(close(file));
}

void enter_scratch(void)
{
	char name[] = "scratch-XXXXXX";
	const char *parent = getenv("TMPDIR");

	CHECK_OK(chdir(parent ? parent : "/tmp"));
	CHECK(mkdtemp(name) != NULL);
	CHECK_OK(chdir(name));
}

int files_here(void)
{
	DIR *folder = opendir(".");
	int entries = 0;

	CHECK(folder != NULL);
	/* cppcheck-suppress readdirCalled ; no other thread has this stream */
	while (readdir(folder))
		entries++;
	closedir(folder);
	return entries - 2;
}

/* A leak takes the lowest free number, or one just above it. */
int open_descriptors(void)
{
	int count = 0;

	xtc_hll_footprint(NULL); /* waits for the Go runtime, which opens files as it starts */
	for (int descriptor = 0; descriptor < 64; descriptor++)
		count += fcntl(descriptor, F_GETFD) != -1;
	return count;
}
