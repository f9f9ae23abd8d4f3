#!/bin/sh
# A Go program outside the checkout, which gets package prob from a clone as the documentation says.
# shellcheck source=tests/harness.sh
. "$ROOT/tests/harness.sh"

test_readme_go_program_runs_against_a_clone() {
	git clone --quiet "$ROOT" xtc_prob
	mkdir program
	cd program
	# shellcheck disable=SC2016 # The backquotes are Markdown's.
	sed -n '/^```go$/,/^```$/{/^```/!p;}' ../xtc_prob/README.md >main.go
	sed -n 's|.*Println(.*) // ||p' main.go >expected
	[ -s expected ]
	"$GO" mod init example.com/program
	sed -n "s,^//\tgo mod ,$GO mod ,p" ../xtc_prob/prob/doc.go | sh -e
	export CGO_ENABLED=0
	"$GO" run -trimpath . | diff expected -

	# Vendoring copies only the folders of imported packages, and the assembly needs its headers.
	"$GO" mod vendor
	rm -rf ../xtc_prob
	"$GO" run -trimpath . | diff expected -
	CGO_ENABLED=1 "$GO" list -deps -f '{{if .CgoFiles}}{{.ImportPath}}{{end}}' | diff /dev/null -
}

run_tests
