//go:build !libc

package mem

import (
	"math"

	"golang.org/x/sys/unix"
)

func installedMemory() uint64 {
	var system unix.Sysinfo_t
	if unix.Sysinfo(&system) != nil {
		return math.MaxUint64
	}
	return (uint64(system.Totalram) + uint64(system.Totalswap)) * uint64(system.Unit)
}
