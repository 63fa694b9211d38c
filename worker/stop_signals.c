#include "worker/stop_signals.h"

#include <signal.h>
#include <unistd.h>

// Sent to the thread alone, to end it.
enum {
    SIGNAL_END = SIGURG
};

static sigset_t watched_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGNAL_END);
    return signals;
}

static void *watch(void *context)
{
    struct worker *worker = context;
    sigset_t signals = watched_signals();
    int signal = 0;
    while (sigwait(&signals, &signal) == 0 && signal != SIGNAL_END) {
        if (worker->stopping) {
            _exit(128 + signal);
        }
        log_info(&worker->log, "stopping once the current trial is reported");
        worker_stop(worker);
    }
    return NULL;
}

bool stop_signals_watch(pthread_t *thread, struct worker *worker, struct error *err)
{
    sigset_t signals = watched_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return pthread_create(thread, NULL, watch, worker) == 0 ||
           error_failed(err, "cannot start a thread");
}

void stop_signals_end(pthread_t thread)
{
    sigset_t signals = watched_signals();
    pthread_kill(thread, SIGNAL_END);
    pthread_join(thread, NULL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}
