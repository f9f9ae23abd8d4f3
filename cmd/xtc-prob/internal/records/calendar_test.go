package records

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var periods = []Period{"hour", "day", "week", "month"}

// labelsOf has a question mark for each period that is refused.
func labelsOf(text string) string {
	var labels []string
	for _, period := range periods {
		label, err := NewCalendar(period).Of(text)
		if err != nil && strings.Contains(err.Error(), strconv.Quote(text)) {
			label = "?"
		}
		labels = append(labels, label)
	}
	return strings.Join(labels, " ")
}

func wantLabels(t *testing.T, labels string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := labelsOf(text); got != labels {
			t.Errorf("%q: got %q, want %q", text, got, labels)
		}
	}
}

func TestSpellingsOfATime(t *testing.T) {
	wantLabels(t, "2026-12-01T10 2026-12-01 2026-W49 2026-12",
		"2026-12-01T10:00:00Z", "2026-12-01 10:59:59", "2026-12-01T10:30", "2026-12-01T10", " 2026-12-01t10:30:00z ", "20261201T103000Z",
		"2026-12-01T10:59:60.999999999+14:00", "2026-12-01 10:30:00,123", "2026-12-01 10:30:00-11", "2026-12-01T10:30:00-0330",
		"2026-12-01 10:30:00 +0100", "2026-12-01 10:30:00 UTC", "01/Dec/2026:10:30:00 -0800", "[01/Dec/2026:10:30:00", "[01/Dec/2026:10:30:00 +0000]",
		"1796119200", "1796122799.999999999", "1796122799999", "1.7961192e+09")
	wantLabels(t, "? 2026-12-01 2026-W49 2026-12", "2026-12-01", "20261201")
	wantLabels(t, "? ? 2026-W49 ?", "2026-W49")
	wantLabels(t, "? ? ? 2026-12", "2026-12")
	wantLabels(t, "   ", "", " ")
	wantLabels(t, "? ? ? ?", "01/12/2026", "12/01/2026 10:00:00", "1.12.2026", "Dec 1 2026", "2026-02-30", "2026-12-01T24:00:00", "2026-12-01T10:60:00",
		"2026-12-01T10:00:61", "2026-12-01T10:00:00 PM", "2026-12-01T10:00:00.", "10:00:00", "-", "2026", "46357", "202612011000", "20261201100000",
		"1796119200000000", "-1796119200", "1796119200x", "2025-W53", "2026-W00", "2026-13", "NaN")
}

func TestTheWeeksAroundNewYear(t *testing.T) {
	for day, week := range map[string]string{
		"2024-12-29": "2024-W52", "2024-12-30": "2025-W01", "2025-12-29": "2026-W01", "2026-01-04": "2026-W01", "2026-01-05": "2026-W02",
		"2026-12-27": "2026-W52", "2026-12-28": "2026-W53", "2027-01-03": "2026-W53", "2027-01-04": "2027-W01", "2028-01-02": "2027-W52",
	} {
		wantLabels(t, day+"T23 "+day+" "+week+" "+day[:7], day+"T23:59:59-08:00")
	}
}

func TestATimeStaysInItsZone(t *testing.T) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("", 5*3600)
	const text = "2026-10-25T02:30:00+02:00 a\n2026-10-25T02:30:00+01:00 b\n2026-10-25T00:30:00+14:00 c\n1792884600 d\n"
	got := wantKeys(t, Options{Fields: "2,1:day", By: "1:hour"}, text, "a\x002026-10-25", "b\x002026-10-25", "c\x002026-10-25", "d\x002026-10-24")
	if !slices.Equal(got.groups, []string{"2026-10-25T02", "2026-10-25T02", "2026-10-25T00", "2026-10-24T23"}) {
		t.Errorf("got %q", got.groups)
	}
	wantError(t, read(t, Options{By: "1:day"}, text+"01/12/2026 e\n"), `in: line 5: cannot tell the day of "01/12/2026"`)
}

func TestACalendarRemembersNothingWrong(t *testing.T) {
	random, calendar := rand.New(rand.NewPCG(1, 2)), NewCalendar("hour")
	at := time.Date(2026, 12, 30, 0, 0, 0, 0, time.UTC)
	for range 5000 {
		at = at.Add(time.Duration(random.Int64N(4e12) - 2e12))
		text := []string{at.Format(time.RFC3339Nano), at.Format(logLayout), strconv.FormatInt(at.UnixMilli(), 10)}[random.IntN(3)]
		if label, err := calendar.Of(text); label != at.Format(hourLayout) {
			t.Fatalf("%s: got %q, %v", text, label, err)
		}
	}
}
