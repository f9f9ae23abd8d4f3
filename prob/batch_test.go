package prob

import (
	"testing"
	"unsafe"
)

// Each depth makes a new goroutine's stack move at another point. The race detector's checks add
// such points.
func TestHiddenPointerFollowsItsStack(t *testing.T) {
	followed := make(chan bool)
	for depth := range 2000 {
		go func() { followed <- hidesAt(depth) }()
		if !<-followed {
			t.Fatalf("at a depth of %d, it points into the old stack", depth)
		}
	}
}

func hidesAt(depth int) bool {
	if depth > 0 {
		return hidesAt(depth - 1)
	}
	var local int
	hidden := hide(&local)
	return hidden == unsafe.Pointer(&local)
}
