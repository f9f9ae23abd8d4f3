/* The threads of xtc_hll_merge_many, which are the only ones that the library starts. */
#include <pthread.h>
#include <signal.h>

#include "_cgo_export.h"

struct worker {
	pthread_t thread;
	void *merger;
	size_t stripe;
	int started;
};

static void *work(void *argument)
{
	const struct worker *worker = argument;

	xtc_prob_merge_stripe(worker->merger, worker->stripe);
	return NULL;
}

void *xtc_prob_run_stripes(void *merger, size_t stripes, __attribute__((unused)) size_t unused)
{
	struct worker workers[XTC_PROB_MAX_THREADS];
	sigset_t all, callers;
	int cancel_state;

	/* Workers inherit a full mask, so that none of the host's signals goes to one of ours. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &callers);
	for (size_t i = 1; i < stripes; i++) {
		workers[i] = (struct worker){.merger = merger, .stripe = i};
		workers[i].started =
		    pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
	}
	pthread_sigmask(SIG_SETMASK, &callers, NULL);

	/* The workers use this stack, so the caller must outlive them. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	xtc_prob_merge_stripe(merger, 0);
	for (size_t i = 1; i < stripes; i++) {
		if (workers[i].started)
			pthread_join(workers[i].thread, NULL);
		else
			work(&workers[i]);
	}
	pthread_setcancelstate(cancel_state, NULL);
	return NULL;
}
