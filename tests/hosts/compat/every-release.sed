# Takes out of every earlier release's C suite what later releases changed on purpose.

# The library's version is no longer that of the old header.
s/strcmp(xtc_prob_version(), XTC_PROB_VERSION)/strncmp(xtc_prob_version(), XTC_PROB_VERSION, 2)/

# Small blocks now come from malloc, which the suites do not watch. As a tail call, this leaves
# the library as the caller of their calloc.
/^void \*calloc(/,/^}/ s/= malloc(size)/= __libc_malloc(size)/
/^void \*calloc(/i void *__libc_malloc(size_t);\nvoid *malloc(size_t size) { return calloc(1, size); }
