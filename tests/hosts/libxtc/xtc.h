/* Stands in for the header of the whole xtc runtime: the same guard and enum tag, and more. */
#ifndef XTC_H
#define XTC_H

typedef enum xtc_err {
	XTC_OK = 0,
	XTC_E_INVAL = -1,
	XTC_E_NOSYS = -3
} xtc_err_t;

typedef struct xtc_loop {
	int running;
} xtc_loop_t;

const char *xtc_strerror(int code);
void xtc_loop_start(xtc_loop_t *loop);

#endif
