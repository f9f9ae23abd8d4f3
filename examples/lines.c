#include "lines.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void check_first_line(const char *text, size_t len)
{
	if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
		errx(1, "the input is UTF-16: convert it with iconv -f UTF-16 -t UTF-8");
	if (memchr(text, '\0', len))
		errx(1, "the first line has a NUL byte: the input is UTF-16 or not text");
	if (text[len - 1] != '\n' && memchr(text, '\r', len - 1))
		errx(1, "the lines end in CR alone: convert them with tr '\\r' '\\n'");
}

/* Reads through the next LF, and returns the number of bytes: 0 at the end of the input. */
static size_t read_line(struct line *line)
{
	ssize_t len = getline(&line->buffer, &line->capacity, stdin);
	if (len < 0 && !feof(stdin))
		err(1, "cannot read the input");
	if (len < 0)
		return 0;
	line->next_offset += len;
	return len;
}

bool next_line(struct line *line)
{
	bool is_first = line->next_offset == 0;
	size_t len = read_line(line);
	if (len == 0)
		return false;
	if (is_first)
		check_first_line(line->buffer, len);

	/* Joined files can have a byte-order mark before any line. Marks alone are no line. */
	const char *start = line->buffer, *end = start + len;
	while (starts_with(start, "\xef\xbb\xbf"))
		start += 3;
	if (start == end)
		return false;
	if (end[-1] == '\n')
		end--;
	if (end > start && end[-1] == '\r')
		end--;
	line->text = start;
	line->len = end - start;
	line->number++;
	return true;
}

void seek_line(struct line *line, off_t offset)
{
	line->next_offset = offset - 1;
	if (fseeko(stdin, line->next_offset, SEEK_SET) != 0)
		err(1, "cannot seek in the input");
	read_line(line);
}
