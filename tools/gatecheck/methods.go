package main

import (
	"math"
	"strings"
)

// A methodKey is a method's name and type. An interface lists the offsets of these two. A concrete
// type's table follows them with the offsets of two forms of the code.
type methodKey struct {
	name      string
	signature uint32
}

// dropped stands for the offset of anything that the linker has left out.
const dropped = math.MaxUint32

// readMethods finds the methods that a type assertion or reflection can reach. The tables have no
// symbols and no relocations, so it tries every place in the types' data.
func (lib *library) readMethods() (reachable []*symbol, err error) {
	constants := lib.goConstants()
	data := make([]byte, constants.end-constants.start)
	if err := readAt(lib.file, constants.start, data); err != nil {
		return nil, err
	}
	text := lib.byName["runtime.text"].Value
	var keys []methodKey
	var methods []*symbol
	inInterface := map[methodKey]bool{}
	for rest := data; len(rest) >= 16; rest = rest[4:] {
		word := func(i int) uint32 { return lib.file.ByteOrder.Uint32(rest[4*i:]) }
		key := methodKey{nameAt(data, word(0)), word(1)}
		for _, code := range []uint32{word(2), word(3)} {
			if s := lib.functionAt(text + uint64(code)); s != nil && strings.HasSuffix(s.name, "."+key.name) {
				keys, methods = append(keys, key), append(methods, s)
			} else if code != dropped && key.signature != dropped {
				inInterface[key] = true
			}
		}
	}
	reflects := lib.named("reflect.Value.Method") != nil || lib.named("reflect.(*rtype).Method") != nil
	for i, method := range methods {
		if reflects || inInterface[keys[i]] {
			reachable = append(reachable, method)
		}
	}
	return reachable, nil
}

// nameAt reads a name as Go's types store it: a byte of flags, the length, and the text.
func nameAt(data []byte, offset uint32) string {
	stored := data[min(int(offset), len(data)):]
	if len(stored) < 2 || len(stored) < 2+int(stored[1]) {
		return ""
	}
	return string(stored[2:][:stored[1]])
}
