/*
 * mpiexec -n RANKS mpi TEXT DISTINCT_LINES --sketch OUT --filter OUT
 *
 * Each rank reads its own part of the text into a sketch and a filter. Two reductions merge them,
 * and rank 0 saves the files that a single process would have made.
 */
#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <mpi.h>
#include <xtc_prob.h>

#include "lines.h"

#define PRECISION 14

/* A reduction needs elements of one size, and this holds any export at that precision. */
struct stored_sketch {
	size_t len;
	char bytes[(1 << PRECISION) + 72];
};

static void check(int rc, const char *what)
{
	if (rc == XTC_E_IO)
		err(1, "%s", what);
	if (rc != XTC_OK)
		errx(1, "%s: %s", what, xtc_strerror(rc));
}

/* A line belongs to the rank in whose share of the bytes it starts. */
static void read_part(const char *path, int rank, int ranks, xtc_hll_t *sketch, xtc_bloom_t *filter)
{
	struct stat file;
	if (!freopen(path, "r", stdin) || fstat(fileno(stdin), &file) != 0)
		err(1, "%s", path);
	if (!S_ISREG(file.st_mode))
		errx(1, "%s: the ranks need a regular file", path);

	off_t start = file.st_size * rank / ranks, end = file.st_size * (rank + 1) / ranks;
	struct line line = {0};
	if (start > 0)
		seek_line(&line, start);
	while (line.next_offset < end && next_line(&line)) {
		xtc_hll_add(sketch, line.text, line.len);
		xtc_bloom_add(filter, line.text, line.len);
	}
	free(line.buffer);
}

static void merge_sketches(void *in, void *inout, int *n, MPI_Datatype *type)
{
	struct stored_sketch *from = in, *to = inout;
	(void)type;
	for (int i = 0; i < *n; i++, from++, to++) {
		xtc_hll_t *both;
		check(xtc_hll_import(to->bytes, to->len, &both), "import");
		check(xtc_hll_merge_bytes(both, from->bytes, from->len), "merge");
		check(xtc_hll_export(both, to->bytes, sizeof to->bytes, &to->len), "export");
		xtc_hll_destroy(both);
	}
}

static void merge_filters(void *in, void *inout, int *n, MPI_Datatype *type)
{
	int size;
	MPI_Type_size(*type, &size);
	char *from = in, *to = inout;
	for (int i = 0; i < *n; i++, from += size, to += size) {
		xtc_bloom_view_t storage;
		const xtc_bloom_t *other;
		xtc_bloom_t *both;
		check(xtc_bloom_view(from, size, 0, &storage, &other), "view");
		check(xtc_bloom_import(to, size, &both), "import");
		check(xtc_bloom_merge(both, other), "merge");
		check(xtc_bloom_export(both, to, size, &(size_t){0}), "export");
		xtc_bloom_destroy(both);
	}
}

/* Leaves the union in rank 0's buffer. The buffer is one element, so that MPI never splits it. */
static void reduce(void *buffer, int size, MPI_User_function *merge, int rank)
{
	MPI_Datatype type;
	MPI_Op op;
	MPI_Type_contiguous(size, MPI_BYTE, &type);
	MPI_Type_commit(&type);
	MPI_Op_create(merge, 1, &op); /* 1: the order of merges does not matter */
	MPI_Reduce(rank == 0 ? MPI_IN_PLACE : buffer, rank == 0 ? buffer : NULL, 1, type, op, 0,
	           MPI_COMM_WORLD);
	MPI_Op_free(&op);
	MPI_Type_free(&type);
}

static void reduce_sketch(xtc_hll_t **sketch, int rank)
{
	static struct stored_sketch stored;
	check(xtc_hll_export(*sketch, stored.bytes, sizeof stored.bytes, &stored.len), "export");
	xtc_hll_destroy(*sketch);
	reduce(&stored, sizeof stored, merge_sketches, rank);
	check(xtc_hll_import(stored.bytes, stored.len, sketch), "import");
}

static void reduce_filter(xtc_bloom_t **filter, int rank)
{
	size_t size = xtc_bloom_export_size(*filter);
	char *stored = size <= INT_MAX ? malloc(size) : NULL;
	if (!stored)
		errx(1, "a filter of %zu bytes is too large to send", size);
	check(xtc_bloom_export(*filter, stored, size, &size), "export");
	xtc_bloom_destroy(*filter);
	reduce(stored, size, merge_filters, rank);
	check(xtc_bloom_import(stored, size, filter), "import");
	free(stored);
}

int main(int argc, char **argv)
{
	int rank, ranks;
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	char *rest = "";
	long long capacity = argc == 7 ? strtoll(argv[2], &rest, 10) : 0;
	if (capacity < 1 || *rest || strcmp(argv[3], "--sketch") || strcmp(argv[5], "--filter"))
		errx(2, "usage: mpi TEXT DISTINCT_LINES --sketch OUT --filter OUT");

	/* Every rank sizes its filter for the whole text, since only equal filters merge. */
	xtc_bloom_t *filter;
	check(xtc_bloom_create(capacity, 0.01, &filter), "the filter");
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	opts.precision = PRECISION;
	opts.flags = XTC_HLL_SPARSE; /* as in xtc-prob count */
	xtc_hll_t *sketch;
	check(xtc_hll_create_ex(&opts, &sketch), "the sketch");

	read_part(argv[1], rank, ranks, sketch, filter);
	reduce_sketch(&sketch, rank);
	reduce_filter(&filter, rank);
	if (rank == 0) {
		check(xtc_hll_save(sketch, argv[4]), argv[4]);
		check(xtc_bloom_save(filter, argv[6]), argv[6]);
		printf("%" PRIu64 " distinct lines, from %d ranks\n", xtc_hll_count(sketch), ranks);
	}
	xtc_hll_destroy(sketch);
	xtc_bloom_destroy(filter);
	return MPI_Finalize();
}
