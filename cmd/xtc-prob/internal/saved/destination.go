package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"xtcprob/cmd/xtc-prob/internal/records"
	"xtcprob/cmd/xtc-prob/internal/table"
	"xtcprob/prob"
)

// A Destination is a file that a command will change. The caller must close it.
type Destination struct {
	Path string
	Old  *Input // nil if the file is missing or empty, or is forced and cannot be read
	Turn *Turn  // nil until Claim
	// Overtaken is set by Claim if another command changed the file before this one's turn came.
	Overtaken bool

	target string // where the path leads after its links
	force  bool
	status fs.FileInfo // when Old was opened; nil if the file was missing
}

var (
	errStream = errors.New("a device, pipe or open stream cannot be replaced: use -o - and redirect")
	errLive   = errors.New("this is a live file that programs share, so it is never replaced: use xtc-prob add")
	errMount  = errors.New("the file is a mount point, which cannot be replaced: mount its directory instead")
)

// A Refusal is an error that force overrides.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// OpenDestination opens the old file, if there is one. With force, it may be write-protected, or
// hold anything but a live filter or sketch.
func OpenDestination(path string, force bool) (*Destination, error) {
	d := &Destination{Path: path, force: force}
	var err error
	if d.target, err = followLinks(path); err != nil {
		return nil, named(path, err)
	}
	if err := d.look(); err != nil {
		return nil, err
	}
	return d, nil
}

// look opens the file, unless it is still as it was at the last look.
func (d *Destination) look() error {
	status, err := os.Stat(d.Path)
	if err == nil && isUnchanged(d.status, status) {
		return nil
	}
	d.closeOld()
	d.status = status
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return named(d.Path, err)
	case status.IsDir():
		return named(d.Path, unix.EISDIR)
	case !status.Mode().IsRegular() || isOpenAs(status, os.Stdout) || isOpenAs(status, os.Stderr):
		return named(d.Path, errStream)
	case status.Size() == 0: // as from mktemp or touch
		return nil
	}
	// A compressed file is not what a save would put in its place.
	old, err := records.OpenRaw(d.Path)
	if err == nil {
		d.Old = identify(old, true)
	} else if !d.force {
		return err
	}
	return nil
}

func isUnchanged(old, now fs.FileInfo) bool {
	return os.SameFile(old, now) && old.Size() == now.Size() && old.ModTime().Equal(now.ModTime())
}

func isOpenAs(file fs.FileInfo, stream *os.File) bool {
	status, err := stream.Stat()
	return err == nil && os.SameFile(file, status)
}

// IsMissing tells a missing file from an empty one.
func (d *Destination) IsMissing() bool { return d.status == nil }

// IsLive reports whether programs share the file, and change it in place.
func (d *Destination) IsLive() bool { return d.Old != nil && d.Old.header.Shared }

// Share opens a live file, to change it in place.
func (d *Destination) Share() (_ *File, err error) {
	file := &File{Name: d.Path}
	if d.Old.Kind == Sketch {
		file.Sketch, err = prob.OpenSketch(d.Path, nil)
	} else {
		file.Filter, err = prob.OpenFilter(d.Path, nil)
	}
	return file, named(d.Path, err)
}

// ClaimLive waits until no other command has claimed the live file.
func (d *Destination) ClaimLive(waiting func()) error {
	turn, err := takeLiveTurn(d.Path, waiting)
	if err == nil {
		d.Turn = turn
	}
	return named(d.Path, err)
}

// Claim waits for the turn to replace the file, after which Old is up to date. It refuses what Save
// would, so that the user hears of that before a long run. If the caller extends the old file, there
// must be room for a second one as large.
func (d *Destination) Claim(waiting func(), extends bool) (err error) {
	if err := d.refuseOld(); err != nil {
		return err
	}
	if err := unix.Faccessat(unix.AT_FDCWD, filepath.Dir(d.target), unix.R_OK|unix.W_OK, unix.AT_EACCESS); err != nil {
		return fmt.Errorf("%s: cannot save in its directory: %w", d.Path, err)
	}
	if d.Turn, err = TakeTurn(d.target, waiting); err != nil {
		return named(d.Path, err)
	}
	before := d.status
	if err := d.recheck(); err != nil {
		return err
	}
	d.Overtaken = before != nil && !isUnchanged(before, d.status)
	if extends && d.status != nil {
		return d.TryRoom(d.status.Size())
	}
	return d.TryRoom(0)
}

// TryRoom fails if a result of that many bytes could not be saved now.
func (d *Destination) TryRoom(size int64) error { return named(d.Path, d.Turn.TryRoom(size)) }

func (d *Destination) recheck() error {
	if err := d.look(); err != nil {
		return err
	}
	return d.refuseOld()
}

func (d *Destination) refuseOld() (err error) {
	switch {
	case d.status == nil:
	case d.IsLive():
		err = errLive
	case isMountPoint(d.target):
		err = errMount
	case !mayBeRemoved(d.target):
		err = fmt.Errorf("cannot replace it: %w", unix.EPERM)
	case d.force:
	case isProtected(d.Path, d.status):
		err = Refusal("the file is write-protected")
	case d.Old != nil && d.Old.Kind == Text:
		err = Refusal("the file is not a saved filter, sketch or table")
	}
	return named(d.Path, err)
}

// MayReplace reports whether a save without force could replace this regular file.
func MayReplace(path string) bool {
	status, err := os.Stat(path)
	return err == nil && !isProtected(path, status) && !isMountPoint(path) && mayBeRemoved(path)
}

func isProtected(path string, status fs.FileInfo) bool {
	return status.Mode()&0o222 == 0 || unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS) == unix.EACCES
}

func isMountPoint(path string) bool {
	var status unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, path, 0, 0, &status) == nil && status.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}

// mayBeRemoved is false for an immutable file, or another user's in a sticky directory. Linux finds
// that out before it notices that a regular file is no directory.
func mayBeRemoved(regular string) bool { return unix.Rmdir(regular) != unix.EPERM }

// RefuseKind fails if the old file holds something else.
func (d *Destination) RefuseKind(kind Kind) error {
	if d.force || d.Old == nil || d.Old.Kind == kind {
		return nil
	}
	return named(d.Path, Refusal(fmt.Sprintf("this is a %s, but the result is a %s", d.Old.Kind, kind)))
}

// OldPrecision is that of the old file's sketches, or 0 if it has none. It uses up Old.
func (d *Destination) OldPrecision() int {
	if d.Old == nil {
		return 0
	} else if d.Old.Kind != Table {
		return d.Old.header.Sketch.Precision
	}
	precision, _ := table.Precision(d.Old) // A damaged table has none to lose.
	return precision
}

// WasStandardInput reports whether standard input is the file, or was so until a save replaced it.
func (d *Destination) WasStandardInput() bool {
	if d.Old == nil || isOpenAs(d.status, os.Stdin) {
		return d.Old != nil
	}
	link, _ := os.Readlink("/proc/self/fd/0")
	was, _ := os.Stat(filepath.Dir(link))
	is, _ := os.Stat(filepath.Dir(d.target))
	return filepath.Base(link) == filepath.Base(d.target)+" (deleted)" && os.SameFile(was, is)
}

// Save replaces the file, or leaves it as it was.
func (d *Destination) Save(file *File) error {
	// A program that takes no turn may have made or changed the file meanwhile.
	if err := d.recheck(); err != nil {
		return err
	}
	if err := d.RefuseKind(file.Kind()); err != nil {
		return err
	}
	return d.Turn.Save(d.Path, file, d.force)
}

func (d *Destination) closeOld() {
	if d.Old != nil {
		d.Old.Close()
		d.Old = nil
	}
}

// Close ends the turn.
func (d *Destination) Close() {
	d.closeOld()
	if d.Turn != nil {
		d.Turn.End()
	}
}

// followLinks gives the name that a save replaces. It differs from filepath.EvalSymlinks in
// that the last name need not exist.
func followLinks(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks + 1 {
		// The path is not cleaned, since ".." may follow a link.
		before, name := filepath.Split(path)
		directory, err := filepath.EvalSymlinks(before + ".")
		if err != nil {
			return "", err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return filepath.Join(directory, name), nil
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
