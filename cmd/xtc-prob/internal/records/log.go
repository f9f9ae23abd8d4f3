package records

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// The fields of a log, in the order of logNames.
const (
	logIP = iota
	logUser
	logTime
	logMethod
	logPath
	logQuery
	logStatus
	logBytes
	logReferer
	logAgent
	logFields
)

var logNames = []string{"ip", "user", "time", "method", "path", "query", "status", "bytes", "referer", "agent"}

// logFormat is the common and combined formats of Apache and nginx, until a directive starts a W3C log.
type logFormat struct {
	*picker
	columns []int // for each chosen field, or -1 for one that only a W3C log can have
	values  []string
	w3c     *w3cFormat
}

func newLogFormat(p *picker) *logFormat {
	f := &logFormat{picker: p, values: p.chooseInOrder()}
	for _, field := range p.parser.fields {
		f.columns = append(f.columns, slices.IndexFunc(logNames, hasName(field.Name)))
	}
	return f
}

func (f *logFormat) take(b *Batch, line string) (err error) {
	switch {
	case isBlank(line):
		return nil
	case strings.HasPrefix(line, fieldsDirective):
		f.w3c, err = startW3C(f.picker, b, line)
		return err
	case line[0] == '#':
		return nil
	case f.w3c != nil:
		return f.w3c.take(b, line)
	}
	var entry logEntry
	if !entry.parse(line) {
		return f.misfit(b, line, "a log in the common, combined or W3C format")
	}
	for i, column := range f.columns {
		if column < 0 {
			return fmt.Errorf("no field is named %q: this log has %s", f.parser.fields[i].Name, strings.Join(logNames, ", "))
		} else if entry.missing&(1<<column) != 0 {
			return f.lack(b, line, i)
		}
		f.values[i] = entry.fields[column]
		if entry.hasEscapes {
			f.values[i] = unescapeLog(f.values[i])
		}
	}
	return f.pick(b, line, f.values)
}

// A logEntry is a line such as this, whose last two fields are optional:
//
//	10.0.0.1 - ann [01/Dec/2026:10:00:00 +0000] "GET /a?b HTTP/1.1" 200 512 "referer" "agent"
type logEntry struct {
	fields     [logFields]string
	missing    uint // has a bit for each field
	hasEscapes bool
}

// parse reports whether the line is whole. It ignores any further fields at its end.
func (e *logEntry) parse(line string) bool {
	e.hasEscapes = strings.IndexByte(line, '\\') >= 0
	start := strings.IndexByte(line, '"')
	if start < 2 || line[start-2:start] != "] " { // A user's name may hold quotes.
		start = strings.Index(line, `] "`) + 2
	}
	if start < 2 || !e.parseStart(line[:start-2]) {
		return false
	}
	request, rest, ok := e.cutQuoted(line[start-1:])
	if !ok {
		return false
	}
	e.parseRequest(request)
	e.fields[logStatus], rest = cutNumber(rest)
	e.fields[logBytes], rest = cutNumber(rest)
	if e.fields[logStatus] == "" || e.fields[logBytes] == "" {
		return false
	}
	if !strings.HasPrefix(rest, ` "`) {
		e.missing |= 1<<logReferer | 1<<logAgent
	} else if e.fields[logReferer], rest, ok = e.cutQuoted(rest); ok {
		e.fields[logAgent], rest, ok = e.cutQuoted(rest)
	}
	return ok && (rest == "" || rest[0] == ' ' || rest[0] == '\t')
}

// parseStart takes the text before the bracket that ends the time.
func (e *logEntry) parseStart(text string) bool {
	bracket := len(text) - len("[01/Dec/2026:10:00:00 +0000")
	if bracket < 0 || text[bracket] != '[' {
		bracket = strings.LastIndexByte(text, '[')
	}
	if bracket < 1 || text[bracket-1] != ' ' {
		return false
	}
	e.fields[logTime], text = text[bracket+1:], text[:bracket-1]
	host, rest, _ := cutAt(text, ' ')
	if user, ok := strings.CutPrefix(rest, "- "); ok && strings.IndexByte(host, ',') < 0 {
		e.fields[logIP], e.fields[logUser] = host, user
		return true
	}
	return e.parseHosts(text)
}

// parseHosts takes a virtual host's name, a client and its proxies, an identity and a user.
func (e *logEntry) parseHosts(text string) bool {
	words := strings.Split(text, " ")
	if len(words) < 3 {
		return false
	}
	identity := slices.Index(words[1:len(words)-1], "-") + 1
	if identity == 0 { // It is nearly always a dash. Any other follows the last address.
		identity = 1
		for i, word := range words[:len(words)-2] {
			if isAddress(word) {
				identity = i + 1
			}
		}
	}
	e.fields[logIP], e.fields[logUser] = words[identity-1], strings.Join(words[identity+1:], " ")
	hosts := strings.Split(strings.Join(words[:identity], ","), ",")
	if first := slices.IndexFunc(hosts, isAddress); first >= 0 {
		e.fields[logIP] = hosts[first]
	}
	return true
}

func isAddress(word string) bool {
	_, err := netip.ParseAddr(word)
	return err == nil
}

// parseRequest finds no fields in "-", or in the bytes of another protocol.
func (e *logEntry) parseRequest(request string) {
	method, target, ok := cutAt(request, ' ')
	if !ok || e.hasEscapes && strings.Contains(method, `\`) {
		e.missing |= 1<<logMethod | 1<<logPath | 1<<logQuery
		return
	}
	if end := len(target) - len(" HTTP/1.1"); end >= 0 && target[end:][:6] == " HTTP/" {
		target = target[:end]
	} else if end := strings.LastIndex(target, " HTTP/"); end >= 0 {
		target = target[:end]
	}
	e.fields[logMethod] = method
	e.fields[logPath], e.fields[logQuery], _ = cutAt(target, '?')
}

// cutQuoted takes a space and a field in quotes from the start of the text.
func (e *logEntry) cutQuoted(text string) (field, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, ` "`); !ok {
		return "", "", false
	}
	if !e.hasEscapes {
		return cutAt(text, '"')
	}
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			return text[:i], text[i+1:], true
		} else if text[i] == '\\' {
			i++
		}
	}
	return "", "", false
}

// cutAt is strings.Cut without two calls on the way.
func cutAt(text string, b byte) (before, after string, found bool) {
	if at := strings.IndexByte(text, b); at >= 0 {
		return text[:at], text[at+1:], true
	}
	return text, "", false
}

// cutNumber takes a space, and digits or a dash. The number is empty if they are not there.
func cutNumber(text string) (number, rest string) {
	if len(text) < 2 || text[0] != ' ' {
		return "", text
	} else if text[1] == '-' {
		return "-", text[2:]
	}
	rest = skipDigits(text[1:])
	return text[1 : len(text)-len(rest)], rest
}

// unescapeLog undoes Apache's \" and \n, and the \x22 of both servers. It leaves \x00, since NUL joins fields.
func unescapeLog(text string) string {
	const letters, meanings = `"\bnrtv`, "\"\\\b\n\r\t\v"
	var out []byte
	for {
		plain, escape, found := strings.Cut(text, `\`)
		if out = append(out, plain...); !found {
			return view(out)
		}
		b, size := byte('\\'), 0
		if at := strings.IndexAny(letters, escape[:min(len(escape), 1)]); at >= 0 {
			b, size = meanings[at], 1
		} else if len(escape) >= 3 && escape[0] == 'x' {
			if value, err := strconv.ParseUint(escape[1:3], 16, 8); err == nil && value != 0 {
				b, size = byte(value), 3
			}
		}
		out, text = append(out, b), escape[size:]
	}
}
