/* The error codes of xtc, for programs that use xtc_prob without the rest of that runtime. */

/*
 * The real xtc.h is a superset of this file, so it wins wherever it is installed. The library's own
 * build sets XTC_PROB_INTERNAL, because it must not come to depend on libxtc.
 */
#if !defined(XTC_H) && !defined(XTC_PROB_INTERNAL) && defined(__has_include_next)
#pragma GCC system_header /* #include_next is an extension that -pedantic would report */
#if __has_include_next(<xtc.h>)
#include_next <xtc.h>
#endif
#endif

#ifndef XTC_H
#define XTC_H
#define XTC_PROB_WITHOUT_XTC

typedef enum xtc_err {
	XTC_OK = 0,
	XTC_E_INVAL = -1,
	XTC_E_NOMEM = -2,
	XTC_E_NOSYS = -3,
	XTC_E_RANGE = -4,
	XTC_E_AGAIN = -5,
	XTC_E_INTERNAL = -6,
	XTC_E_RESOURCE = -7,
	XTC_E_DEADLK = -8,
	XTC_E_VERSION = -9,
	XTC_E_ABORTED = -10,
	XTC_E_NOTFOUND = -11,
	XTC_E_IO = -12,
	XTC_E_EXIST = -13,
	XTC_E_STATE = -14
} xtc_err_t;

/* Inline, because an exported copy would shadow libxtc's own. */
static inline const char *xtc_strerror(int code)
{
	switch (code) {
	case XTC_OK:
		return "ok";
	case XTC_E_INVAL:
		return "invalid argument";
	case XTC_E_NOMEM:
		return "out of memory";
	case XTC_E_NOSYS:
		return "not implemented on this platform";
	case XTC_E_RANGE:
		return "numeric out of range";
	case XTC_E_AGAIN:
		return "resource temporarily unavailable";
	case XTC_E_INTERNAL:
		return "internal invariant violation";
	case XTC_E_RESOURCE:
		return "resource cap reached";
	case XTC_E_DEADLK:
		return "deadlock victim";
	case XTC_E_VERSION:
		return "version mismatch";
	case XTC_E_ABORTED:
		return "operation aborted";
	case XTC_E_NOTFOUND:
		return "requested item does not exist";
	case XTC_E_IO:
		return "I/O error";
	case XTC_E_EXIST:
		return "already exists";
	case XTC_E_STATE:
		return "not allowed in this state or context";
	default:
		return "unknown";
	}
}

#endif /* XTC_H */
