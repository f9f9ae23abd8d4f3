#include "record.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static void put_name(struct record *record, const char *name)
{
	if (record->json)
		printf("%s\"%s\": ", record->fields > 0 ? ", " : "{", name);
	else
		printf("%s%-12s ", record->fields > 0 ? "\n" : "", name);
	record->fields++;
}

/* A file's name can be any bytes, but JSON must be UTF-8. */
static void print_json_string(const char *text)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	putchar('"');
	for (size_t left = strlen(text), len; left > 0; text += len, left -= len) {
		wchar_t character;

		len = mbrtowc(&character, text, left, &(mbstate_t){0});
		if (len > left || character > 0x10ffff) {
			fputs("\\ufffd", stdout);
			len = 1;
		} else if (character < ' ') {
			printf("\\u%04x", (unsigned)character);
		} else {
			printf("%s%.*s", character == '"' || character == '\\' ? "\\" : "",
			       (int)len, text);
		}
	}
	putchar('"');
}

void put_text(struct record *record, const char *name, const char *text)
{
	put_name(record, name);
	if (record->json)
		print_json_string(text);
	else
		fputs(text, stdout);
}

void put_count(struct record *record, const char *name, uint64_t count)
{
	put_name(record, name);
	printf("%" PRIu64, count);
}

void put_rate(struct record *record, const char *name, double rate)
{
	put_name(record, name);
	printf("%.*g", record->json ? 15 : 6, rate);
}

void put_truth(struct record *record, const char *name, bool truth)
{
	static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};

	put_name(record, name);
	fputs(words[record->json][truth], stdout);
}

void put_unknown(struct record *record, const char *name)
{
	put_name(record, name);
	fputs(record->json ? "null" : "unknown", stdout);
}

void end_record(struct record *record)
{
	puts(record->json ? "}" : "");
	record->fields = 0;
}
