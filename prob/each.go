package prob

import (
	"runtime"

	"xtcprob/internal/hll"
)

// AddToEach adds keys[i] to sketches[i], for counting by groups. A sketch may occur many times. With
// more sketches than the CPU's caches hold, it is faster than single calls. It panics if the slices
// differ in length.
func AddToEach(sketches []*Sketch, keys []string) {
	if len(sketches) != len(keys) {
		panic("prob: the sketches and the keys differ in number")
	}
	const step = 64
	for at := 0; at < len(keys); at += step {
		var isIdle [step]bool
		var prepared [step]hll.Prepared
		some := sketches[at:min(at+step, len(keys))]
		for i, s := range some {
			isIdle[i] = s.core != nil && s.core.Guard.Idle()
		}
		for i, s := range some {
			if isIdle[i] {
				prepared[i] = s.core.Prepare(keys[at+i])
			}
		}
		var loaded byte
		for i := range some {
			if isIdle[i] {
				loaded += prepared[i].Load()
			}
		}
		runtime.KeepAlive(loaded)
		for i, s := range some {
			switch {
			case !isIdle[i]:
				s.AddString(keys[at+i])
			case writesFreely(s.core):
				s.core.AddPrepared(prepared[i])
			default:
				s.write(func(core *hll.Sketch) { core.AddPrepared(prepared[i]) })
			}
		}
	}
}
