/* The build of this library that the benchmark is linked with. */
#include "bench.h"

#define OF_BUILD(name) ours_##name
#define LABEL(name) name
#include "contenders.h"
