package records

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"
)

// deepestNesting bounds the stack.
const deepestNesting = 1000

// jsonFormat is an object on each line. The library validates a line and finds its fields in one pass.
type jsonFormat struct {
	*picker
	names, values []string
	decoder       jx.Decoder
}

func newJSONFormat(p *picker) *jsonFormat {
	f := &jsonFormat{picker: p, values: p.chooseInOrder()}
	for _, field := range p.parser.fields {
		f.names = append(f.names, cmp.Or(field.Name, field.number))
	}
	return f
}

func (f *jsonFormat) take(b *Batch, line string) error {
	if isBlank(line) {
		return nil
	} else if isTooDeep(line) {
		return fmt.Errorf("the JSON is nested deeper than the limit of %d", deepestNesting)
	}
	clear(f.values)
	d := f.decode(line)
	if f.findInObject(d, "") != nil || d.Skip() != io.EOF {
		return f.misfit(b, line, "JSON with one object on each line")
	}
	for i, value := range f.values {
		switch {
		case value == "" || value == "null":
			return f.lack(b, line, i)
		case value[0] != '"':
		case strings.IndexByte(value, '\\') < 0:
			f.values[i] = value[1 : len(value)-1]
		default:
			f.values[i], _ = f.decode(value).Str() // It has been validated.
			if i >= len(f.key) && strings.Contains(f.values[i], "\x00") {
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

// findInObject notes the text of each chosen value. The prefix is the object's own name and a dot.
func (f *jsonFormat) findInObject(d *jx.Decoder, prefix string) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error { return f.findInValue(d, prefix, view(key)) })
}

// findInValue takes a key that may hold dots too. Of two values with one name, the last counts.
func (f *jsonFormat) findInValue(d *jx.Decoder, prefix, key string) (err error) {
	var text jx.Raw
	inner, end := "", len(prefix)+len(key)
	for i, name := range f.names {
		switch {
		case len(name) < end || len(name) > end && name[end] != '.' || name[len(prefix):end] != key || name[:len(prefix)] != prefix:
		case len(name) > end:
			inner = name[:end+1]
		case text == nil:
			if text, err = d.Raw(); err != nil {
				return err
			}
			fallthrough
		default:
			f.values[i] = view(text)
		}
	}
	switch {
	case inner != "" && text != nil:
		return f.findInside(jx.DecodeBytes(text), inner)
	case inner != "":
		return f.findInside(d, inner)
	case text == nil:
		return d.Skip()
	}
	return nil
}

// findInside names the elements of an array by their index, from 0.
func (f *jsonFormat) findInside(d *jx.Decoder, prefix string) error {
	switch d.Next() {
	case jx.Object:
		return f.findInObject(d, prefix)
	case jx.Array:
		index := -1
		return d.Arr(func(d *jx.Decoder) error {
			index++
			return f.findInValue(d, prefix, strconv.Itoa(index))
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
