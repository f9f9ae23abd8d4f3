/*
 * Pre-forked crawlers that share one filter of the pages they have seen. Each worker meets 40,000
 * links, half of which the next worker meets too, and fetches only the pages that are new.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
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

/* A process that is no child of ours could map the same memory, and call xtc_bloom_attach. */
static void crawl(int worker, xtc_bloom_t *seen)
{
	int fetched = 0;
	for (int i = 0; i < LINKS; i++) {
		struct link link = link_to(worker * LINKS / 2 + i);
		/* Two workers that meet a new page at the same instant may both fetch it. */
		if (!xtc_bloom_test_and_add(seen, link.url, link.len))
			fetched++;
	}
	printf("worker %d fetched %d of %d links\n", worker, fetched, LINKS);
}

int main(void)
{
	xtc_bloom_opts_t opts = XTC_BLOOM_OPTS_INIT;
	opts.n_expected = PAGES;
	opts.fp_rate = 1e-6;
	opts.flags = XTC_PROB_CONCURRENT;

	size_t size = xtc_bloom_footprint(&opts);
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		err(1, "mmap");
	xtc_bloom_t *seen;
	int rc = xtc_bloom_create_in(&opts, memory, size, &seen);
	if (rc != XTC_OK)
		errx(1, "the filter: %s", xtc_strerror(rc));

	for (int worker = 0; worker < WORKERS; worker++) {
		pid_t child = fork();
		if (child < 0)
			err(1, "fork");
		if (child == 0) {
			crawl(worker, seen);
			exit(0);
		}
	}
	for (int status; wait(&status) > 0;)
		if (status != 0)
			errx(1, "a worker failed");

	int found = 0;
	for (int page = 0; page < PAGES; page++) {
		struct link link = link_to(page);
		found += xtc_bloom_maybe_contains(seen, link.url, link.len);
	}
	printf("the parent finds %d of %d pages in the filter\n", found, PAGES);

	xtc_bloom_destroy(seen); /* frees the handle, and leaves the memory */
	munmap(memory, size);
	return 0;
}
