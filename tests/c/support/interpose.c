/* Sends the shared library's calls of malloc, calloc and free to the watched heap. */
#include <dlfcn.h>

#include "heap.h"

/* A sanitizer must keep the allocator to itself. */
#ifndef SANITIZED

static bool in_library(const void *code)
{
	Dl_info place;

	return dladdr(code, &place) && strstr(place.dli_fname, "libxtc_prob.so");
}

#ifdef __GLIBC__
/* Before glibc 2.34, dlsym itself allocates. */
void *libc_malloc(size_t size) __asm__("__libc_malloc");
#else
#define libc_malloc ((void *(*)(size_t))dlsym(RTLD_NEXT, "malloc"))
#endif

void *malloc(size_t size)
{
	if (heap_serves_malloc(size) && in_library(__builtin_return_address(0)))
		return heap_malloc(size);
	return libc_malloc(size);
}

void *calloc(size_t count, size_t each)
{
	size_t size;
	void *start;

	if (__builtin_mul_overflow(count, each, &size))
		return NULL;
	if (heap_is_watched() && in_library(__builtin_return_address(0)))
		return heap_calloc(count, each);
	/* The compiler would turn malloc and memset into a call of calloc. */
	start = malloc(size);
	if (start)
		explicit_bzero(start, size);
	return start;
}

void free(void *start)
{
	static void (*_Atomic libc_free)(void *);

	if (!start || heap_take_back(start))
		return;
	if (!libc_free)
		libc_free = (void (*)(void *))dlsym(RTLD_NEXT, "free");
	libc_free(start);
}

#endif
