# Takes out of release 1.1's C suite what later releases changed on purpose.

# The flag 0x10, version 3 and kind 4 of the stored form now have a meaning.
s/XTC_BLOOM_BLOCKED | XTC_BLOOM_GROW : XTC_HLL_SPARSE/XTC_BLOOM_BLOCKED | XTC_BLOOM_GROW | 0x10 : XTC_HLL_SPARSE/
s/\(\[8\]\|\[VERSION\]\) = 3;/\1 = 4;/
s/cause_of_flip(data, bit \/ 8, 2)/cause_of_flip(data, bit \/ 8, 3)/
s/{KIND, 1, 4, XTC_E_VERSION}/{KIND, 1, 5, XTC_E_VERSION}/

# The library no longer calls statx, so no thread waits in it.
s/SYS_read, SYS_statx, /SYS_read, /
