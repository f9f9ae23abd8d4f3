/*
 * A server that was built with glibc before 2.26, as conda-forge's is, includes this header, which
 * later versions lack. It is found only where the system has none.
 */
#include <locale.h>
