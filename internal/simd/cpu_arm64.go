package simd

// Every arm64 CPU that Go runs on has NEON.
func cpuHasVectors() bool { return true }
