package table

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"

	"xtcprob/prob"
)

// The heap grows in steps of 4 MiB, within addresses that it reserves in steps of 64 MiB.
const spareData, spareAddresses = 16 << 20, 128 << 20

// spend comes before a step that may take a whole sketch and that many more bytes. It calls checkRoom
// often enough that such steps cannot use up what is spare. Only one goroutine may use it.
func (t *Table) spend(bytes int) error {
	const perGroup = 256
	if t.unchecked += bytes + perGroup + 1<<t.options.Precision; t.unchecked < spareData/4 {
		return nil
	}
	t.unchecked = 0
	return checkRoom()
}

// checkRoom fails if another batch of rows might reach a limit on memory. Package prob asks the system
// before it takes a large block, but groups are many small ones. If the runtime is refused one of those,
// it may crash without saying why.
func checkRoom() error {
	mostData, mostAddresses := limitOf(unix.RLIMIT_DATA), limitOf(unix.RLIMIT_AS)
	if min(mostData, mostAddresses) == math.MaxUint64 {
		return nil
	}
	var addresses, data, other uint64
	pages, _ := os.ReadFile("/proc/self/statm") // Without it, nothing seems to be in use.
	fmt.Sscan(string(pages), &addresses, &other, &other, &other, &other, &data)
	page := uint64(os.Getpagesize())
	if data*page+spareData > mostData || addresses*page+spareAddresses > mostAddresses {
		return prob.ErrNoMemory
	}
	return nil
}

func limitOf(resource int) uint64 {
	limit := unix.Rlimit{Cur: math.MaxUint64}
	unix.Getrlimit(resource, &limit)
	return limit.Cur
}
