package file

import "golang.org/x/sys/unix"

// A Source is a regular file, open for reading.
type Source struct{ fd descriptor }

// Open returns the file at path and its size.
func Open(path Path) (Source, uint64, unix.Errno) {
	// Without O_NONBLOCK, a FIFO would hang here before we could refuse it.
	fd, errno := open(workingDirectory, path, unix.O_RDONLY|unix.O_NONBLOCK, 0)
	if errno != 0 {
		return Source{}, 0, errno
	}
	found, errno := fd.inspect(Path{0})
	if errno != 0 {
		fd.close()
	}
	return Source{fd}, found.size, errno
}

// Read fills data.
func (s Source) Read(data []byte) unix.Errno { return s.fd.transfer(unix.SYS_READ, data) }

// Close releases the file.
func (s Source) Close() { s.fd.close() }
