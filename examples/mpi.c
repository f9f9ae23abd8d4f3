/*
 * mpiexec -n RANKS mpi TEXT DISTINCT_LINES --sketch OUT --filter OUT
 *
 * Each rank reads its own part of the text into a sketch and a filter. Two reductions merge them,
 * and rank 0 saves the files that a single process would have made.
 */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <mpi.h>
#include <xtc_prob.h>

#define PRECISION 14

/* A reduction needs elements of one size, and this holds any export at that precision. */
struct stored_sketch {
	size_t len;
	char bytes[(1 << PRECISION) + 72];
};

/* MPI forbids communication inside a merge function, so its error waits here. */
static int merge_error = XTC_OK;

/*
 * The ranks meet here before each reduction and at the end, and a rank that fails comes early.
 * After MPI_Abort, the launcher could end the run before it had shown the message.
 */
static void stop_if_any_rank_failed(int failed)
{
	MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
	if (failed) {
		MPI_Finalize();
		exit(1);
	}
}

static _Noreturn void fail(const char *what, const char *why)
{
	fprintf(stderr, "mpi: %s: %s\n", what, why);
	stop_if_any_rank_failed(true);
	exit(1); /* not reached */
}

static void check(int rc, const char *what)
{
	if (rc != XTC_OK)
		fail(what, rc == XTC_E_IO ? strerror(errno) : xtc_prob_strerror(rc));
}

/* A line belongs to the rank in whose share of the bytes it starts. */
static void read_part(const char *path, int rank, int ranks, xtc_hll_t *sketch, xtc_bloom_t *filter)
{
	struct stat file;
	FILE *text = fopen(path, "r");
	if (!text || fstat(fileno(text), &file) != 0)
		fail(path, strerror(errno));
	if (!S_ISREG(file.st_mode))
		fail(path, "the ranks need a regular file");

	off_t at = file.st_size * rank / ranks, end = file.st_size * (rank + 1) / ranks;
	char *line = NULL;
	size_t room = 0;
	/* The rest of the line that holds the byte before our share is another rank's. */
	bool is_ours = at == 0;
	if (!is_ours && fseeko(text, --at, SEEK_SET) != 0)
		fail(path, strerror(errno));
	for (ssize_t len; at < end; at += len, is_ours = true) {
		if ((len = getline(&line, &room, text)) < 0)
			fail(path, feof(text) ? "the file has shrunk" : strerror(errno));
		size_t key = len - (line[len - 1] == '\n');
		key -= key > 0 && line[key - 1] == '\r';
		if (is_ours) {
			xtc_hll_add(sketch, line, key);
			xtc_bloom_add(filter, line, key);
		}
	}
	free(line);
	fclose(text);
}

static void merge_sketches(void *in, void *inout, int *n, MPI_Datatype *type)
{
	struct stored_sketch *from = in, *to = inout;
	(void)type;
	for (int i = 0; i < *n; i++, from++, to++) {
		xtc_hll_t *both = NULL;
		int rc;
		if ((rc = xtc_hll_import(to->bytes, to->len, &both)) != XTC_OK ||
		    (rc = xtc_hll_merge_bytes(both, from->bytes, from->len)) != XTC_OK ||
		    (rc = xtc_hll_export(both, to->bytes, sizeof to->bytes, &to->len)) != XTC_OK)
			merge_error = rc;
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
		xtc_bloom_t *both = NULL;
		int rc;
		if ((rc = xtc_bloom_view(from, size, 0, &storage, &other)) != XTC_OK ||
		    (rc = xtc_bloom_import(to, size, &both)) != XTC_OK ||
		    (rc = xtc_bloom_merge(both, other)) != XTC_OK ||
		    (rc = xtc_bloom_export(both, to, size, &(size_t){0})) != XTC_OK)
			merge_error = rc;
		xtc_bloom_destroy(both);
	}
}

/* Leaves the union in rank 0's buffer. The buffer is one element, so that MPI never splits it. */
static void reduce(void *buffer, int size, MPI_User_function *merge, int rank)
{
	stop_if_any_rank_failed(false);
	MPI_Datatype type;
	MPI_Op op;
	MPI_Type_contiguous(size, MPI_BYTE, &type);
	MPI_Type_commit(&type);
	MPI_Op_create(merge, 1, &op); /* 1: the order of merges does not matter */
	MPI_Reduce(rank == 0 ? MPI_IN_PLACE : buffer, rank == 0 ? buffer : NULL, 1, type, op, 0,
	           MPI_COMM_WORLD);
	MPI_Op_free(&op);
	MPI_Type_free(&type);
	check(merge_error, "merge");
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
		fail("the filter", "too large to send");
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
		fail("usage", "mpi TEXT DISTINCT_LINES --sketch OUT --filter OUT");

	/* Every rank sizes its filter for the whole text, since only equal filters merge. */
	xtc_bloom_t *filter;
	check(xtc_bloom_create(capacity, 0.01, &filter), "the filter");
	xtc_hll_opts_t opts = XTC_HLL_OPTS_INIT;
	opts.precision = PRECISION;
	opts.flags = XTC_HLL_SPARSE; /* exact for longer, and small while the keys are few */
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
	stop_if_any_rank_failed(false);
	xtc_hll_destroy(sketch);
	xtc_bloom_destroy(filter);
	return MPI_Finalize();
}
