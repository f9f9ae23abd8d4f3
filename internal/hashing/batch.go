package hashing

// Chunk is how many keys of a batch are hashed at once: enough to keep memory busy, and few enough
// for a fiber's stack.
const Chunk = 64

// A Batch is a sequence of keys, listed or packed.
type Batch struct {
	list     []string
	packed   string
	width, n int
}

// Listed is the batch of the given keys.
func Listed(keys []string) Batch { return Batch{list: keys, n: len(keys)} }

// Packed is the batch of n keys of one width that lie back to back.
func Packed(keys string, width, n int) Batch {
	return Batch{packed: keys[:width*n], width: width, n: n}
}

// Len is the number of keys.
func (b *Batch) Len() int { return b.n }

// Key is the key at index i.
func (b *Batch) Key(i int) string {
	if b.list != nil {
		return b.list[i]
	}
	return b.packed[i*b.width:][:b.width]
}

// Chunk returns, in buffer, the First words of the keys from index `from` on, as many as fit.
func (h Hasher) Chunk(b *Batch, from int, buffer *[Chunk]uint64) []uint64 {
	hashes := buffer[:min(Chunk, b.n-from)]
	switch {
	case !h.Plain():
		for i := range hashes {
			hashes[i] = h.Key(b.Key(from + i)).First
		}
	case b.list != nil:
		hashListed(b.list[from:], hashes)
	default:
		hashPacked(b.packed[from*b.width:], b.width, hashes)
	}
	return hashes
}

func hashListed(keys []string, hashes []uint64) {
	for i, key := range keys[:len(hashes)] {
		if IsShort(key) {
			hashes[i] = Short(Word(key), len(key))
		} else {
			hashes[i] = Long(key)
		}
	}
}

func hashPacked(keys string, width int, hashes []uint64) {
	switch {
	case width >= 4 && width <= 8:
		for i := hashWords(keys, width, hashes); i < len(hashes); i++ {
			hashes[i] = Short(load32(keys, i*width)<<32|load32(keys, i*width+width-4), width)
		}
	case width == 16:
		for i := range hashes {
			hashes[i] = pair(load64(keys, 16*i), load64(keys, 16*i+8))
		}
	default:
		for i := range hashes {
			hashes[i] = Long(keys[i*width:][:width])
		}
	}
}
