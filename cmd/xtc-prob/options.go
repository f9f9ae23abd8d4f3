package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"xtcprob/cmd/xtc-prob/internal/records"
)

// options are a subcommand's arguments. One that was not given is zero, but for the precision.
type options struct {
	flags  *pflag.FlagSet
	saved  string // the file that add changes, or that check reads
	files  []string
	text   records.Options
	parser *records.Parser

	output, state string
	precision     int
	lines, seed   uint64
	rate          float64
	window        time.Duration

	force, pack, blocked, fingerprints, invert, mapped, trusted bool
	stats, json, quiet, help, version                           bool
}

func (o *options) given(name string) bool { return o.flags.Changed(name) }

// allFlags defines the options of every subcommand. A word in back quotes names an option's value.
func (o *options) allFlags() *pflag.FlagSet {
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.StringVarP(&o.output, "output", "o", "", "save the result in the file `OUT`")
	f.BoolVar(&o.force, "force", false, "save even if that spoils the file, or it is write-protected")
	f.FuncP("precision", "p", "use 2^`N` bytes, for N from 4 to 18 (default: 14)", o.setPrecision)
	f.FuncP("lines", "n", "size the filter for `N` distinct lines (default: it grows)", o.setLines)
	f.FuncP("rate", "r", "use a Bloom filter with this false-positive `RATE`", o.setRate)
	f.Func("seed", "seed the hash with the 64-bit number `N`", o.setSeed)
	f.StringVar(&o.state, "state", "", "remember the lines between runs, in this `FILE`, or folder with --window")
	f.Func("window", "forget a line this `TIME` after printing it, such as 90s, 24h or 7d", o.setWindow)
	f.BoolVar(&o.pack, "pack", false, "save a sketch in the packed form, which is smaller")
	f.BoolVar(&o.blocked, "blocked", false, "use the blocked layout, which is faster but larger")
	f.BoolVar(&o.fingerprints, "fingerprints", false, "keep fingerprints, for no false positives and any merge")
	f.BoolVarP(&o.invert, "invert-match", "v", false, "print the lines that the filter does not hold")
	f.BoolVar(&o.mapped, "map", false, "map the filter's file, to share its memory")
	f.BoolVar(&o.trusted, "trusted", false, "map it and skip its checksum, to start at once")
	f.BoolVar(&o.stats, "stats", false, "report the lines read and kept on standard error")
	f.BoolVar(&o.json, "json", false, "read a JSON object on each line, with fields such as a.b")
	f.FuncP("fields", "f", "make the key from these `FIELDS`, such as 2,5 or ip,time:day", extending(&o.text.Fields))
	f.Func("by", "count for each group of these `FIELDS`; -o saves a table", extending(&o.text.By))
	f.StringVarP(&o.text.Separator, "separator", "d", "", "split fields at this `TEXT` (default: as awk does)")
	f.BoolVar(&o.text.CSV, "csv", false, "read CSV with a header row, whose names -f may use")
	f.BoolVar(&o.text.Header, "header", false, "the first row names the fields, also without --csv")
	f.BoolVar(&o.text.NoHeader, "no-header", false, "the first row of the CSV is data")
	f.BoolVar(&o.text.Log, "log", false, "read a web log, with fields such as ip, time, path and agent")
	f.BoolVarP(&o.text.ZeroTerminated, "zero-terminated", "z", false, "records end in NUL, not in a newline")
	f.BoolVarP(&o.text.AllowNUL, "text", "a", false, "take NUL bytes in lines as data")
	f.BoolVarP(&o.quiet, "quiet", "q", false, "show no progress on the terminal")
	f.BoolVarP(&o.help, "help", "h", false, "print this help")
	f.BoolVar(&o.version, "version", false, "print the version")
	return f
}

func parseOptions(c *subcommand, arguments []string) (*options, error) {
	o := &options{flags: pflag.NewFlagSet(c.name, pflag.ContinueOnError), precision: 14}
	o.flags.SortFlags = false
	o.flags.SetOutput(io.Discard)
	all := o.allFlags()
	if !strings.Contains(c.options, readsText) {
		all.Lookup("json").Usage = "print one JSON object per file, each on one line"
	}
	for _, name := range strings.Fields(c.options + " help version") {
		o.flags.AddFlag(all.Lookup(name))
	}
	if err := o.flags.Parse(arguments); err != nil || o.help || o.version {
		return o, err
	}
	o.files, o.text.JSON = o.flags.Args(), o.json
	if err := cmp.Or(o.fitFor(c), o.refuseLostEqualsSign(arguments)); err != nil {
		return nil, err
	}
	var err error
	o.parser, err = records.NewParser(o.text)
	return o, err
}

// rivals are the pairs of options that cannot be given together.
var rivals = [][2]string{{"fingerprints", "rate"}, {"fingerprints", "blocked"}}

func (o *options) fitFor(c *subcommand) error {
	for _, pair := range rivals {
		if o.given(pair[0]) && o.given(pair[1]) {
			return fmt.Errorf("give --%s or --%s, not both", pair[0], pair[1])
		}
	}
	switch {
	case o.given("output") && o.output == "":
		return errors.New("the name after -o is empty")
	case o.given("separator") && o.text.Separator == "":
		return errors.New("the separator after -d is empty")
	case o.given("state") && (o.state == "" || o.state == "-"):
		return errors.New("--state needs the name of a file")
	case c.needsOutput && o.output == "":
		return errors.New("there is no file to write: name it with -o")
	case o.pack && o.output == "":
		return errors.New("--pack needs a file to write: name it with -o")
	case len(o.files) < c.fewestFiles:
		return errors.New("too few files are named")
	case c.mostFiles > 0 && len(o.files) > c.mostFiles:
		return errors.New("too many files are named")
	}
	return nil
}

// refuseLostEqualsSign catches -d'=>', which pflag takes for -d '>' and getopt for -d '=>'.
func (o *options) refuseLostEqualsSign(arguments []string) error {
	separator := o.text.Separator
	if separator != "" && slices.ContainsFunc(arguments, func(argument string) bool {
		letters, value, _ := strings.Cut(argument, "=")
		return value == separator && endsInD.MatchString(letters)
	}) {
		return fmt.Errorf("-d=%s is ambiguous: write -d '=%[1]s' or -d '%[1]s'", separator)
	}
	return nil
}

var endsInD = regexp.MustCompile(`^-[a-z]*d$`)

func (o *options) descriptions() (text string) {
	o.flags.VisitAll(func(flag *pflag.Flag) {
		letter := ""
		if flag.Shorthand != "" {
			letter = "-" + flag.Shorthand + ","
		}
		value, usage := pflag.UnquoteUsage(flag)
		text += fmt.Sprintf("  %3s %-18s %s\n", letter, "--"+flag.Name+" "+value, usage)
	})
	return text
}

// extending makes -f 1 -f 2 mean -f 1,2.
func extending(list *string) func(string) error {
	return func(fields string) error {
		if fields == "" {
			return errors.New("the list of fields is empty")
		} else if *list != "" {
			*list += ","
		}
		*list += fields
		return nil
	}
}

// numberIn returns NaN, which is in no range, for anything but a number.
func numberIn(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func isWholeBetween(value, low, high float64) bool {
	return value >= low && value <= high && value == math.Floor(value)
}

func (o *options) setPrecision(text string) error {
	value := numberIn(text)
	if !isWholeBetween(value, 4, 18) {
		return errors.New("the precision must be a whole number from 4 to 18")
	}
	o.precision = int(value)
	return nil
}

func (o *options) setLines(text string) error {
	value := numberIn(text)
	if !isWholeBetween(value, 1, math.MaxInt64) {
		return errors.New("the number of lines must be a count such as 5000 or 2e6")
	}
	o.lines = uint64(value)
	return nil
}

func (o *options) setRate(text string) error {
	if o.rate = numberIn(text); !(o.rate > 0 && o.rate < 1) {
		return errors.New("the rate must lie between 0 and 1, such as 0.01 or 1e-6")
	}
	return nil
}

func (o *options) setSeed(text string) (err error) {
	base := 10
	digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x")
	if isHex {
		base = 16
	}
	if o.seed, err = strconv.ParseUint(digits, base, 64); err != nil {
		return errors.New("the seed must be a 64-bit number, in decimal or after 0x")
	}
	return nil
}

func (o *options) setWindow(text string) (err error) {
	if days, ok := strings.CutSuffix(text, "d"); ok { // Go's own units end at hours.
		text = fmt.Sprintf("%fh", 24*numberIn(days))
	}
	if o.window, err = time.ParseDuration(text); err != nil || o.window < time.Millisecond {
		return errors.New("the window must be a time of 1ms or more, such as 90s, 1h30m or 7d")
	}
	return nil
}
