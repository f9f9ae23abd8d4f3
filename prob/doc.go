// Package prob has a Bloom filter, which tells whether a key has been seen, and a HyperLogLog sketch,
// which counts distinct keys. Both take far less memory than the keys would. They run on the same code
// as the C library xtc_prob, the command xtc-prob and the PostgreSQL type xtc_hll, and the same options
// and keys give the same bytes in all four. The package needs no cgo.
//
// The module has no public address yet. Clone its repository, and point your module at the clone:
//
//	go mod edit -require=xtcprob@v0.0.0 -replace=xtcprob=../xtc_prob
//	go mod tidy
//
// # Choosing options
//
// The zero options need to know nothing about the keys. Such a [Filter] grows, and takes under 1% of
// new keys for seen. Such a [Sketch] takes 16 KiB, and counts with an error near 0.6%.
//
// If you know how many keys a filter will get, give its Capacity: it is then smaller and faster, and
// can be merged. The layout [Blocked] is faster still. If a false positive would lose data, as in
// dropping repeats, choose [Fingerprints]. For very many sketches, most of them small, set Sparse.
//
// # Keys
//
// A key is any bytes, and a string is the same key as its bytes. An integer is a key of another kind:
// 7 is neither "7" nor its eight bytes. No call keeps a key, and adds and lookups allocate nothing,
// except to grow. A [Batch] is the fastest way to pass many keys.
//
// # Goroutines
//
// A filter or sketch is like a map: any number of goroutines may read it, but one that changes it must
// be alone. Breaking that rule is a data race: it often causes a panic, but may do any harm. With the
// option Concurrent, goroutines may also add and merge at the same time. Methods that replace the whole
// value, such as UnmarshalBinary, always need exclusive use, and detach it from its copies and its file.
//
// # Storing
//
// MarshalBinary and WriteTo give the bytes that C exports and saves. UnmarshalBinary and ReadFrom take
// what any release has stored, in any form and with any hash. They verify the checksum, and refuse bad
// bytes with an error such as [ErrDamaged]. A sketch can also be an argument or a result of
// [database/sql].
//
// # Memory and files
//
// The collector owns the memory. A size that the system will not give is [ErrNoMemory]. The system
// grants memory before it is used, however, so a container's limit can still end the program later.
//
// On Linux, [Save] replaces a file atomically, [MapFilter] uses a saved filter where it lies, and
// [OpenFilter] and [OpenSketch] share one with other processes. Only what the last three return needs
// Close. Once it is closed, or its file is cut short, it is lost: it drops adds, MayContain returns
// true, TestAndAdd returns false and Count returns 0. Err, and every other method that can fail, then
// returns [io/fs.ErrClosed] or [ErrTruncated]. Any other change to the file may give wrong answers and no
// error, and so may a cut within the last page of a shared file.
//
// # Systems
//
// The tests run on Linux: on amd64 and 386, and on arm64 under an emulator. For macOS, Windows, FreeBSD,
// WebAssembly and 32-bit Arm, the package is compiled and vetted, but has not been run.
package prob
