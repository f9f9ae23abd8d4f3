package saved

import (
	"fmt"
	"hash/crc64"
	"os"
	"os/signal"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// A lock makes the commands that update one file take turns. It is on a file of its own, which is
// there only meanwhile, because each save replaces the saved file and the first finds none.
type lock struct {
	path string
	// steady keeps a signal from ending the command while a temporary file comes or goes.
	steady    sync.Mutex
	file      *os.File // nil unless the lock is held
	signals   chan os.Signal
	unwatched chan struct{}
}

// Lock waits until no other command is updating the file, and keeps them waiting until Unlock.
// Meanwhile, a signal that ends the command first runs beforeExit, if that is not nil, and unlocks.
func (d *Destination) Lock(beforeExit func()) error {
	// The name is hashed, since it may be as long as a name can be.
	sum := crc64.Checksum([]byte(filepath.Base(d.target)), crc64.MakeTable(crc64.ISO))
	d.lock = &lock{
		path:    filepath.Join(filepath.Dir(d.target), fmt.Sprintf(".xtc_prob-%016x.lock", sum)),
		signals: make(chan os.Signal, 1), unwatched: make(chan struct{}),
	}
	for _, ending := range []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(d.lock.signals, ending)
		}
	}
	go d.lock.watch(beforeExit)
	for d.lock.file == nil {
		if err := d.lock.try(); err != nil {
			d.Unlock()
			return named(d.path+": cannot lock it", err)
		}
	}
	return nil
}

// try returns without the lock if another command has made or removed its file meanwhile.
func (l *lock) try() error {
	l.steady.Lock()
	defer l.steady.Unlock()
	file, err := openOrCreate(l.path)
	if os.IsExist(err) {
		return nil
	} else if err != nil {
		return err
	}
	if err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err == unix.EWOULDBLOCK {
		l.steady.Unlock()
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX)
		l.steady.Lock()
	}
	if status, missing := os.Lstat(l.path); err == nil && missing == nil && isOpenAs(status, file) {
		l.file = file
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

func (l *lock) release() {
	if l.file != nil {
		os.Remove(l.path)
		l.file.Close()
		l.file = nil
	}
}

func (l *lock) watch(beforeExit func()) {
	received, ok := <-l.signals
	if !ok {
		close(l.unwatched)
		return
	}
	if beforeExit != nil {
		beforeExit()
	}
	l.steady.Lock()
	l.release()
	signal.Reset(received)
	unix.Kill(os.Getpid(), received.(unix.Signal))
}

// Unlock gives the next command its turn. If a signal has come, it never returns.
func (d *Destination) Unlock() {
	l := d.lock
	if l == nil {
		return
	}
	l.steady.Lock()
	l.release()
	l.steady.Unlock()
	signal.Stop(l.signals)
	close(l.signals)
	<-l.unwatched
	d.lock = nil
}
