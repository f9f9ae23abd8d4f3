#include "lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input.h"
#include "messages.h"
#include "scan.h"

#define LONGEST_LINE ((size_t)1 << 30)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_SIZE (sizeof BYTE_ORDER_MARK - 1)

struct reader {
	const struct text *text;
	off_t done; /* bytes read */
	bool in_first_line;
	char *buffer;
	size_t capacity;
	size_t unfinished; /* the bytes at the start of the buffer, of a line that has not ended */
	uint32_t ends[READ_SIZE + SCAN_SLACK];
	xtc_prob_key_t keys[READ_SIZE];
};

static void refuse_utf16(const struct reader *r, size_t len)
{
	if (len >= 2 && (!memcmp(r->buffer, "\xff\xfe", 2) || !memcmp(r->buffer, "\xfe\xff", 2)))
		fail("%s: the text is UTF-16: convert it with iconv -f UTF-16 -t UTF-8",
		     r->text->name);
}

/* Text can start as a packed sketch does, so a NUL byte or the checksum must confirm it. */
static void refuse_saved_file(const struct reader *r, size_t len)
{
	xtc_bloom_opts_t filter = XTC_BLOOM_OPTS_INIT;
	xtc_hll_opts_t sketch = XTC_HLL_OPTS_INIT;
	bool has_header = xtc_bloom_peek(r->buffer, len, &filter) == XTC_OK ||
	                  xtc_hll_peek(r->buffer, len, &sketch) == XTC_OK;

	if (has_header && (memchr(r->buffer, '\0', len) || !xtc_prob_explain(r->buffer, len)))
		fail("%s: this is a saved filter or sketch, not text: see xtc-prob info",
		     r->text->name);
}

/* Looks at the first line as it arrives, since in binary data it may never end. */
static void check_first_line(const struct reader *r, size_t added)
{
	refuse_utf16(r, r->unfinished + added);
	if (memchr(r->buffer + r->unfinished, '\0', added))
		fail("%s: the first line has a NUL byte: use -z for records that end in NUL, "
		     "convert UTF-16 with iconv, or decompress the file",
		     r->text->name);
}

/* For a text in which no LF has come. */
static void refuse_cr_endings(const struct reader *r)
{
	if (r->in_first_line && r->unfinished > 0 && memchr(r->buffer, '\r', r->unfinished - 1))
		fail("%s: the lines end in CR alone: convert them with tr '\\r' '\\n'",
		     r->text->name);
}

static void refuse_long_line(const struct reader *r, size_t len)
{
	if (len > LONGEST_LINE) {
		refuse_cr_endings(r);
		fail("%s: a line is longer than the limit of 1 GiB", r->text->name);
	}
}

static void make_room(struct reader *r)
{
	size_t needed = r->unfinished + READ_SIZE + KEY_PADDING;

	if (needed > r->capacity) {
		r->capacity = needed + needed / 2;
		r->buffer = realloc(r->buffer, r->capacity);
		if (!r->buffer)
			fail("%s: out of memory after %zu bytes of a line", r->text->name,
			     r->unfinished);
	}
}

/* Returns the number of new bytes. It never waits for more than the first of them. */
static size_t fill(struct reader *r)
{
	const struct text *text = r->text;
	size_t wanted = READ_SIZE;
	ssize_t got;

	make_room(r);
	if (text->length != TO_THE_END && text->length - r->done < READ_SIZE)
		wanted = text->length - r->done;
	if (text->length == TO_THE_END)
		got = read(text->fd, r->buffer + r->unfinished, wanted);
	else
		got = pread(text->fd, r->buffer + r->unfinished, wanted, text->start + r->done);
	if (got < 0)
		fail("%s: %s", text->name, strerror(errno));
	r->done += got;
	return got;
}

/* Joined files can have a mark before any line. The byte at `end` must be readable. */
static inline const char *skip_marks(const char *start, const char *end)
{
	while (*start == BYTE_ORDER_MARK[0] && (size_t)(end - start) >= MARK_SIZE &&
	       memcmp(start, BYTE_ORDER_MARK, MARK_SIZE) == 0)
		start += MARK_SIZE;
	return start;
}

/* The byte at `end` is the line's LF. */
static inline xtc_prob_key_t key_of_line(const char *start, const char *end)
{
	start = skip_marks(start, end);
	/* An empty line tests its LF instead, which saves a branch that is hard to predict. */
	const char *last = end - (end > start);

	return (xtc_prob_key_t){start, end - start - (*last == '\r')};
}

/* Makes keys of the n lines that end in the fresh bytes, and returns where the next one starts. */
static const char *make_keys(struct reader *r, size_t n)
{
	const char *start = r->buffer, *fresh = r->buffer + r->unfinished;
	bool is_text = r->text->ending == '\n';

	for (size_t i = 0; i < n; i++) {
		const char *end = fresh + r->ends[i];

		r->keys[i] =
		    is_text ? key_of_line(start, end) : (xtc_prob_key_t){start, end - start};
		start = end + 1;
	}
	return start;
}

static void take_bytes(struct reader *r, size_t fresh, batch_handler *handle, void *context)
{
	size_t n = find_all(r->buffer + r->unfinished, fresh, r->text->ending, r->ends);
	size_t of_first_line = n > 0 ? r->ends[0] : fresh;

	if (r->in_first_line && r->unfinished == 0)
		refuse_saved_file(r, fresh);
	if (r->in_first_line)
		check_first_line(r, of_first_line);
	refuse_long_line(r, r->unfinished + of_first_line);
	note_progress(fresh, n);
	if (n == 0) {
		r->unfinished += fresh;
		return;
	}
	const char *rest = make_keys(r, n);

	r->in_first_line = false;
	handle(context, r->keys, n);
	r->unfinished = r->buffer + r->unfinished + fresh - rest;
	memmove(r->buffer, rest, r->unfinished);
}

/* Supplies the ending that the last line lacks. Marks alone are an empty file, not a line. */
static void end_last_line(struct reader *r, batch_handler *handle, void *context)
{
	char *end = r->buffer + r->unfinished;

	refuse_cr_endings(r);
	*end = r->text->ending;
	if ((*end == '\n' ? skip_marks(r->buffer, end) : r->buffer) < end)
		take_bytes(r, 1, handle, context);
}

void read_text(const struct text *text, batch_handler *handle, void *context)
{
	struct reader *r = reallocate(NULL, sizeof *r);

	/* One field at a time, so that the pages of the arrays are touched only when needed. */
	r->text = text;
	r->in_first_line = text->ending == '\n' && !text->is_continuation;
	r->buffer = NULL;
	r->done = r->capacity = r->unfinished = 0;
	for (size_t fresh; (fresh = fill(r)) > 0;)
		take_bytes(r, fresh, handle, context);
	end_last_line(r, handle, context);
	free(r->buffer);
	free(r);
}

struct text open_text(const char *path, char ending)
{
	struct text text = {input_name(path), open_input(path), ending, .length = TO_THE_END};

	if (text.fd < 0)
		fail("%s: %s", text.name, strerror(errno));
	return text;
}

void read_files(struct files files, char ending, batch_handler *handle, void *context)
{
	for (int i = 0; i < files.n; i++) {
		struct text text = open_text(files.paths[i], ending);

		read_text(&text, handle, context);
		close(text.fd);
	}
	erase_progress();
}

xtc_prob_column_t column_of(const xtc_prob_key_t *keys, size_t n)
{
	xtc_prob_column_t column = XTC_PROB_COLUMN_INIT;

	column.shape = XTC_PROB_SPANS;
	column.data = keys;
	column.n = n;
	return column;
}
