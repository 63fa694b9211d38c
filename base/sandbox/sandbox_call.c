// A thread cannot leave its sandbox, so each caller has another do the work. It keeps that one for
// its next call on the same folder, since confining takes as long as all else in a quick call.
#include "base/sandbox/sandbox_call.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/sandbox/sandbox.h"

enum {
    KEPT_MS = 1000 // Rules name files, which an upgrade may replace.
};

struct confined_call {
    bool (*work)(void *context, struct error *err);
    void *context;
    struct error *err;
    bool ok;
};

struct confined_thread {
    char *folder;
    struct sandbox *sandbox;
    uint64_t expires_ms;
    pthread_t id;
    sem_t asked;
    sem_t answered;
    struct confined_call *call; // Null asks it to end.
};

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t kept_thread;

static void *serve(void *argument)
{
    struct confined_thread *thread = argument;
    bool is_confined = false;
    while (TEMP_FAILURE_RETRY(sem_wait(&thread->asked)) == 0 && thread->call) {
        struct confined_call *call = thread->call;
        is_confined = is_confined || sandbox_confine_thread(thread->sandbox) ||
                      error_errno(call->err, "confine the job");
        call->ok = is_confined && call->work(call->context, call->err);
        sem_post(&thread->answered);
    }
    return NULL;
}

static void thread_free(struct confined_thread *thread)
{
    sem_destroy(&thread->asked);
    sem_destroy(&thread->answered);
    sandbox_free(thread->sandbox);
    free(thread->folder);
    free(thread);
}

static void thread_end(void *argument)
{
    struct confined_thread *thread = argument;
    thread->call = NULL;
    sem_post(&thread->asked);
    pthread_join(thread->id, NULL);
    thread_free(thread);
}

static struct confined_thread *thread_start(const struct sandbox_policy *policy, const char *folder,
                                            struct error *err)
{
    struct confined_thread *thread = xcalloc(1, sizeof *thread);
    thread->folder = xstrdup(folder);
    thread->sandbox = sandbox_new(policy, folder);
    thread->expires_ms = clock_now_ms() + KEPT_MS;
    sem_init(&thread->asked, 0, 0);
    sem_init(&thread->answered, 0, 0);
    errno = pthread_create(&thread->id, NULL, serve, thread);
    if (errno) {
        error_set_errno(err, ERROR_FAILED, "start a thread for the job");
        thread_free(thread);
        return NULL;
    }
    return thread;
}

static void make_key(void)
{
    pthread_key_create(&kept_thread, thread_end);
}

static struct confined_thread *thread_for(const struct sandbox_policy *policy, const char *folder,
                                          struct error *err)
{
    pthread_once(&key_once, make_key);
    struct confined_thread *thread = pthread_getspecific(kept_thread);
    if (thread && strcmp(thread->folder, folder) == 0 && clock_now_ms() < thread->expires_ms) {
        return thread;
    }
    if (thread) {
        thread_end(thread);
    }
    thread = thread_start(policy, folder, err);
    pthread_setspecific(kept_thread, thread);
    return thread;
}

bool sandbox_call(const struct sandbox_policy *policy, const char *folder,
                  bool (*work)(void *context, struct error *err), void *context, struct error *err)
{
    if (!policy->abi) {
        return work(context, err);
    }
    struct confined_thread *thread = thread_for(policy, folder, err);
    if (!thread) {
        return false;
    }
    struct confined_call call = {work, context, err, .ok = false};
    thread->call = &call;
    sem_post(&thread->asked);
    TEMP_FAILURE_RETRY(sem_wait(&thread->answered));
    thread->call = NULL;
    if (!call.ok) {
        sandbox_explain_error(policy, err);
    }
    return call.ok;
}
