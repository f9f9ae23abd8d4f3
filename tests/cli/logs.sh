#!/bin/sh
# Logs, JSON and times.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# The same visits around New Year, from a server that changes its zone.
write_visits() {
	cat >visits.log <<-'END'
		10.0.0.1 - - [27/Dec/2026:23:59:59 -0800] "GET /a?x=1 HTTP/1.1" 200 5 "-" "Fox (X; Y)"
		2001:db8::1 - Ann Lee [28/Dec/2026:00:00:00 +0100] "GET /a HTTP/2.0" 200 - "-" "A \"B\", C"
		example.com:443 10.0.0.1, 10.9.9.9 - - [03/Jan/2027:23:00:00 +0200] "GET /a HTTP/1.1" 304 0 "-" "caf\xC3\xA9"
		10.0.0.1 - - [04/Jan/2027:00:30:00 +0200] "GET /b HTTP/1.1" 200 5 "-" "Fox (X; Y)"
	END
	cat >visits.w3c <<-'END'
		#Version: 1.0
		#Fields: date time c-ip cs-uri-stem cs-uri-query cs(User-Agent)
		2026-12-27 23:59:59 10.0.0.1 /a x=1 Fox+(X;+Y)
		2026-12-28 00:00:00 2001:db8::1 /a - A+"B",+C
		#Fields: c-ip cs(User-Agent) cs-uri-stem date time
		10.0.0.1	caf%C3%A9	/a	2027-01-03	23:00:00
		10.0.0.1	Fox%20(X;%20Y)	/b	2027-01-04	00:30:00
	END
	cat >visits.csv <<-'END'
		time,path,ip,agent
		2026-12-27 23:59:59-08,/a,10.0.0.1,Fox (X; Y)
		2026-12-28 00:00:00+01,/a,2001:db8::1,"A ""B"", C"
		2027-01-03 23:00:00+02,/a,10.0.0.1,café
		2027-01-04 00:30:00+02,/b,10.0.0.1,Fox (X; Y)
	END
	cat >visits.json <<-'END'
		{"ip":"10.0.0.1","time":"2026-12-27T23:59:59.999-08:00","path":"\/a","agent":"Fox (X; Y)"}
		{"ip":"2001:db8::1","time":1798416000,"path":"/a","agent":"A \"B\", C"}
		{"agent":"caf\u00e9","ip":"10.0.0.1","time":1799017200000,"path":"/a"}
		{"ip":"10.0.0.1","time":"2027-01-04T00:30:00+02:00","path":"/b","agent":"Fox (X; Y)"}
	END
}

each_format='--log:visits.log --log:visits.w3c --csv:visits.csv --json:visits.json'

test_one_set_of_visits_gives_one_table() {
	write_visits
	for period in hour day week month; do
		xtc-prob count --log -f ip,agent --by time:$period,path -o - visits.log >table
		for input in $each_format; do
			TZ=EST5 exits 0 xtc-prob count "${input%:*}" -f ip,agent --by time:$period,path -o - "${input#*:}"
			cmp out table
		done
	done
	prints '2\t2026-W53\n1\t2026-W52\n1\t2027-W01\n' count --log -f ip,agent --by time:week visits.log visits.w3c
}

test_every_subcommand_reads_every_format() {
	write_visits
	xtc-prob build --csv -f ip,agent,time:day --fingerprints -o filter visits.csv
	for input in $each_format; do
		set -- "${input%:*}" -f ip,agent,time:day
		grep -v '^#Version' "${input#*:}" >records
		xtc-prob check "$@" filter "${input#*:}" | cmp - records
		exits 1 xtc-prob check -v "$@" filter "${input#*:}"
		xtc-prob uniq "$@" "${input#*:}" | cmp - records
		xtc-prob count -o sketch
		xtc-prob add "$@" sketch "${input#*:}"
		[ "$(field count sketch)" = 4 ]
	done
}

test_a_line_that_does_not_fit_is_shown_and_kept() {
	write_visits
	{
		head -n 1 visits.log
		echo '10.0.0.2 - - [27/Dec/2026:23:59:59 -0800] "-" 408 0 "-" "-"'
		head -n 1 visits.log | cut -c 1-80
	} >odd.log
	exits 0 xtc-prob count --log -f ip odd.log
	grep -x 2 out
	grep 'key: 1; odd.log: line 3 does not fit a log .*"Fox ($' err
	exits 0 xtc-prob uniq --log -f path odd.log odd.log
	{ cat odd.log && tail -n 2 odd.log; } | cmp - out
}

test_another_format_is_an_error() {
	write_visits
	refuses 'visits.csv: no line fits a log .*line 1 is time,path' count --log -f ip -o saved visits.csv
	refuses 'visits.log: no line fits JSON' build --json -f ip -o saved visits.log
	printf 'day,id\n2026-12-01,a\n01/12/2026,b\n' >days.csv
	refuses 'days.csv: line 3: cannot tell the week of "01/12/2026"' count --csv --by day:week -o saved days.csv
	[ ! -e saved ]
}

test_endless_and_deep_json_is_refused_in_little_memory() {
	# shellcheck disable=SC3045 # every Linux shell has it
	ulimit -d 150000
	{ printf '{"a":"' && tr '\0' x </dev/zero; } | refuses 'line 1: .* limit of 16 MiB' count --json -f a
	tr '\0' '[' </dev/zero | refuses 'line 1: .* limit of 16 MiB' count --json -f a
	{ printf '{}\n{"a":' && head -c 16000000 /dev/zero | tr '\0' '['; } | refuses 'line 2: .* limit of 1000' count --json -f a
}

run_tests
