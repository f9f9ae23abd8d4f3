//go:build amd64 || arm64

package bloom

// prefetchBits starts to load, for each of at least one hash, the line that holds its next probe.
//
//go:noescape
func prefetchBits(words *uint64, bits uint64, hashes []uint64)
