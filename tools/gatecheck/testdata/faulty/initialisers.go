package main

// #include "faulty.h"
import "C"

import (
	"os"
	"sort"
	"sync"
)

// Each variable here is set at start-up in another way, and read by one export.

var (
	computed                                 = os.Getpid()
	behind                                   = []int{0, 0}
	filled, byValue, byTable, byWideLoad     [4]int
	inClosure, byLibrary, byInterface        int
	byAssertion, byLiteral, byExport, copied int

	build       = func() { byValue[3] = 42 }
	builds      = []struct{ run func() }{{func() {}}, {func() { byTable[3] = 42 }}}
	holder      = struct{ before, target *[4]int }{nil, &byWideLoad}
	setters     = []interface{ set() }{viaInterface{}}
	unknown any = viaAssertion{}
)

type (
	viaInterface struct{}
	viaAssertion struct{}
)

func (viaInterface) set()    { byInterface = 1 }
func (viaAssertion) assign() { byAssertion = 1 }

func init() {
	for i := range filled {
		filled[i] = i
	}
	behind[1] = 1
	new(sync.Once).Do(func() { inClosure = 1 })
	build()
	for _, b := range builds {
		b.run()
	}
	sort.Search(2, func(int) bool { byLibrary = 1; return true })
	setters[0].set()
	unknown.(interface{ assign() }).assign()
	for _, target := range [...]*int{&byLiteral, &copied, &copied, &copied, &copied, &copied} {
		*target = 1
	}
	kept := new([1]struct{ before, target *[4]int })
	kept[0] = holder
	fillTarget(kept)
	sets_for_others()
	C.set_in_c()
}

//go:noinline
func fillTarget(kept *[1]struct{ before, target *[4]int }) { kept[0].target[3] = 42 }

// The dictionary of the generic function keeps this type's method table, but no interface has lookUp.
type plain struct{ n int }

//go:noinline
func (p *plain) lookUp() int { return laidOut[p.n] }

//go:noinline
func zero[T any]() (value T) { return value }

//export good_method
func good_method() int {
	p := zero[plain]()
	return p.lookUp()
}

//export sets_for_others
//go:noinline
func sets_for_others() { byExport = 1 }

//export reads_computed
func reads_computed() int { return computed }

//export reads_filled
func reads_filled(n int) int { return filled[n] }

//export reads_behind_pointer
func reads_behind_pointer(n int) int { return behind[n] }

//export reads_from_closure
func reads_from_closure() int { return inClosure }

//export reads_from_value
func reads_from_value(n int) int { return byValue[n] }

//export reads_from_table
func reads_from_table(n int) int { return byTable[n] }

//export reads_from_library
func reads_from_library() int { return byLibrary }

//export reads_from_interface
func reads_from_interface() int { return byInterface }

//export reads_from_assertion
func reads_from_assertion() int { return byAssertion }

//export reads_from_literal
func reads_from_literal() int { return byLiteral }

//export reads_from_wide_load
func reads_from_wide_load(n int) int { return byWideLoad[n] }

//export reads_from_export
func reads_from_export() int { return byExport }

//export reads_from_c
func reads_from_c() C.int { return C.set_by_c }
