#include "base/capacity.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/alloc.h"

size_t capacity_descriptors(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    DIR *listing = opendir("/proc/self/fd");
    if (!listing) {
        return errno == EMFILE || errno == ENFILE ? 0 : limit.rlim_cur;
    }
    size_t used = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        used += entry->d_name[0] != '.';
    }
    closedir(listing);
    return used <= limit.rlim_cur ? limit.rlim_cur - used + 1 : 0; // One was the listing's.
}

struct probe {
    pthread_t thread;
    pid_t id;
    pthread_mutex_t *hold;
};

static void *await_release(void *context)
{
    struct probe *probe = context;
    probe->id = gettid();
    pthread_mutex_lock(probe->hold);
    pthread_mutex_unlock(probe->hold);
    return NULL;
}

// Limits come from the user, the cgroup and the kernel, so only trying tells.
static bool can_start_threads(size_t count)
{
    pthread_mutex_t hold = PTHREAD_MUTEX_INITIALIZER;
    struct probe *probes = xcalloc(count, sizeof *probes);
    size_t started = 0;
    pthread_mutex_lock(&hold);
    for (; started < count; started++) {
        probes[started].hold = &hold;
        if (pthread_create(&probes[started].thread, NULL, await_release, &probes[started]) != 0) {
            break;
        }
    }
    pthread_mutex_unlock(&hold);
    for (size_t i = 0; i < started; i++) {
        pthread_join(probes[i].thread, NULL);
        while (tgkill(getpid(), probes[i].id, 0) == 0) { // It counts for a moment longer.
            sched_yield();
        }
    }
    free(probes);
    return started == count;
}

bool capacity_check(size_t threads, size_t descriptors, struct error *err)
{
    if (descriptors > 0 && capacity_descriptors() < descriptors) {
        return error_failed(
            err, "too few file descriptors are left (%zu more are needed): " RAISE_DESCRIPTORS,
            descriptors);
    }
    return can_start_threads(threads) ||
           error_failed(err, "cannot start %zu more threads or processes: " RAISE_PROCESSES,
                        threads);
}
