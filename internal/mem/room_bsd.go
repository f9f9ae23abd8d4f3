//go:build darwin || freebsd

package mem

import (
	"math"

	"golang.org/x/sys/unix"
)

func installedMemory() uint64 {
	for _, name := range []string{"hw.memsize", "hw.physmem"} {
		if bytes, err := unix.SysctlUint64(name); err == nil {
			return bytes
		}
	}
	return math.MaxUint64
}
