#include <stdio.h>
#include <unistd.h>

#include "base/map.h"
#include "schema/store/connection.h"

struct extraction {
    struct store *from;
    struct store *to;
    struct error *err;
    bool ok;
};

static bool copy_trial(void *context, const struct trial_record *trial)
{
    struct extraction *job = context;
    return job->ok = trial_put_ranked(job->to, trial, job->err);
}

static bool copy_task(void *context, const struct task_record *task)
{
    struct extraction *job = context;
    struct task_record copy = *task;
    bool ok = task_add(job->to, &copy, job->err) &&
              store_each_trial(job->from, task->id, TRIALS_BY_ARRIVAL, copy_trial, job, job->err);
    return job->ok = ok && job->ok;
}

static bool copy_kernel(struct extraction *job, const char *kernel)
{
    const struct task_filter filter = {.kernel = kernel};
    return store_each_task(job->from, &filter, copy_task, job, job->err) && job->ok;
}

static bool copy_kernels(struct extraction *job, char *const *kernels, size_t count)
{
    struct map seen = {0};
    bool ok = count > 0 || copy_kernel(job, NULL);
    for (size_t i = 0; ok && i < count; i++) {
        bool is_new;
        map_put(&seen, kernels[i], strlen(kernels[i]), &is_new);
        ok = !is_new || copy_kernel(job, kernels[i]);
    }
    map_clear(&seen, NULL);
    return ok;
}

bool store_extract(struct store *store, char *const *kernels, size_t kernel_count, const char *path,
                   struct error *err)
{
    char *draft = xformat("%s.%d.part", path, (int)gettid());
    unlink(draft);
    struct extraction job = {store, store_open(draft, STORE_WRITE, err), err, true};
    bool ok = job.to && store_begin(job.to, err) &&
              store_end(job.to, copy_kernels(&job, kernels, kernel_count), err);
    store_close(job.to);
    if (!ok || rename(draft, path) != 0) {
        ok = ok && error_errno(err, "write '%s'", path);
        unlink(draft);
    }
    free(draft);
    return ok;
}
