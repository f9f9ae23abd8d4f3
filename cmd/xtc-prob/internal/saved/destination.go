package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/core"
)

// A Destination is a file that a command will replace. Its directory has been found fit for that.
type Destination struct {
	path   string
	target string // where the path leads after its links
	force  bool
	lock   *lock // nil while other commands may update the file
}

var (
	errStream = errors.New("a device, pipe or open stream cannot be replaced: use -o - and redirect")
	errLive   = errors.New("this is a live file that programs share, so it is never replaced: use xtc-prob add")
)

// These are the refusals that force overrides.
var (
	ErrProtected = errors.New("the file is write-protected")
	ErrForeign   = errors.New("the file is not a saved filter, sketch or table")
)

// NewDestination refuses a path that Save would, so that the user hears of it before a long run.
// With force, the file may be write-protected, or hold anything but a live filter or sketch.
func NewDestination(path string, force bool) (*Destination, error) {
	d := &Destination{path: path, force: force}
	if err := d.checkOldFile(); err != nil {
		return nil, named(path, err)
	}
	var err error
	if d.target, err = followLinks(path); err != nil {
		return nil, named(path, err)
	}
	if err := unix.Faccessat(unix.AT_FDCWD, directoryOf(d.target), unix.R_OK|unix.W_OK, unix.AT_EACCESS); err != nil {
		return nil, fmt.Errorf("%s: cannot save in its directory: %w", path, err)
	}
	return d, nil
}

func (d *Destination) checkOldFile() error {
	old, err := os.Stat(d.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case old.IsDir():
		return unix.EISDIR
	case !old.Mode().IsRegular() || isOpenAs(old, os.Stdout) || isOpenAs(old, os.Stderr):
		return errStream
	}
	if _, err := followLinks(d.path); err != nil {
		return err
	}
	start, err := startOf(d.path)
	switch {
	case core.IsLive(start):
		return errLive
	case d.force:
		return nil
	case old.Mode()&0o222 == 0 || unix.Faccessat(unix.AT_FDCWD, d.path, unix.W_OK, unix.AT_EACCESS) == unix.EACCES:
		return ErrProtected
	case err == nil && len(start) > 0 && !isSaved(start):
		return ErrForeign
	}
	return err
}

func isOpenAs(file fs.FileInfo, stream *os.File) bool {
	status, err := stream.Stat()
	return err == nil && os.SameFile(file, status)
}

// directoryOf does not clean the path as filepath.Dir does, since ".." may follow a link.
func directoryOf(path string) string {
	directory, _ := filepath.Split(path)
	return directory + "."
}

// followLinks differs from filepath.EvalSymlinks in that the last name need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks + 1 {
		directory, err := filepath.EvalSymlinks(directoryOf(path))
		if err != nil {
			return "", err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(directory, filepath.Base(path)), nil
		}
		// A link in /proc, as behind /dev/fd/3, stands for an open file and not for a name.
		var system unix.Statfs_t
		if unix.Statfs(directory, &system) == nil && system.Type == unix.PROC_SUPER_MAGIC {
			return "", errStream
		}
		if path = link; !filepath.IsAbs(link) {
			path = directory + "/" + link
		}
	}
	return "", unix.ELOOP
}

// Save replaces the file, or leaves it as it was. It takes the lock if the caller has not.
func (d *Destination) Save(contents core.Contents) error {
	if d.lock == nil {
		if err := d.Lock(nil); err != nil {
			return err
		}
		defer d.Unlock()
	}
	d.lock.steady.Lock()
	defer d.lock.steady.Unlock()
	// The file may have been made or changed since the first look.
	if err := d.checkOldFile(); err != nil {
		return named(d.path, err)
	}
	return named(d.path, contents.Save(d.path, d.force))
}
