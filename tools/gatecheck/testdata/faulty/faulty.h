#include <stddef.h>

#include "../../../../internal/gate/gate.h"

extern int set_by_c;

void set_in_c(void);
void *small_frame(void *ptr, size_t a, size_t b);
void *large_frame(void *ptr, size_t a, size_t b);
