//go:build !libc

package guard

import "testing"

func panicOf(call func()) (cause any) {
	defer func() { cause = recover() }()
	call()
	return nil
}

func TestNoCallRunsDuringOneThatReshapes(t *testing.T) {
	for _, mapped := range []bool{false, true} {
		var g Guard
		if mapped {
			g.file = &mappedFile{mapping: make([]byte, 8)}
		}
		for _, reshapes := range []bool{false, true} {
			cause := panicOf(func() {
				g.Run(true, func() { g.Run(reshapes, func() { t.Error("the inner call ran") }) })
			})
			if cause != raced || g.Idle() == mapped {
				t.Errorf("the panic was %v, and Idle is %v", cause, g.Idle())
			}
		}
	}
}
