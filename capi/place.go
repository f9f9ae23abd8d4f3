//go:build libc

package main

// #include "capi.h"
import "C"

import (
	"math"
	"unsafe"

	"xtcprob/internal/bloom"
	"xtcprob/internal/errs"
	"xtcprob/internal/file"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
)

// Filters and sketches in mapped files, or on memory that the library does not own.

// A view's handle must fit in the storage that released programs give it.
const (
	_ = unsafe.Sizeof(C.xtc_bloom_view_t{}) - unsafe.Sizeof(bloom.ViewStorage{})
	_ = unsafe.Sizeof(bloom.ViewStorage{}) - unsafe.Sizeof(bloom.Filter{})
)

//export xtc_bloom_view
//go:noinline
//go:nosplit
func xtc_bloom_view(buf *C.const_void, length C.size_t, flags C.uint, storage *C.xtc_bloom_view_t, out **C.const_bloom) C.int {
	data, ok := asBytes(buf, length)
	if !ok || flags&^C.XTC_PROB_TRUSTED != 0 || storage == nil || out == nil {
		return C.XTC_E_INVAL
	}
	f, code := bloom.View(data, flags != 0, (*bloom.ViewStorage)(unsafe.Pointer(storage)))
	return deliverFilter(out, f, code)
}

//export xtc_bloom_map
func xtc_bloom_map(path *C.const_char, flags C.uint, out **C.xtc_bloom_t) C.int {
	if path == nil || flags&^C.XTC_PROB_TRUSTED != 0 || out == nil {
		return C.XTC_E_INVAL
	}
	mapping, errno := file.Map(asPath(path))
	if errno != 0 {
		return C.int(withErrno(file.Code(errno), errno))
	}
	f, code := bloom.FromMapping(mapping, flags != 0)
	if code != errs.OK {
		mapping.Unmap()
	}
	return deliverFilter(out, f, code)
}

//export xtc_bloom_footprint
func xtc_bloom_footprint(opts *C.const_bloom_opts) C.size_t {
	options, code := readFilterOptions(opts)
	if size := bloom.Footprint(options); code == errs.OK && size <= math.MaxInt {
		return C.size_t(size)
	}
	return 0
}

//export xtc_bloom_create_in
func xtc_bloom_create_in(opts *C.const_bloom_opts, memory *C.void, length C.size_t, out **C.xtc_bloom_t) C.int {
	options, code := readFilterOptions(opts)
	if code != errs.OK {
		return C.int(code)
	}
	space, ok := asSpace(memory, length)
	if !ok || memory == nil || out == nil {
		return C.XTC_E_INVAL
	}
	f, code := bloom.NewIn(options, space)
	return deliverFilter(out, f, code)
}

//export xtc_bloom_attach
func xtc_bloom_attach(memory *C.void, length C.size_t, out **C.xtc_bloom_t) C.int {
	space, ok := asSpace(memory, length)
	if !ok || out == nil {
		return C.XTC_E_INVAL
	}
	f, code := bloom.Attach(space)
	return deliverFilter(out, f, code)
}

//export xtc_hll_footprint
func xtc_hll_footprint(opts *C.const_hll_opts) C.size_t {
	options, code := readSketchOptions(opts)
	if code != errs.OK {
		return 0
	}
	return C.size_t(hll.Footprint(options))
}

//export xtc_hll_create_in
func xtc_hll_create_in(opts *C.const_hll_opts, memory *C.void, length C.size_t, out **C.xtc_hll_t) C.int {
	options, code := readSketchOptions(opts)
	if code != errs.OK {
		return C.int(code)
	}
	space, ok := asSpace(memory, length)
	if !ok || memory == nil || out == nil {
		return C.XTC_E_INVAL
	}
	s, code := hll.NewIn(options, space)
	return deliverSketch(out, s, code)
}

//export xtc_hll_attach
func xtc_hll_attach(memory *C.void, length C.size_t, out **C.xtc_hll_t) C.int {
	space, ok := asSpace(memory, length)
	if !ok || out == nil {
		return C.XTC_E_INVAL
	}
	s, code := hll.Attach(space)
	return deliverSketch(out, s, code)
}

//export xtc_bloom_open
func xtc_bloom_open(path *C.const_char, opts *C.const_bloom_opts, out **C.xtc_bloom_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	var wanted *bloom.Options
	if opts != nil {
		options, code := readFilterOptions(opts)
		if code != errs.OK {
			return C.int(code)
		}
		wanted = &options
	}
	var header format.Header
	f, code := bloom.NewShared(wanted, &header) // first, so that a want of memory leaves no new file
	if code != errs.OK {
		return C.int(code)
	}
	mapping, code, errno := file.MapShared(asPath(path), &header, f.Allocator())
	if code == errs.OK {
		code = f.BindShared(mapping, wanted)
	}
	if code != errs.OK {
		f.Free()
	}
	return deliverFilter(out, f, withErrno(code, errno))
}

//export xtc_hll_open
func xtc_hll_open(path *C.const_char, opts *C.const_hll_opts, out **C.xtc_hll_t) C.int {
	if path == nil || out == nil {
		return C.XTC_E_INVAL
	}
	var wanted *hll.Options
	if opts != nil {
		options, code := readSketchOptions(opts)
		if code != errs.OK {
			return C.int(code)
		}
		wanted = &options
	}
	var header format.Header
	s, code := hll.NewShared(wanted, &header)
	if code != errs.OK {
		return C.int(code)
	}
	mapping, code, errno := file.MapShared(asPath(path), &header, s.Allocator())
	if code == errs.OK {
		code = s.BindShared(mapping, wanted)
	}
	if code != errs.OK {
		s.Free()
	}
	return deliverSketch(out, s, withErrno(code, errno))
}
