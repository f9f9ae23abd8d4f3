#include "guard.h"

#include <sys/mman.h>
#include <unistd.h>

struct guarded guarded_map(size_t size)
{
	size_t page = (size_t)getpagesize();
	size_t inside = (size + page - 1) / page * page;
	uint8_t *all = mmap(NULL, inside + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(all != MAP_FAILED);
	struct guarded pages = {all + page, all + page + inside};
	guarded_protect(pages, PROT_READ | PROT_WRITE);
	return pages;
}

void guarded_protect(struct guarded pages, int protection)
{
	CHECK_OK(mprotect(pages.start, (size_t)(pages.end - pages.start), protection));
}

void guarded_unmap(struct guarded pages)
{
	size_t page = (size_t)getpagesize();

	CHECK_OK(munmap(pages.start - page, (size_t)(pages.end - pages.start) + 2 * page));
}

void *guarded_place(struct guarded pages, const void *bytes, size_t len)
{
	return memcpy(pages.end - len, bytes, len);
}
