#compdef xtc-prob
# Completion of xtc-prob for zsh. The commands and options come from its own --help.

local program=${~words[1]} line summary value MATCH MBEGIN MEND
local -a choices match mbegin mend

if ((CURRENT == 2)); then
	for line in ${(f)"$($program --help 2>/dev/null)"}; do
		[[ $line =~ '^  ([a-z]+) [^a-z]*(-[-a-z]+[^a-z]+)* ([A-Z][a-z].*)' ]] && choices+="$match[1]:$match[3]"
	done
	_describe command choices
	return
fi

for line in ${(f)"$($program $words[2] --help 2>/dev/null)"}; do
	[[ $line =~ '^ +((-[a-z]), )?(--[a-z-]+)( ([A-Z]+))? +(.*)' ]] || continue
	summary="[${match[6]//\]/\\]}]"
	case $match[5] in
	'') value= ;;
	FILE | OUT) value=":$match[5]:_files" ;;
	*) value=":$match[5]: " ;;
	esac
	choices+="$match[3]${value:+=}$summary$value"
	[[ -n $match[2] ]] && choices+="$match[2]${value:++}$summary$value"
done
shift words
((CURRENT--))
_arguments -s -S $choices '*:file:_files'
