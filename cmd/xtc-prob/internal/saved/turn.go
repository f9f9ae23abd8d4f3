package saved

import (
	"fmt"
	"hash/crc64"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"xtcprob/prob"
)

// patience is how long a command waits for its turn before it says so.
const patience = time.Second

// A Turn is the time in which no other command updates a file. Until End, a signal that ends the
// command first removes the turn's own files.
type Turn struct {
	// stem starts the names of the lock and of the temporary file. The lock has a file of its own,
	// because each save replaces the saved file and the first finds none. A live file has neither.
	stem string

	// steady keeps a signal from ending the command while one of those files comes or goes.
	steady sync.Mutex
	lock   *os.File // nil unless it is held

	waiting func()
	notice  *time.Timer // calls that; nil unless another command had the turn

	signals                       chan os.Signal
	defersSignals                 atomic.Bool
	interrupted, ended, unwatched chan struct{}
}

// TakeTurn waits for the turn at a path that is no symbolic link, and calls waiting if that takes long.
func TakeTurn(path string, waiting func()) (*Turn, error) {
	// The name is hashed, since it may be as long as a name can be.
	directory, name := filepath.Split(path)
	t := &Turn{stem: fmt.Sprintf("%s.xtc_prob-%016x", directory, crc64.Checksum([]byte(name), crc64.MakeTable(crc64.ISO)))}
	if err := t.begin(waiting, t.tryLockFile); err != nil {
		return nil, err
	}
	os.Remove(t.stem + ".tmp") // A command that was killed may have left it.
	return t, nil
}

// takeLiveTurn locks the file itself, whose directory need not be writable. It leaves flock to scripts.
func takeLiveTurn(path string, waiting func()) (*Turn, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	t := &Turn{}
	return t, t.begin(waiting, func() error {
		t.lock = file
		whole := &unix.Flock_t{Type: unix.F_WRLCK}
		if err := unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, whole); err != unix.EAGAIN {
			return err
		}
		return t.await(func() error { return unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLKW, whole) })
	})
}

func (t *Turn) begin(waiting func(), try func() error) (err error) {
	t.signals = make(chan os.Signal, 1)
	t.interrupted, t.ended, t.unwatched = make(chan struct{}), make(chan struct{}), make(chan struct{})
	for _, ending := range []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(t.signals, ending)
		}
	}
	go t.watch()
	t.waiting = waiting
	t.steady.Lock()
	for t.lock == nil && err == nil {
		err = try()
	}
	t.steady.Unlock()
	if t.notice != nil {
		t.notice.Stop()
	}
	if err != nil {
		t.End()
		return fmt.Errorf("cannot lock it: %w", withoutPath(err))
	}
	return nil
}

// await lets a signal end the command while another has the lock.
func (t *Turn) await(wait func() error) error {
	if t.notice == nil {
		t.notice = time.AfterFunc(patience, t.waiting)
	}
	t.steady.Unlock()
	defer t.steady.Lock()
	return wait()
}

// tryLockFile returns without the lock if another command has made or removed its file meanwhile.
func (t *Turn) tryLockFile() error {
	path := t.stem + ".lock"
	file, err := openOrCreate(path)
	if os.IsExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	switch err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err {
	case unix.EWOULDBLOCK:
		err = t.await(func() error { return unix.Flock(int(file.Fd()), unix.LOCK_EX) })
	case unix.ENOSYS, unix.EOPNOTSUPP:
		os.Remove(path) // Nobody can hold it here.
	}
	if status, missing := os.Lstat(path); err == nil && missing == nil && isOpenAs(status, file) {
		t.lock = file
	} else {
		file.Close()
	}
	return err
}

// openOrCreate makes a file that every user who may replace the saved one can lock. It stays empty.
func openOrCreate(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|unix.O_NOFOLLOW, 0)
	if os.IsNotExist(err) {
		defer unix.Umask(unix.Umask(0))
		return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	}
	return file, err
}

// TryRoom fails if a full disk, a quota or a limit would now stop a save of that many bytes.
func (t *Turn) TryRoom(size int64) error {
	t.steady.Lock()
	defer t.steady.Unlock()
	file, err := os.OpenFile(t.stem+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return withoutPath(err)
	}
	defer os.Remove(file.Name())
	defer file.Close()
	switch err := unix.Fallocate(int(file.Fd()), 0, 0, max(size, 1)); err {
	case unix.ENOSPC, unix.EDQUOT, unix.EFBIG:
		return err
	}
	return nil // Some file systems cannot tell.
}

// Save replaces a file in the turn's directory, or leaves it as it was.
func (t *Turn) Save(path string, contents io.WriterTo, force bool) error {
	t.steady.Lock()
	defer t.steady.Unlock()
	return named(path, prob.Save(path, contents, prob.SaveOptions{Force: force, Temp: filepath.Base(t.stem) + ".tmp"}))
}

// DeferSignals makes a signal close the channel, and end the command only at End.
func (t *Turn) DeferSignals() <-chan struct{} {
	t.defersSignals.Store(true)
	return t.interrupted
}

func (t *Turn) watch() {
	received, ok := <-t.signals
	if !ok {
		close(t.unwatched)
		return
	}
	if t.defersSignals.Load() {
		close(t.interrupted)
		<-t.ended
	}
	t.steady.Lock()
	t.release()
	signal.Reset(received)
	unix.Kill(os.Getpid(), received.(unix.Signal))
}

func (t *Turn) release() {
	if t.lock == nil {
		return
	}
	if t.stem != "" {
		os.Remove(t.stem + ".lock")
	}
	t.lock.Close()
	t.lock = nil
}

// End gives the next command its turn. If a signal has come, it never returns.
func (t *Turn) End() {
	t.steady.Lock()
	t.release()
	t.steady.Unlock()
	close(t.ended)
	signal.Stop(t.signals)
	close(t.signals)
	<-t.unwatched
}
