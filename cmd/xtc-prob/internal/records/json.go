package records

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
)

// These bound the stack and the heap.
const deepestNesting, mostGaps = 1000, 1000

// jsonFormat is an object on each line. The library validates a line and finds its fields in one pass.
type jsonFormat struct {
	*picker
	names, values []string // each name once
	routes        []string // the keys that led to each value's object, each with a NUL after it
	decoder       jx.Decoder

	// Most lines have the keys of the line before, so that only their values need parsing.
	model    []byte
	gaps     []gap
	canModel bool
}

// A gap is a value in the model that has no chosen field inside it.
type gap struct {
	start, end int
	name       int // among the names, or -1
}

func newJSONFormat(p *picker) *jsonFormat {
	f := &jsonFormat{picker: p}
	var indexes []int
	for _, field := range p.parser.fields {
		name := cmp.Or(field.Name, field.number)
		if !slices.Contains(f.names, name) {
			f.names, f.values, f.routes = append(f.names, name), append(f.values, ""), append(f.routes, "")
		}
		indexes = append(indexes, slices.Index(f.names, name))
	}
	p.choose(indexes)
	return f
}

func (f *jsonFormat) take(b *Batch, line string) error {
	if isBlank(line) {
		return nil
	} else if isTooDeep(line) {
		return fmt.Errorf("the JSON is nested deeper than the limit of %d", deepestNesting)
	} else if !f.findAsInModel(line) && !f.find(line) {
		return f.misfit(b, line, "JSON with one object on each line")
	}
	for i, value := range f.values {
		switch {
		case value == "" || value == "null":
			return f.lack(b, line, f.names[i])
		case value[0] != '"':
		case strings.IndexByte(value, '\\') < 0:
			f.values[i] = value[1 : len(value)-1]
		default:
			f.values[i], _ = f.decode(value).Str() // It has been validated.
			if strings.Contains(f.values[i], "\x00") && slices.ContainsFunc(f.by, func(c column) bool { return c.index == i }) {
				return f.misfit(b, line, "--by, since a group cannot hold a NUL")
			}
		}
	}
	return f.pick(b, line, f.values)
}

func (f *jsonFormat) decode(text string) *jx.Decoder {
	f.decoder.ResetBytes(unsafe.Slice(unsafe.StringData(text), len(text)))
	return &f.decoder
}

// findAsInModel is find for a line that differs from the model only in its gaps.
func (f *jsonFormat) findAsInModel(line string) bool {
	clear(f.values)
	model, at := view(f.model), 0
	for _, g := range f.gaps {
		rest, ok := strings.CutPrefix(line, model[at:g.start])
		if !ok || rest == "" || rest[0] <= ' ' {
			return false
		}
		size := sizeOfPlainString(rest)
		if size == 0 {
			value, err := f.decode(rest).Raw()
			if err != nil {
				return false
			}
			size = len(value)
		}
		if g.name >= 0 {
			f.values[g.name] = rest[:size]
		}
		line, at = rest[size:], g.end
	}
	return line == model[at:]
}

// sizeOfPlainString is 0 unless the rest of a record starts with a string that has no escape or
// control character. It takes eight bytes at a time, where the library takes one.
func sizeOfPlainString(text string) int {
	const ones = 0x0101010101010101
	padded := unsafe.Slice(unsafe.StringData(text), len(text)+8)
	for at := 1; at < len(text) && text[0] == '"'; at += 8 {
		word := binary.LittleEndian.Uint64(padded[at:])
		if stops := (((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones) | (word - ' '*ones)) &^ word & (0x80 * ones); stops != 0 {
			if end := at + bits.TrailingZeros64(stops)/8; end < len(text) && text[end] == '"' {
				return end + 1
			}
			break
		}
	}
	return 0
}

// find notes the text of each chosen value, and reports whether the line is an object.
func (f *jsonFormat) find(line string) bool {
	clear(f.values)
	f.model, f.gaps, f.canModel = append(f.model[:0], line...), f.gaps[:0], true
	d := f.decode(line)
	isObject := f.findInObject(d, "", "") == nil && d.Skip() == io.EOF
	if !isObject || !f.canModel {
		f.model, f.gaps = f.model[:0], f.gaps[:0]
	}
	return isObject
}

// findInObject takes the object's own name and a dot as the prefix. The route tells which of its
// dots lie between keys.
func (f *jsonFormat) findInObject(d *jx.Decoder, prefix, route string) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error { return f.findInValue(d, prefix, route, view(key)) })
}

// findInValue takes a key that may hold dots too. Of two values with one name, the last counts.
func (f *jsonFormat) findInValue(d *jx.Decoder, prefix, route, key string) error {
	chosen, inner, end := -1, "", len(prefix)+len(key)
	for i, name := range f.names {
		switch {
		case len(name) < end || len(name) > end && name[end] != '.' || name[len(prefix):end] != key || name[:len(prefix)] != prefix:
		case len(name) > end:
			inner = name[:end+1]
		default:
			chosen = i
		}
	}
	if inner != "" && chosen < 0 {
		return f.findInside(d, inner, route+key+"\x00")
	}
	value, err := d.Raw()
	if chosen >= 0 {
		f.values[chosen], f.routes[chosen] = view(value), route
	}
	if inner != "" && err == nil {
		f.canModel = false
		return f.findInside(jx.DecodeBytes(value), inner, route+key+"\x00")
	}
	f.canModel = f.canModel && len(f.gaps) < mostGaps
	if f.canModel {
		start := len(f.model) - cap(value) // The value is a slice of the line.
		f.gaps = append(f.gaps, gap{start, start + len(value), chosen})
	}
	return err
}

// findInside names the elements of an array by their index, from 0.
func (f *jsonFormat) findInside(d *jx.Decoder, prefix, route string) error {
	for i, value := range f.values {
		if value != "" && strings.HasPrefix(f.routes[i], route) { // The key has come before.
			f.values[i], f.canModel = "", false
		}
	}
	switch d.Next() {
	case jx.Object:
		return f.findInObject(d, prefix, route)
	case jx.Array:
		index := -1
		return d.Arr(func(d *jx.Decoder) error {
			index++
			d.Next() // skips spaces
			return f.findInValue(d, prefix, route, strconv.Itoa(index))
		})
	}
	return d.Skip()
}

func isTooDeep(text string) bool {
	if len(text) <= deepestNesting || strings.Count(text, "[")+strings.Count(text, "{") <= deepestNesting {
		return false
	}
	depth, inString := 0, false
	for i := 0; i < len(text) && depth <= deepestNesting; i++ {
		switch b := text[i]; {
		case b == '"':
			inString = !inString
		case inString && b == '\\':
			i++
		case !inString && (b == '[' || b == '{'):
			depth++
		case !inString && (b == ']' || b == '}'):
			depth--
		}
	}
	return depth > deepestNesting
}
