package hashing

// ChunkSize is how many keys of a batch are hashed at once: enough to keep memory busy, and few
// enough for a fiber's stack.
const ChunkSize = 64

// A Chunk holds the Sums of some keys. If it is Wide, it holds half as many, and their Second words
// fill its upper half.
type Chunk struct {
	Words [ChunkSize]uint64
	Len   int
	Wide  bool
}

// Capacity is the most Sums that c can hold.
func (c *Chunk) Capacity() int {
	if c.Wide {
		return ChunkSize / 2
	}
	return ChunkSize
}

// Firsts returns the First word of every Sum.
func (c *Chunk) Firsts() []uint64 { return c.Words[:c.Len] }

// Sum returns the Sum at index i.
func (c *Chunk) Sum(i int) Sum {
	if c.Wide {
		return Sum{c.Words[i], c.Words[ChunkSize/2+i]}
	}
	return Sum{c.Words[i], Golden}
}

// Set replaces the Sum at index i.
func (c *Chunk) Set(i int, sum Sum) {
	c.Words[i] = sum.First
	if c.Wide {
		c.Words[ChunkSize/2+i] = sum.Second
	}
}
