//go:build !libc

package format

// A Source yields stored bytes in order. It keeps the cause of a failure for its owner.
type Source interface {
	// Fill reports whether it has filled all of space.
	Fill(space []byte) bool
}

// A Sink takes stored bytes in order. It keeps the cause of a failure for its owner.
type Sink interface {
	// Put reports whether it has taken all of data.
	Put(data []byte) bool
}
