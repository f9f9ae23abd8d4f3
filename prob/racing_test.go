//go:build !race

package prob_test

import (
	"fmt"
	"strings"
	"testing"

	"xtcprob/prob"
)

// Whether the goroutines meet is up to the scheduler. Package guard has the test in which they must.
func TestUnsynchronisedAddsLeaveASoundHandle(t *testing.T) {
	for range 10 {
		for name, h := range everyHandle(1) {
			inParallel(4, func(index int) {
				for id := range uint64(2000) {
					if cause := addOrRecover(h, id<<2|uint64(index)); cause != nil &&
						!strings.Contains(fmt.Sprint(cause), "another goroutine") {
						t.Errorf("%s: %v", name, cause)
					}
				}
			})
			check(t, zeroLike(h).UnmarshalBinary(must(h.MarshalBinary())))
		}
	}
}

func addOrRecover(h handle, id uint64) (cause any) {
	defer func() { cause = recover() }()
	if id%8 < 4 {
		h.AddUint64(id)
	} else {
		h.AddBatch(prob.Uint64s([]uint64{id}))
	}
	return nil
}
