/* Prints named fields, as a table for people or as a JSON object on one line. */
#ifndef RECORD_H
#define RECORD_H

#include <stdbool.h>
#include <stdint.h>

struct record {
	bool json;
	int fields; /* printed so far */
};

void put_text(struct record *record, const char *name, const char *text);
void put_count(struct record *record, const char *name, uint64_t count);
void put_rate(struct record *record, const char *name, double rate);
void put_truth(struct record *record, const char *name, bool truth);
void put_unknown(struct record *record, const char *name);
void end_record(struct record *record);

#endif
