/* What Go needs from the C library, in the one signature that gate.Call takes. */
#ifndef XTC_LIBC_H
#define XTC_LIBC_H

#include <stddef.h>

#define XTC_UNUSED __attribute__((unused))

void *xtc_libc_calloc(void *unused, size_t size, size_t unused2);
void *xtc_libc_free(void *block, size_t unused, size_t unused2);
void *xtc_libc_set_errno(void *unused, size_t value, size_t unused2);
void *xtc_libc_allocate(void *allocator, size_t size, size_t unused);
void *xtc_libc_release(void *allocator, size_t block, size_t size);

#endif
