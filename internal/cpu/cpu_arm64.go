package cpu

// Every arm64 CPU that Go runs on has NEON.
func detect() level { return kernels }
