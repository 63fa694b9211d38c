// Turns the first SIGTERM or SIGINT into worker_stop(). A second ends the process at once.
#pragma once

#include <pthread.h>

#include "worker/worker.h"

// Call it before any other thread starts, and after the measurer's helper has.
bool stop_signals_watch(pthread_t *thread, struct worker *worker, struct error *err);

// The signals then have their usual effect again, in this thread.
void stop_signals_end(pthread_t thread);
