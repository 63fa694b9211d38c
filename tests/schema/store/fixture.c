#include "tests/schema/store/fixture.h"

#include "base/text.h"

struct store *open_store(const char *path, enum store_mode mode)
{
    struct error err = {0};
    struct store *store = store_open(path, mode, &err);
    assert_ok(store, err);
    return store;
}

struct task_record sample_task(const char *kernel)
{
    return (struct task_record){
        .kernel = kernel,
        .version = "ab",
        .shape = "{\"N\":8}",
        .device = "board",
        .compiler = "cc 1",
        .backend = "cpu",
    };
}

int64_t open_task(struct store *store, const char *kernel, bool fresh)
{
    struct error err = {0};
    struct task_record task = sample_task(kernel);
    char *reference_candidate;
    assert_ok(store_task_open(store, &task, fresh, &reference_candidate, &err), err);
    free(reference_candidate);
    return task.id;
}

void put_trial(struct store *store, int64_t task, const char *config, enum outcome_status status,
               double time_ns)
{
    struct error err = {0};
    const struct trial_record trial = {
        .task = task, .config = config, .outcome = {.status = status, .time_ns = time_ns}};
    assert_ok(store_trial_put(store, &trial, &err), err);
}

static bool add_config(void *context, const struct trial_record *trial)
{
    text_format(context, "%s ", trial->config);
    return true;
}

const char *list_trials(struct store *store, int64_t task, enum trial_order order)
{
    struct error err = {0};
    struct text list = {0};
    assert_ok(store_each_trial(store, task, order, add_config, &list, &err), err);
    return until_test_ends(text_take(&list));
}

static bool add_task(void *context, const struct task_record *task)
{
    text_format(context, "%s/%d ", task->kernel, (int)task->generation);
    return true;
}

const char *list_tasks(struct store *store, const struct task_filter *filter)
{
    struct error err = {0};
    struct text list = {0};
    assert_ok(store_each_task(store, filter, add_task, &list, &err), err);
    return until_test_ends(text_take(&list));
}
