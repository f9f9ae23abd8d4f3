/* Stands in for the header of the whole xtc runtime: the same guard and enum tag, and more. */
#ifndef XTC_H
#define XTC_H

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

typedef struct xtc_loop {
	int running;
} xtc_loop_t;

const char *xtc_strerror(int code);
void xtc_loop_start(xtc_loop_t *loop);

#endif
