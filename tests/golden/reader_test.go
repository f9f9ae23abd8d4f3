package golden

import (
	"encoding/binary"
	"math/bits"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"
)

// This reader of sound packed sketches follows docs/format-packed.md, and shares no code with the
// library.

// readModels returns the shares of each row of the table that the page links to, by value.
func readModels(t *testing.T) map[int][]int {
	page, err := os.ReadFile("../../internal/hll/codec/models.go")
	if err != nil {
		t.Fatal(err)
	}
	number := func(text string) int {
		n, err := strconv.Atoi(text)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	models := map[int][]int{}
	for i, row := range regexp.MustCompile(`(?m)^\t\{(.*)\},$`).FindAllStringSubmatch(string(page), -1) {
		var shares []int
		for _, field := range strings.Split(row[1], ", ") {
			if value, share, skips := strings.Cut(field, ": "); skips {
				shares, field = append(shares, make([]int, number(value)-len(shares))...), share
			}
			shares = append(shares, number(field))
		}
		models[3+i] = shares
	}
	return models
}

type unpacked struct {
	hash, plainEncoding byte
	precision           int
	seed, plainPayload  []byte
}

func readPacked(t *testing.T, models map[int][]int, data []byte) unpacked {
	size, sizeBytes := binary.Uvarint(data[4:])
	payload, checksum := data[4+sizeBytes:len(data)-4], binary.LittleEndian.Uint32(data[len(data)-4:])
	if string(data[:2]) != "\x8a\x48" || data[2]/16 != 2 || int(size) != len(data) ||
		checksum != uint32(xxh3.HashSeed(payload, xxh3.Hash(data[:4]))) {
		t.Fatalf("a wrong envelope: %x", data)
	}
	encoding := data[2] % 16
	u := unpacked{hash: data[3] % 128 / 16, plainEncoding: (encoding-1)%3 + 1, precision: int(data[3]%16) + 4, seed: make([]byte, 8)}
	if data[3] >= 128 {
		u.seed, payload = payload[:8], payload[8:]
	}
	switch encoding {
	case 4:
		payload = readList(payload, 26, false)
	case 5:
		payload = readList(payload, u.precision, true)
	case 6:
		payload = readRegisters(t, models, payload, 1<<u.precision)
	}
	u.plainPayload = payload
	return u
}

func numberAt(bitString []byte, at, width int) (n int) {
	for i := range width {
		n |= int(bitString[(at+i)/8]>>((at+i)%8)&1) << i
	}
	return n
}

func readList(payload []byte, indexBits int, entries bool) (plain []byte) {
	n, countBytes := binary.Uvarint(payload)
	bitString, k := payload[countBytes:], indexBits-bits.Len64(n-1)
	at := int(n) * k
	unary := func() (x int) {
		for at++; numberAt(bitString, at-1, 1) == 0; at++ {
			x++
		}
		return x
	}
	index := 0
	for i := range int(n) {
		index += unary()<<k + numberAt(bitString, i*k, k)
		if !entries {
			plain = binary.LittleEndian.AppendUint32(plain, uint32(index<<6|(unary()+1)))
			continue
		}
		u, s := unary(), 0
		if u < 3 {
			u++
		} else if u == 3 {
			u = unary() + 2
			s = unary() + 1
		}
		plain = binary.LittleEndian.AppendUint32(plain, uint32(index<<8|(4*(u+2)+s)))
		index++
	}
	return plain
}

const escape = -1

type slot struct{ owner, width, base int }

func buildSlots(models map[int][]int, q int) (slots [512]slot) {
	shift, at := max(q-36, 0)/4*4, 511
	slots[511].owner = escape
	numbers := map[int]int{escape: 1}
	for value, share := range models[q-shift] {
		numbers[value+shift] = share
		for range share {
			at = (at + 323) % 512
			slots[at].owner = value + shift
		}
	}
	for i := range slots {
		s := &slots[i]
		for numbers[s.owner]<<s.width < 512 {
			s.width++
		}
		s.base = numbers[s.owner]<<s.width - 512
		numbers[s.owner]++
	}
	return slots
}

func readRegisters(t *testing.T, models map[int][]int, payload []byte, m int) (registers []byte) {
	slots, bitString := buildSlots(models, int(payload[0])), payload[1:]
	position := 8*len(bitString) - 1 - bits.LeadingZeros8(bitString[len(bitString)-1])
	read := func(width int) int {
		position -= width
		return numberAt(bitString, position, width)
	}
	lanes := [4]int{read(9), read(9), read(9), read(9)}
	for len(registers) < m {
		var group [4]int
		for lane, at := range lanes {
			group[lane], lanes[lane] = slots[at].owner, slots[at].base+read(slots[at].width)
		}
		for _, value := range group {
			if value == escape {
				value = read(8)
			}
			registers = append(registers, byte(value))
		}
	}
	if position != 0 || lanes != [4]int{} {
		t.Fatalf("ended at bit %d in slots %v", position, lanes)
	}
	return registers
}
