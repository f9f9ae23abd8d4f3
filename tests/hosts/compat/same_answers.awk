# Usage: awk -f same_answers.awk EXPECTED ANSWERS
# The lines of files.c must be equal, except that an inexact count or estimate may move by a
# hundredth of its standard error, and by its rounding.

function close_enough(old, new,    olds, news, n, i, precision, allowed) {
	if (split(old, olds, / exact 0, count /) != 2 || split(new, news, / exact 0, count /) != 2)
		return 0
	if (olds[1] != news[1] || !match(old, /precision [0-9]+/))
		return 0
	precision = substr(old, RSTART + length("precision ")) + 0
	old = olds[2]
	new = news[2]
	n = split(old, olds, ", ")
	if (split(new, news, ", ") != n)
		return 0
	for (i = 1; i <= n; i++) {
		allowed = 0.01 * 0.76 / sqrt(2 ^ precision) * olds[i] + (i == 1)
		if ((news[i] - olds[i]) ^ 2 > allowed ^ 2)
			return 0
	}
	return 1
}

NR == FNR {
	expected[++lines] = $0
	next
}

$0 != expected[FNR] && !close_enough(expected[FNR], $0) {
	print "expected: " expected[FNR] "\nanswered: " $0
	failed = 1
}

END { exit failed || NR != 2 * lines }
