package hll

import (
	"sync/atomic"

	"xtcprob/internal/hll/register"
	"xtcprob/internal/hll/tokenset"
	"xtcprob/internal/mem"
)

// A liveState is the contents of a concurrent or placed sketch, which other threads or handles can
// change even during a call. So it cannot turn its tokens into registers, and has both for ever.
//
// It points into one stretch of memory that holds no pointer: the counters of additions, the
// registers, and the early tokens. In the caller's memory, that is a stored format: see
// docs/format-placed.md.
type liveState struct {
	counters  []counter
	registers []byte
	early     *earlyTokens

	concurrent bool
	placed     bool // The memory may be damaged: see placed.go.
	// mayLackTokens means that the registers may hold keys that the early tokens do not: the state
	// is placed, or took keys from one that was. See readCheckedTokens.
	mayLackTokens atomic.Bool
	counterSalt   atomic.Uint32

	handleBlock mem.Block
	ownBlock    mem.Block // a shared file's mapping, or the block from makeLive
}

type liveHandle struct {
	Sketch
	state liveState
}

// newLiveHandle allocates a handle, and stateSize bytes after it. The state is not bound yet.
func newLiveHandle(allocator mem.Allocator, stateSize int) (*Sketch, []byte) {
	handle, memory, block := mem.New[liveHandle](allocator, uint64(stateSize))
	if handle == nil {
		return nil, nil
	}
	handle.allocator, handle.state.handleBlock = allocator, block
	handle.useLiveState(&handle.state)
	return &handle.Sketch, memory
}

func newConcurrent(o *Options) *Sketch {
	s, memory := newLiveHandle(o.Allocator, o.stateSize())
	if s != nil {
		s.bind(o, memory, false)
	}
	return s
}

func (s *Sketch) bind(o *Options, memory []byte, placed bool) {
	s.setOptions(o)
	s.live().bind(o, memory, placed)
}

func (s *Sketch) useLiveState(l *liveState) {
	s.form, s.contents, s.cachedCount = hasLiveState, mem.PointerTo(l), staleBits
}

func (s *Sketch) live() *liveState { return mem.As[liveState](s.contents) }

func (o *Options) counterCount() int {
	if o.Flags == Concurrent {
		return concurrentCounters
	}
	return 1
}

func (o *Options) stateSize() int {
	return o.counterCount()*mem.SizeOf[counter]() + 1<<o.Precision + mem.SizeOf[earlyTokens]()
}

// bind points the state at memory that starts on a cache line.
func (l *liveState) bind(o *Options, memory []byte, placed bool) {
	l.concurrent, l.placed = o.Flags == Concurrent, placed
	l.mayLackTokens.Store(placed)
	counters, m := o.counterCount(), 1<<o.Precision
	l.counters, memory = mem.View[counter](memory)[:counters], memory[counters*mem.SizeOf[counter]():]
	l.registers, l.early = memory[:m], &mem.View[earlyTokens](memory[m:])[0]
}

func (l *liveState) clear() {
	l.mayLackTokens.Store(l.placed)
	clear(l.counters)
	clear(l.registers)
	*l.early = earlyTokens{}
}

// add and recordHashes store a token before its register, as readCheckedTokens expects.
func (l *liveState) add(hash uint64) {
	if !l.early.overflowed() {
		l.recordToken(tokenOf(hash))
	}
	if !l.concurrent {
		l.counters[0].count++
		register.Raise(l.registers, hash)
		return
	}
	// The count is inside RaiseAtomic's first try, since it would hold up the loads after it.
	index, alone := register.Split(hash, uint64(len(l.registers)))
	word := register.WordOf(l.registers, index)
	before := atomic.LoadUint64(word)
	if l.placed {
		l.countAmongProcesses(1)
	} else {
		atomic.AddUint64(l.ownCounter(0), 1)
	}
	after := register.RaisedWord(before, index, alone)
	if after != before && !atomic.CompareAndSwapUint64(word, before, after) {
		register.RaiseAtomic(l.registers, hash)
	}
}

func (l *liveState) recordHashes(hashes []uint64) {
	for i := 0; i < len(hashes) && !l.early.overflowed(); i++ {
		l.recordToken(tokenOf(hashes[i]))
	}
	if l.concurrent {
		register.RaiseAllAtomic(l.registers, hashes)
	} else {
		register.RaiseAll(l.registers, hashes)
	}
}

//go:noinline // to keep the buffer out of its callers' frames
func (l *liveState) recordTokens(tokens tokenset.Cursor) {
	var buffer tokenset.Buffer
	for tokens.More() {
		for _, token := range tokens.Next(&buffer) {
			if !l.early.overflowed() {
				l.recordToken(token)
			}
			if l.concurrent {
				register.RaiseAtomic(l.registers, hashOf(token))
			} else {
				register.Raise(l.registers, hashOf(token))
			}
		}
	}
}

func (l *liveState) recordToken(token uint32) {
	if l.concurrent {
		l.early.insertAtomic(token)
	} else {
		l.early.insert(token)
	}
}

const earlySlots = 128

// earlyTokens is a hash table for a live state's first tokens. Once they pass exactLimit it has
// overflowed, and is not written again until the sketch is cleared.
type earlyTokens struct {
	slots [earlySlots]uint32 // 0, which is no token, when free
	// size can lag behind the slots while an add is under way, and for ever if its process is killed.
	size uint32
}

func (t *earlyTokens) overflowed() bool { return atomic.LoadUint32(&t.size) > exactLimit }

func (t *earlyTokens) overflow() {
	if !t.overflowed() {
		atomic.StoreUint32(&t.size, exactLimit+1)
	}
}

func (t *earlyTokens) slot(token, step uint32) *uint32 {
	return &t.slots[(token>>tokenRankBits+step)%earlySlots]
}

func (t *earlyTokens) insert(token uint32) {
	for step := range uint32(earlySlots) {
		switch slot := t.slot(token, step); *slot {
		case 0:
			*slot = token
			t.size++
			return
		case token:
			return
		}
	}
	t.overflow()
}

// insertAtomic is insert for a table that other threads are using. It takes no lock.
func (t *earlyTokens) insertAtomic(token uint32) {
	for step := range uint32(earlySlots) {
		slot := t.slot(token, step)
		if atomic.LoadUint32(slot) == 0 && atomic.CompareAndSwapUint32(slot, 0, token) {
			atomic.AddUint32(&t.size, 1)
			return
		}
		if atomic.LoadUint32(slot) == token {
			return
		}
	}
	t.overflow() // Racing threads filled the table before any of them counted.
}

// collect lists the tokens in no order, or reports false if there have been too many to keep.
func (t *earlyTokens) collect(list *tokenList) bool {
	if t.overflowed() {
		return false
	}
	for i := range t.slots {
		list.buffer[i] = atomic.LoadUint32(&t.slots[i])
	}
	list.n = len(tokenset.Compact(list.buffer[:], list.buffer[:]))
	return list.n <= exactLimit
}
