//go:build !amd64 && !arm64

package bloom

func prefetchBits(words *uint64, bits uint64, hashes []uint64) {}
