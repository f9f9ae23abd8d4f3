#include "lines.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool next_line(struct line *line)
{
	ssize_t len = getline(&line->buffer, &line->capacity, stdin);
	if (len < 0) {
		if (!feof(stdin))
			err(1, "cannot read the input");
		free(line->buffer);
		return false;
	}

	const char *start = line->buffer, *end = start + len;
	if (++line->number == 1) {
		if (starts_with(start, "\xff\xfe") || starts_with(start, "\xfe\xff"))
			errx(1, "the input is UTF-16: convert it with iconv -f UTF-16 -t UTF-8");
		if (starts_with(start, "\xef\xbb\xbf"))
			start += 3;
		if (end[-1] != '\n' && memchr(line->buffer, '\r', len - 1))
			errx(1, "the lines end in CR alone: convert them with tr '\\r' '\\n'");
	}
	if (memchr(start, '\0', end - start))
		errx(1, "line %zu has a NUL byte: the input is UTF-16 or not text", line->number);
	if (end > start && end[-1] == '\n')
		end--;
	if (end > start && end[-1] == '\r')
		end--;
	line->text = start;
	line->len = end - start;
	return true;
}
