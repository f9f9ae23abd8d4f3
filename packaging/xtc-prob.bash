# shellcheck shell=bash
# Completion of xtc-prob for bash. The commands and options come from its own --help.

_xtc_prob() {
	local program=${1/#\~\//$HOME/} word=$2 previous=$3 line words=()
	local command_line='^  ([a-z]+) ' option_line='^ +((-[a-z]), )?(--[a-z-]+)( ([A-Z]+) )?'

	if ((COMP_CWORD == 1)); then
		words=(--help --version)
		while IFS= read -r line; do
			[[ $line =~ $command_line ]] && words+=("${BASH_REMATCH[1]}")
		done < <("$program" --help 2>/dev/null)
	else
		[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
		while IFS= read -r line; do
			[[ $line =~ $option_line ]] || continue
			[[ $word == -* ]] && words+=("${BASH_REMATCH[3]}")
			if [[ $previous == "${BASH_REMATCH[2]}" || $previous == "${BASH_REMATCH[3]}" ]]; then
				case ${BASH_REMATCH[5]} in
				'' | FILE | OUT) ;;
				*) compopt +o default 2>/dev/null ;; # The value is no file's name.
				esac
			fi
		done < <("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
	fi
	mapfile -t COMPREPLY < <(compgen -W "${words[*]}" -- "$word")
}

complete -o default -F _xtc_prob xtc-prob
