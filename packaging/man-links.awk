# Prints "NAME.3 PAGE" for each name in the NAME section of each page, other than the page's own.
FNR == 1 {
	page = FILENAME
	sub(/.*\//, "", page)
}
/^\.S[Hh] / {
	in_names = $2 ~ /^"?NAME"?$/
	next
}
in_names {
	# The description follows the names, in either macro package.
	if (sub(/\\-.*|^\.Nd .*/, ""))
		in_names = 0
	count = split($0, words, /[^a-z0-9_]+/)
	for (i = 1; i <= count; i++)
		if (words[i] ~ /^xtc_/ && words[i] ".3" != page)
			print words[i] ".3", page
}
