/* In C, because cgo makes an export that returns a pointer ask the runtime to check it. */
#include <xtc_prob.h>

const char *xtc_prob_version(void)
{
	return XTC_PROB_VERSION;
}
