package main

// #include "capi.h"
import "C"

import (
	"xtcprob/internal/bloom"
	"xtcprob/internal/format"
	"xtcprob/internal/hll"
	"xtcprob/internal/placed"
)

// These functions look at stored bytes, and make no handle.

//export xtc_bloom_peek
func xtc_bloom_peek(buf *C.const_void, length C.size_t, opts *C.xtc_bloom_opts_t) C.int {
	data, ok := asBytes(buf, length)
	if _, usable := knownSize(opts, firstBloomOptsSize); !ok || !usable {
		return C.XTC_E_INVAL
	}
	var header format.Header
	if fault := format.Peek(data, format.Bloom, &header); fault != format.Sound {
		return C.int(fault.Code())
	}
	o, fault := bloom.StoredOptions(&header)
	if fault == format.Sound {
		opts.n_expected, opts.fp_rate = C.size_t(o.Capacity), C.double(o.Rate)
		opts.seed, opts.hash, opts.flags = C.uint64_t(o.Seed), C.uint32_t(o.Hash), C.uint32_t(o.Flags)
	}
	return C.int(fault.Code())
}

//export xtc_hll_peek
func xtc_hll_peek(buf *C.const_void, length C.size_t, opts *C.xtc_hll_opts_t) C.int {
	data, ok := asBytes(buf, length)
	if _, usable := knownSize(opts, firstHLLOptsSize); !ok || !usable {
		return C.XTC_E_INVAL
	}
	var header format.Header
	if fault := format.Peek(data, format.HLL, &header); fault != format.Sound {
		return C.int(fault.Code())
	}
	o, fault := hll.StoredOptions(&header)
	if fault == format.Sound {
		opts.precision, opts.reserved = C.int(o.Precision), 0
		opts.seed, opts.hash, opts.flags = C.uint64_t(o.Seed), C.uint32_t(o.Hash), C.uint32_t(o.Flags)
	}
	return C.int(fault.Code())
}

// xtc_prob_diagnose is the part of xtc_prob_explain that returns no pointer. exports.map hides it.
//
//export xtc_prob_diagnose
func xtc_prob_diagnose(buf *C.const_void, length C.size_t) C.int {
	data, ok := asBytes(buf, length)
	if !ok {
		return C.XTC_FAULT_FOREIGN
	}
	fault := diagnoseStored(data)
	if fault == format.Foreign {
		fault = diagnosePlaced(data)
	}
	return C.int(fault) // never OtherKind, since any kind is wanted
}

func diagnoseStored(data []byte) format.Fault {
	var header format.Header
	switch payload, fault := format.Diagnose(data, &header); {
	case fault != format.Sound:
		return fault
	case header.Kind == format.HLL:
		return hll.Check(&header, payload)
	default:
		return bloom.Check(&header, payload)
	}
}

func diagnosePlaced(data []byte) format.Fault {
	var header placed.Header
	switch fault := placed.Diagnose(data, &header); {
	case fault != format.Sound:
		return fault
	case header.Kind == format.HLL:
		return hll.CheckPlaced(&header, len(data)-placed.HeaderSize)
	case header.Kind == format.Bloom:
		return bloom.CheckPlaced(&header, len(data)-placed.HeaderSize)
	}
	return format.Damaged
}
