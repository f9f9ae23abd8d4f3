# Takes out of every earlier release's C suite what later releases changed on purpose.

# The library's version is no longer that of the old header.
s/strcmp(xtc_prob_version(), XTC_PROB_VERSION)/strncmp(xtc_prob_version(), XTC_PROB_VERSION, 2)/

# Small blocks now come from malloc, which the suites do not watch. As a tail call, this leaves
# the library as the caller of their calloc.
/^void \*calloc(/,/^}/ s/= malloc(size)/= __libc_malloc(size)/
/^void \*calloc(/i void *__libc_malloc(size_t);\nvoid *malloc(size_t size) { return calloc(1, size); }

# Counts from registers moved by under a hundredth of their standard error, as same_answers.awk checks.
s/0xc204ca9ab3ff66a8/0x6cc955378c77c5ba/
s/0xbedb10466502c159/0xad5fc9a8216bde30/
