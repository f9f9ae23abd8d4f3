package records

import (
	"cmp"
	"fmt"
	"math/bits"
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
	quotes  []uint32
	w3c     *w3cFormat
}

func newLogFormat(p *picker) *logFormat {
	f := &logFormat{picker: p, values: make([]string, len(p.parser.fields))}
	indexes := make([]int, len(f.values))
	for i, field := range p.parser.fields {
		indexes[i], f.columns = i, append(f.columns, slices.IndexFunc(logNames, hasName(field.Name)))
	}
	p.choose(indexes)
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
	f.quotes = appendOffsets(f.quotes[:0], line, '"')
	if !entry.parse(line, f.quotes) {
		return f.misfit(b, line, "a log in the common, combined or W3C format")
	}
	for i, column := range f.columns {
		if column < 0 {
			return fmt.Errorf("no field is named %q: this log has %s", f.parser.fields[i].Name, strings.Join(logNames, ", "))
		} else if entry.missing&(1<<column) != 0 {
			return f.lack(b, line, logNames[column])
		}
		f.values[i] = entry.fields[column]
		if entry.hasEscapes {
			f.values[i] = unescapeLog(f.values[i])
		}
	}
	return f.pick(b, line, f.values)
}

// startsWithLogEntry takes text that need not have padding after it.
func startsWithLogEntry(text []byte) bool {
	line := new(Batch).keep(view(text[:max(firstEnding(text), 0)]))
	return new(logEntry).parse(line, appendOffsets(nil, line, '"'))
}

// A logEntry is a line such as this, whose last two fields are optional:
//
//	10.0.0.1 - ann [01/Dec/2026:10:00:00 +0000] "GET /a?b HTTP/1.1" 200 512 "referer" "agent"
type logEntry struct {
	fields     [logFields]string
	missing    uint // has a bit for each field
	hasEscapes bool
}

// parse takes the offsets of the line's quotes, and reports whether it is whole. It ignores any
// further fields at its end.
func (e *logEntry) parse(line string, quotes []uint32) bool {
	e.hasEscapes = strings.IndexByte(line, '\\') >= 0
	if e.hasEscapes {
		quotes = slices.DeleteFunc(quotes, func(at uint32) bool { return (int(at)-len(strings.TrimRight(line[:at], `\`)))%2 == 1 })
	}
	for len(quotes) > 0 && !strings.HasSuffix(line[:quotes[0]], "] ") { // Apache writes an empty user as "".
		quotes = quotes[1:]
	}
	if len(quotes) < 2 || !e.parseStart(line[:quotes[0]-2]) {
		return false
	}
	e.parseRequest(line[quotes[0]+1 : quotes[1]])
	rest := line[quotes[1]+1:]
	e.fields[logStatus], rest = cutNumber(rest)
	e.fields[logBytes], rest = cutNumber(rest)
	switch {
	case e.fields[logStatus] == "" || e.fields[logBytes] == "":
		return false
	case !strings.HasPrefix(rest, ` "`):
		e.missing |= 1<<logReferer | 1<<logAgent
	case len(quotes) < 6 || line[quotes[3]:quotes[4]] != `" `:
		return false
	default:
		e.fields[logReferer], e.fields[logAgent], rest = line[quotes[2]+1:quotes[3]], line[quotes[4]+1:quotes[5]], line[quotes[5]+1:]
	}
	return rest == "" || rest[0] == ' ' || rest[0] == '\t'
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
	end := bits.TrailingZeros64(blanksOf(text))
	if user, ok := strings.CutPrefix(text[end:], " - "); ok && !strings.Contains(user, " ") && strings.IndexByte(text[:end], ',') < 0 {
		e.fields[logIP], e.fields[logUser] = text[:end], user
		if strings.IndexByte(text[:end], ':') >= 0 {
			e.fields[logIP] = cmp.Or(addressIn(text[:end]), text[:end])
		}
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
	client := max(0, slices.IndexFunc(words[:len(words)-2], isAddress)) // A dash before it is an empty list of proxies.
	identity := client + 1 + slices.Index(words[client+1:len(words)-1], "-")
	if identity == client { // It is nearly always a dash. Any other follows the last address.
		identity = 1
		for i, word := range words[:len(words)-1] {
			if addressIn(word) != "" {
				identity = i + 1
			}
		}
	}
	e.fields[logIP], e.fields[logUser] = words[identity-1], strings.Join(words[min(identity+1, len(words)-1):], " ")
	hosts := strings.FieldsFunc(strings.Join(words[:identity], ","), func(r rune) bool { return r == ',' || r == '"' })
	if identity > 1 && !strings.HasSuffix(words[0], addressIn(words[0])) { // With a port and no comma, it is a virtual host.
		hosts = hosts[1:]
	}
	for _, host := range hosts {
		if address := addressIn(host); address != "" {
			e.fields[logIP] = address
			break
		}
	}
	return true
}

// addressIn drops a port, and the file's name that grep puts before a colon. It is empty if no address is left.
func addressIn(word string) string {
	const longest = 4096 // as a path may be. Each colon costs a pass over the word.
	for more := len(word) <= longest; more; _, word, more = strings.Cut(word, ":") {
		if isAddress(word) {
			return word
		} else if _, err := netip.ParseAddrPort(word); err == nil {
			return strings.Trim(word[:strings.LastIndexByte(word, ':')], "[]")
		}
	}
	return ""
}

func isAddress(word string) bool {
	_, err := netip.ParseAddr(word)
	return err == nil
}

// parseRequest finds no fields in "-", or in the bytes of another protocol.
func (e *logEntry) parseRequest(request string) {
	space := 0
	for space < len(request) && request[space] != ' ' && request[space] != '\\' {
		space++
	}
	target, ok := strings.CutPrefix(request[space:], " ")
	if !ok {
		e.missing |= 1<<logMethod | 1<<logPath | 1<<logQuery
		return
	}
	if end := len(target) - len(" HTTP/1.1"); end >= 0 && target[end:][:6] == " HTTP/" {
		target = target[:end]
	} else if end := strings.LastIndex(target, " HTTP/"); end >= 0 {
		target = target[:end]
	}
	e.fields[logMethod], e.fields[logPath] = request[:space], target
	if at := strings.IndexByte(target, '?'); at >= 0 {
		e.fields[logPath], e.fields[logQuery] = target[:at], target[at+1:]
	}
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
