#include "base/map.h"
#include "schema/store/transfer.h"

struct extraction {
    struct store *from;
    char *const *kernels;
    size_t kernel_count;
    const struct extract_editor *editor; // May be null.
    struct store *to;
    struct error *err;
    bool failed;
};

static bool copy_trial(void *context, const struct trial_record *trial)
{
    struct extraction *job = context;
    struct trial_record copy = *trial;
    if (job->editor) {
        job->editor->trial(job->editor->context, &copy);
    }
    job->failed = !store_trial_add(job->to, &copy, job->err);
    return !job->failed;
}

static bool copy_task(void *context, const struct task_record *task)
{
    struct extraction *job = context;
    struct task_record copy = *task;
    if (job->editor) {
        job->editor->task(job->editor->context, &copy);
    }
    if (!store_task_add(job->to, &copy, job->err) ||
        !store_each_trial(job->from, task->id, TRIALS_BY_ARRIVAL, copy_trial, job, job->err)) {
        job->failed = true;
    }
    return !job->failed;
}

static bool copy_kernel(struct extraction *job, const char *kernel)
{
    const struct task_filter filter = {.kernel = kernel};
    return store_each_task(job->from, &filter, copy_task, job, job->err) && !job->failed;
}

static bool copy_kernels(void *context, struct store *to, struct error *err)
{
    struct extraction *job = context;
    job->to = to;
    job->err = err;
    struct map seen = {0};
    bool ok = job->kernel_count > 0 || copy_kernel(job, NULL);
    for (size_t i = 0; ok && i < job->kernel_count; i++) {
        bool is_new;
        map_put(&seen, job->kernels[i], strlen(job->kernels[i]), &is_new);
        ok = !is_new || copy_kernel(job, job->kernels[i]);
    }
    map_clear(&seen, NULL);
    return ok;
}

bool store_extract(struct store *store, char *const *kernels, size_t kernel_count, const char *path,
                   const struct extract_editor *editor, struct error *err)
{
    struct extraction job = {store, kernels, kernel_count, editor, .failed = false};
    return store_create(path, STORE_PLAIN, copy_kernels, &job, err);
}
