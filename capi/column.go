package main

// #include "capi.h"
import "C"

import (
	"unsafe"

	"xtcprob/internal/errs"
	"xtcprob/internal/keys"
)

// This file turns the arguments of the batch calls into columns. A size beyond any int becomes a
// negative one, which no sound column has.

const firstColumnSize = unsafe.Offsetof(C.xtc_prob_column_t{}.reserved) + 4

// readColumn succeeds only for a sound column.
func readColumn(column *keys.Column, theirs *C.const_column) errs.Code {
	var c C.xtc_prob_column_t
	if code := readSized(&c, theirs, firstColumnSize); code != errs.OK {
		return code
	}
	if c.reserved != 0 {
		return errs.Version
	}
	*column = keys.Column{
		Shape: keys.Shape(c.shape), First: int(c.first), N: int(c.n), Width: int(c.width),
		Data: c.data, Offsets: c.offsets, Valid: unsafe.Pointer(c.valid),
	}
	if !column.Sound() {
		return errs.Invalid
	}
	return errs.OK
}

func spanColumn(spans *C.const_key, n C.size_t) keys.Column {
	return keys.Column{Shape: keys.Spans, N: int(n), Data: unsafe.Pointer(spans)}
}

func fixedColumn(data *C.const_void, width, n C.size_t) keys.Column {
	return keys.Column{Shape: keys.Fixed, N: int(n), Width: int(width), Data: unsafe.Pointer(data)}
}
