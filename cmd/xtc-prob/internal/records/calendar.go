package records

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Period is "hour", "day", "week" or "month". It is empty for a field that is taken as it is.
type Period string

const (
	hourLayout  = "2006-01-02T15"
	monthLayout = "2006-01"
	logLayout   = "02/Jan/2006:15:04:05"
	// mostLabels is the hours of several years.
	mostLabels = 1 << 16
)

// timeLayouts are those with an hour. The library also takes a fraction after the seconds.
var timeLayouts = func() (layouts []string) {
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", logLayout, "2006-01-02T15:04", "2006-01-02 15:04",
		hourLayout, "20060102T150405"} {
		for _, zone := range []string{"", "Z07:00", " Z0700", "Z0700", "Z07", " Z07:00", " UTC"} {
			layouts = append(layouts, clock+zone)
		}
	}
	return layouts
}()

// A Calendar turns times into the names of their periods. It serves one goroutine.
type Calendar struct {
	period Period
	// Parsing costs more than the rest of a record, so it is done once for each hour.
	labels     map[string]string
	last, hour []byte
	lastLabel  string
	layout     string // the last that fitted
}

// NewCalendar needs a period that is not empty.
func NewCalendar(period Period) *Calendar {
	return &Calendar{period: period, labels: map[string]string{}, layout: timeLayouts[0]}
}

// Of names the period of a time, or of a period that lies within one. An empty field stays empty.
func (c *Calendar) Of(text string) (_ string, err error) {
	if text == view(c.last) {
		return c.lastLabel, nil
	}
	c.hour = appendHour(c.hour[:0], strings.TrimSpace(text))
	label, isKnown := c.labels[string(c.hour)]
	if !isKnown && len(c.hour) > 0 {
		if label = c.label(string(c.hour)); label == "" {
			return "", fmt.Errorf("cannot tell the %s of %.60q: a time must be written like 2026-12-01T10:00:00+01:00, "+
				"like 01/Dec/2026:10:00:00 +0100, or in Unix seconds or milliseconds from 1980 on", c.period, text)
		}
		if len(c.labels) == mostLabels {
			clear(c.labels)
		}
		c.labels[string(c.hour)] = label
	}
	c.last, c.lastLabel = append(c.last[:0], text...), label
	return label, nil
}

// appendHour writes a time as the start of its hour, where that is easy. Other text stays as it is.
func appendHour(out []byte, text string) []byte {
	if seconds, ok := unixSeconds(text); ok {
		return strconv.AppendInt(out, max(seconds-seconds%3600, fewestSeconds), 10)
	}
	for _, at := range [...]int{len(hourLayout), len("02/Jan/2006:15"), len("[02/Jan/2006:15")} {
		rest := text[min(at, len(text)):]
		if len(rest) < len(":04:05") || !isMinutes(rest) || !isMinutes(rest[3:]) && !strings.HasPrefix(rest[3:], ":60") {
			continue
		}
		rest = rest[len(":04:05"):]
		if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
			rest = skipDigits(rest[1:])
		}
		return append(append(append(out, text[:at]...), ":00:00"...), rest...)
	}
	return append(out, text...)
}

func isMinutes(text string) bool {
	return text[0] == ':' && isDigit(text[1]) && text[1] < '6' && isDigit(text[2])
}
func isDigit(b byte) bool { return b-'0' <= 9 }

func skipDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}

// Smaller numbers may be years, or dates such as 20261201. The milliseconds start above 202612011000.
const fewestSeconds, mostSeconds, fewestMilliseconds = 1e8, 1e10, 3e11

func unixSeconds(text string) (int64, bool) {
	rest := skipDigits(text)
	if rest != "" && rest[0] != '.' {
		return 0, false
	}
	if rest != "" && skipDigits(rest[1:]) == "" { // A float would round it up, perhaps into the next year.
		text = text[:len(text)-len(rest)]
	}
	value, _ := strconv.ParseFloat(text, 64)
	if value >= fewestMilliseconds {
		value /= 1000
	}
	return int64(value), value >= fewestSeconds && value < mostSeconds
}

// label is empty for a text that does not lie within one period.
func (c *Calendar) label(text string) string {
	t, ok := c.parse(text)
	switch {
	case !ok && c.period == "week" && isWeek(text), !ok && c.period == "month" && isMonth(text):
		return text
	case !ok:
		return ""
	case c.period == "hour":
		return t.Format(hourLayout)
	case c.period == "day":
		return t.Format(time.DateOnly)
	case c.period == "week":
		return weekOf(t)
	}
	return t.Format(monthLayout)
}

func weekOf(t time.Time) string {
	year, week := t.ISOWeek()
	return fmt.Sprintf("%04d-W%02d", year, week)
}

func isWeek(text string) bool {
	var year, week int
	fmt.Sscanf(text, "%4d-W%2d", &year, &week)
	return weekOf(time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC)) == text // January 4 is always in week 1.
}

func isMonth(text string) bool {
	_, err := time.Parse(monthLayout, text)
	return err == nil
}

// parse leaves a time in the zone that it is written in.
func (c *Calendar) parse(text string) (time.Time, bool) {
	if seconds, ok := unixSeconds(text); ok {
		return time.Unix(seconds, 0).UTC(), true
	}
	text = strings.ToUpper(strings.Trim(text, "[]"))
	layouts := slices.Concat([]string{c.layout}, timeLayouts)
	if c.period != "hour" {
		layouts = append(layouts, time.DateOnly, "20060102")
	}
	for _, layout := range layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			c.layout = layout
			return t, true
		}
	}
	return time.Time{}, false
}
