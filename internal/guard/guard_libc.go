//go:build libc

package guard

// A Guard takes no space in the C library, whose callers answer for their threads and files.
type Guard struct{}
