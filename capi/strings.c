/* In C, because cgo makes an export that returns a pointer ask the runtime to check it. */
#include "_cgo_export.h"

const char *xtc_prob_version(void)
{
	return XTC_PROB_VERSION;
}

const char *xtc_prob_strerror(int code)
{
	return xtc_strerror(code);
}

const char *xtc_prob_explain(const void *buf, size_t len)
{
	switch ((enum xtc_fault)xtc_prob_diagnose(buf, len)) {
	case XTC_FAULT_NONE:
		break;
	case XTC_FAULT_FOREIGN:
		return "the data is not a filter or sketch of xtc_prob";
	case XTC_FAULT_CUT_SHORT:
		return "the data is cut short";
	case XTC_FAULT_TRAILING:
		return "the data has trailing bytes after its end";
	case XTC_FAULT_DAMAGED:
		return "the data is damaged";
	case XTC_FAULT_NEWER:
		return "the data is from a newer release of xtc_prob";
	}
	return NULL;
}
