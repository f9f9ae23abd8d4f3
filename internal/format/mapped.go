package format

import (
	"golang.org/x/sys/unix"

	"xtcprob/internal/errs"
	"xtcprob/internal/file"
)

// Map maps the file at path, with the errors of reading it. The errno is that of an errs.IO or
// errs.NotFound.
func Map(path file.Path) (file.Mapping, errs.Code, unix.Errno) {
	mapping, errno := file.Map(path)
	if errno == unix.ENOMEM {
		return nil, errs.NoMemory, 0
	}
	var result outcome
	result.record(errno)
	return mapping, result.code, result.Errno
}
