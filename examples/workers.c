/*
 * workers FILE
 *
 * Crawlers that share a file of the pages they have seen. Each worker meets 40,000 links, half of
 * which the next worker meets too, and fetches only the pages that are new. A second run fetches
 * none.
 */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <xtc_prob.h>

#define WORKERS 4
#define LINKS 40000
#define PAGES ((WORKERS + 1) * LINKS / 2)

struct link {
	char url[64];
	size_t len;
};

static struct link link_to(int page)
{
	struct link link;
	link.len = snprintf(link.url, sizeof link.url, "https://example.org/page/%d", page);
	return link;
}

/* Whichever process comes first creates the file. They need not be related. */
static xtc_bloom_t *open_filter(const char *path)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = PAGES;
	opts.fp_rate = 1e-6;

	xtc_bloom_t *seen;
	int rc = xtc_bloom_open(path, &opts, &seen);
	if (rc != XTC_OK)
		errx(1, "%s: %s", path, rc == XTC_E_IO ? strerror(errno) : xtc_prob_strerror(rc));
	return seen;
}

static void crawl(int worker, const char *path)
{
	xtc_bloom_t *seen = open_filter(path);
	int fetched = 0;
	for (int i = 0; i < LINKS; i++) {
		struct link link = link_to(worker * LINKS / 2 + i);
		/* Two workers that meet a new page at the same instant may both fetch it. */
		if (!xtc_bloom_test_and_add(seen, link.url, link.len))
			fetched++;
	}
	printf("worker %d fetched %d of %d links\n", worker, fetched, LINKS);
	xtc_bloom_destroy(seen);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(2, "usage: workers FILE");
	for (int worker = 0; worker < WORKERS; worker++) {
		pid_t child = fork();
		if (child < 0)
			err(1, "fork");
		if (child == 0) {
			crawl(worker, argv[1]);
			exit(0);
		}
	}
	for (int status; wait(&status) > 0;)
		if (status != 0)
			errx(1, "a worker failed");

	xtc_bloom_t *seen = open_filter(argv[1]);
	int found = 0;
	for (int page = 0; page < PAGES; page++) {
		struct link link = link_to(page);
		found += xtc_bloom_maybe_contains(seen, link.url, link.len);
	}
	printf("the parent finds %d of %d pages in the filter\n", found, PAGES);

	xtc_bloom_destroy(seen); /* The file stays. */
	return 0;
}
