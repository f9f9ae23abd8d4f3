//go:build !amd64

package hashing

// Package xxh3 chooses its code for these CPUs at compile time.
func enableVectorXXH3() {}
