#!/bin/sh
# The completions offer every command and option that the manual has.
# shellcheck source=tests/cli/common.sh
. "$ROOT/tests/cli/common.sh"

# in_bash WORD...: what bash offers for the last of these words after xtc-prob.
in_bash() {
	bash -c '. "$0"; COMP_WORDS=(xtc-prob "$@") COMP_CWORD=$#
		_xtc_prob xtc-prob "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		printf "%s\n" "${COMPREPLY[@]}"' "$ROOT/packaging/xtc-prob.bash" "$@"
}

# in_zsh WORD...: the same, from what the function hands to zsh's completion system.
in_zsh() {
	zsh -f -c '_describe() { print -l -- ${${(P)2}%%:*} }
		_arguments() { print -l -- ${@%%[[=+]*} }
		file=$1 words=(xtc-prob "${@:2}") CURRENT=$#
		() { . $file }' zsh "$ROOT/packaging/xtc-prob.zsh" "$@"
}

offers_what_the_manual_has() {
	sed -n 's/^\.It Cm \([a-z]*\).*/\1/p' "$ROOT/man/xtc-prob.1" | sort >commands
	grep '^\.It Fl' "$ROOT/man/xtc-prob.1" | grep -o 'Fl -[a-z-]*' | sed 's/Fl /-/' | sort -u >options
	"$1" '' | grep -v '^-' | sort | diff commands -
	while read -r command; do "$1" "$command" --; done <commands | grep '^--' | sort -u | diff options -
	[ "$("$1" uniq -- | grep -e --by -e --state)" = --state ]
	[ "$("$1" check -- | grep -c -x -e --log -e --json -e --header -e --no-header)" = 4 ]
}

test_bash() {
	command -v bash || return 0
	offers_what_the_manual_has in_bash
	[ "$(in_bash count --pr)" = --precision ]
}

test_zsh() {
	command -v zsh || return 0
	offers_what_the_manual_has in_zsh
}

run_tests
