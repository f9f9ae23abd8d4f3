package records

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

const (
	logTimeText = "01/Dec/2026:10:00:00 +0100"
	logLine     = `10.0.0.1 - ann [` + logTimeText + `] "GET /a?b=c?d HTTP/1.1" 200 512 "http://e/" "Fox (X; Y)"`
)

func wantFields(t *testing.T, o Options, text string, values ...string) {
	t.Helper()
	wantKeys(t, o, text, strings.Join(values, "\x00"))
}

func TestTheFieldsOfALog(t *testing.T) {
	o := Options{Log: true, Fields: strings.Join(logNames, ",")}
	for _, text := range []string{logLine, logLine + ` "10.0.0.9" 0.003`, "# rotated\n\n" + logLine + " \r\n"} {
		wantFields(t, o, text, "10.0.0.1", "ann", logTimeText, "GET", "/a", "b=c?d", "200", "512", "http://e/", "Fox (X; Y)")
	}
	wantKeys(t, Options{Log: true}, logLine, logLine)
	wantError(t, read(t, Options{Log: true, Fields: "url"}, logLine), `line 1: no field is named "url": this log has ip, user,`)
}

func TestTheClientAndTheUser(t *testing.T) {
	for start, want := range map[string][]string{
		"2001:db8::1 - -":                        {"2001:db8::1", "-"},
		"::ffff:10.0.0.1 - Ann Lee":              {"::ffff:10.0.0.1", "Ann Lee"},
		"client.example - 10.0.0.2":              {"client.example", "10.0.0.2"},
		`10.0.0.1 - ""`:                          {"10.0.0.1", `""`},
		`10.0.0.1 - a \"b\" [c] - d`:             {"10.0.0.1", `a "b" [c] - d`},
		"10.0.0.1 identity Ann Lee":              {"10.0.0.1", "Ann Lee"},
		"10.0.0.1 identity -":                    {"10.0.0.1", "-"},
		"example.com:443 10.0.0.1 - Ann Lee":     {"10.0.0.1", "Ann Lee"},
		"example.com:443 10.0.0.1 identity ann":  {"10.0.0.1", "ann"},
		"10.9.9.9:80 2001:db8::1 - -":            {"2001:db8::1", "-"},
		"example.com client.example - ann":       {"client.example", "ann"},
		"10.0.0.1, 10.0.0.2, 10.0.0.3 - ann":     {"10.0.0.1", "ann"},
		"10.0.0.1,10.0.0.2 - ann":                {"10.0.0.1", "ann"},
		"example.com unknown, ::1, 10.0.0.2 - -": {"::1", "-"},
		"example.com 10.0.0.1 ann":               {"10.0.0.1", "ann"},
		`"10.0.0.1, 10.0.0.2" - -`:               {"10.0.0.1", "-"},
		"example.com - 10.0.0.1 - ann":           {"10.0.0.1", "ann"},
		"- 10.0.0.1 - -":                         {"10.0.0.1", "-"},
	} {
		wantFields(t, Options{Log: true, Fields: "ip,user"}, start+logLine[len("10.0.0.1 - ann"):], want...)
	}
}

func TestTheClientHasNoPortOrFileName(t *testing.T) {
	for client, starts := range map[string][]string{
		"10.0.0.1": {"10.0.0.1:5555 -", "10.0.0.1:5555 identity", "10.0.0.1:5555, 10.0.0.2 -", "10.0.0.1:5555,10.0.0.2:6 -",
			"10.9.9.9:80 10.0.0.1:5555 -", "10.9.9.9:80 - 10.0.0.1 -", "example.com 10.0.0.1:5555 identity",
			"a.log:10.0.0.1 -", "a.log:12:10.0.0.1:5555 -", "old logs/a:10.0.0.1 -", "a.log:10.0.0.1, 10.0.0.2 -",
			"a.log:10.9.9.9:80 10.0.0.1 -", strings.Repeat("logs/", 30) + "a:10.0.0.1 -"},
		"2001:db8::1":    {"[2001:db8::1]:5555 -", "a.log:2001:db8::1 -", "[::1]:80 2001:db8::1 -"},
		"::1":            {"a.log:::1 -"},
		"::1:5555":       {"::1:5555 -"},
		"client.example": {"10.9.9.9:80 client.example -"},
	} {
		for _, start := range starts {
			wantFields(t, Options{Log: true, Fields: "ip,user"}, start+logLine[len("10.0.0.1 -"):], client, "ann")
		}
	}
}

func withRequest(request string) string {
	return strings.Replace(logLine, "GET /a?b=c?d HTTP/1.1", request, 1) + "\n"
}

func TestRequests(t *testing.T) {
	o := Options{Log: true, Fields: "method,path,query,status"}
	for request, want := range map[string]string{
		"GET /":                             "GET|/|",
		"GET /a b?c d HTTP/2":               "GET|/a b|c d",
		"OPTIONS * HTTP/1.0":                "OPTIONS|*|",
		`GET /\"a\\\"%20?\\ HTTP/1.1`:       `GET|/"a\"%20|\`,
		`GET /\x22\xC3\xa9\t\x00\q\x HTTP/`: "GET|/\"é\t\\x00\\q\\x|",
	} {
		wantFields(t, o, withRequest(request), strings.Split(want+"|200", "|")...)
	}
	for _, request := range []string{"-", "", `\x16\x03 \x01`} {
		wantKeys(t, Options{Log: true, Fields: "ip"}, withRequest(request), "10.0.0.1")
		got := wantKeys(t, Options{Log: true, Fields: "ip", By: "path"}, withRequest(request)+logLine, "10.0.0.1")
		if !strings.Contains(got.warning, `in: line 1 lacks field "path"`) {
			t.Errorf("%q: got %#v", request, got)
		}
	}
}

func TestALongEntry(t *testing.T) {
	path := "/" + strings.Repeat("x", scanSize)
	wantFields(t, Options{Log: true, Fields: "path,referer"}, withRequest("GET "+path), path, "http://e/")
}

func TestTheCommonFormatHasNoAgent(t *testing.T) {
	common := logLine[:strings.Index(logLine, " 512")] + " -"
	wantKeys(t, Options{Log: true, Fields: "bytes"}, common+"\n"+common+" 1234\n", "-", "-")
	wantError(t, read(t, Options{Log: true, Fields: "ip,agent"}, common), `in: no record has field "agent"`)
}

func TestALineThatIsCutShortHasNoKey(t *testing.T) {
	o := Options{Log: true, Fields: "ip"}
	bytes := strings.Index(logLine, "512")
	for size := 1; size < len(logLine); size++ {
		if size > bytes && size <= bytes+len("512 ") {
			continue // This is a whole line of the common format.
		}
		cut := logLine[:size]
		got := wantKeys(t, o, logLine+"\n"+cut+"\nother\n", "10.0.0.1")
		if want := "key: 2; in: line 2 does not fit a log in the common, combined or W3C format: " + cut; !strings.HasSuffix(got.warning, want) {
			t.Errorf("got the warning %q, want %q", got.warning, want)
		}
		if size > strings.Index(logLine, "GET") && size < bytes-len(`" 200 `) { // The next line is written straight after it.
			wantError(t, read(t, o, cut+logLine), "in: no line fits a log")
		}
	}
}

func TestAW3CLog(t *testing.T) {
	const iis = "#Software: IIS\n#Fields: date time cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) time-taken\n" +
		"2026-12-01 10:00:00 GET /a - ::1 Fox+(X;+Y) 15\n2026-12-01 10:00:01 GET /cut\n"
	const cloudFront = "#Fields: c-ip date time cs(User-Agent) cs-uri-stem cs-uri-query\n10.0.0.2\t2026-12-02\t11:00:00\tA+B%20C\t/b\tq\n"
	const quoted = "#Fields: c-ip cs(User-Agent) cs-uri date time\n10.0.0.3 \"A+ \"\"B\"\"\" /c?r 2026-12-03 12:00:00\n" +
		"10.0.0.4 \"D /d 2026-12-04 13:00:00\n"
	got := wantKeys(t, Options{Log: true, Fields: "ip,Agent", By: "time:hour,path,query"}, iis+cloudFront+quoted,
		"::1\x00Fox (X; Y)", "10.0.0.2\x00A+B C", "10.0.0.3\x00A+ \"B\"", "10.0.0.4\x00\"D")
	groups := []string{"2026-12-01T10\x00/a\x00", "2026-12-02T11\x00/b\x00q", "2026-12-03T12\x00/c\x00r", "2026-12-04T13\x00/d\x00"}
	if !slices.Equal(got.groups, groups) || !strings.Contains(got.warning, "key: 1; in: line 4 does not fit the log's #Fields") {
		t.Errorf("got %#v", got)
	}
	got = wantKeys(t, Options{Log: true, Fields: "time-taken,cs(user-agent)"}, iis+cloudFront, "15\x00Fox+(X;+Y)")
	if len(got.keyless) != 4 || !strings.HasPrefix(got.keyless[2], "1:#Fields: c-ip") {
		t.Errorf("got %#v", got)
	}
}

func TestAW3CLogIsNotSplit(t *testing.T) {
	w3c := "#Fields: c-ip x\n" + strings.Repeat("::1 "+strings.Repeat("x", 4000)+"\n", 1100)
	for start, message := range map[string]string{"": "", "::2 x\n": "", logLine + "\n": "line 2: the log changes to the W3C format"} {
		in, _ := openFile(t, []byte(start+w3c))
		p := parserOf(t, Options{Log: true, Fields: "ip"})
		if got := drain(p, p.Split(in, 2)...); message != "" {
			wantError(t, got, message)
		} else if len(got.keys) != 1100 || got.err != "" {
			t.Errorf("%q: got %d keys %s", start, len(got.keys), got.err)
		}
	}
}

func TestAnEndlessEntryReachesTheLimit(t *testing.T) {
	for _, o := range []Options{{Log: true}, {JSON: true}} {
		text := io.MultiReader(strings.NewReader("\n{\"a\":\""), endless(strings.Repeat("x", 1024)))
		wantError(t, readStream(t, o, text), "in: line 2: the line is longer than the limit of 16 MiB")
	}
}

// escapedAs writes a field as Apache does, or as nginx does.
func escapedAs(isApache bool, field string) (out string) {
	for _, b := range []byte(field) {
		switch {
		case isApache && (b == '"' || b == '\\'):
			out += `\` + string(b)
		case b < ' ' || b > '~' || b == '"' || b == '\\':
			out += fmt.Sprintf(`\x%02X`, b)
		default:
			out += string(b)
		}
	}
	return out
}

// FuzzLog reads any text, and must get back the fields of a line that a server could have written.
func FuzzLog(f *testing.F) {
	f.Add(logLine, "Ann Lee", "/a b", `"Fox" \`, true)
	f.Add("#Fields: date time c-ip cs-uri cs(User-Agent)\n2026-12-01 10:00:00 ::1 /?a \"b c\"\n", `] "`, "é HTTP/1.1", "\n", false)
	f.Add("a, ::1 b c [] \"\" - -", "[", "", "", false)
	f.Fuzz(checkLog)
}

func checkLog(t *testing.T, text, user, path, agent string, isApache bool) {
	got := read(t, Options{Log: true, Fields: "ip,user,agent", By: "time:day,method,path,query"}, text)
	for _, group := range got.groups {
		if strings.Count(group, "\x00") != 3 {
			t.Errorf("%q: the group %q holds a NUL", text, group)
		}
	}
	if strings.Contains(user+path+agent, "\x00") || strings.Contains(path, "?") {
		return
	}
	for _, hosts := range []string{"::1", "example.com:80 ::1, 10.0.0.1"} {
		line := fmt.Sprintf(`%s - %s [%s] "GET %s HTTP/1.1" 200 - "-" "%s"`,
			hosts, escapedAs(isApache, user), logTimeText, escapedAs(isApache, path), escapedAs(isApache, agent))
		wantFields(t, Options{Log: true, Fields: "ip,user,time,path,agent"}, line, "::1", user, logTimeText, path, agent)
	}
}
