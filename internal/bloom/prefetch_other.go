//go:build !amd64 && !arm64

package bloom

// A prefetch is only a hint, and Go has none for these CPUs.
func prefetchBits(words *uint64, bits uint64, hashes []uint64) {}
