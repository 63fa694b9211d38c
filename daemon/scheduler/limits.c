// Keeps track of the trials that are past a task's limits.
#include <math.h>

#include "daemon/scheduler/task.h"

struct past_limit {
    char *config;
    struct outcome outcome;
};

static void past_limit_free(void *pointer)
{
    struct past_limit *past = pointer;
    free(past->config);
    outcome_clear(&past->outcome);
    free(past);
}

bool task_admits(const struct task *task, const struct outcome *outcome)
{
    return outcome->status == OUTCOME_OK && limits_admit(task->limits, outcome);
}

uint64_t task_admitted_trials(const struct task *task)
{
    uint64_t ok = task->counts[OUTCOME_OK];
    return ok > task->past_limits.count ? ok - task->past_limits.count : 0;
}

static void note(struct task *task, const char *config, const struct outcome *outcome)
{
    const union map_value *before = map_find(&task->past_limits, config, strlen(config));
    if (before) {
        past_limit_free(before->pointer);
        map_remove(&task->past_limits, config, strlen(config));
    }
    if (outcome->status == OUTCOME_OK && !task_admits(task, outcome)) {
        const struct past_limit past = {xstrdup(config), outcome_copy(outcome)};
        map_put(&task->past_limits, config, strlen(config), NULL)->pointer =
            xmemdup(&past, sizeof past);
    }
}

void limits_start(struct task *task, const struct known_trials *past_limits)
{
    for (size_t i = 0; i < past_limits->count; i++) {
        const struct known_trial *trial = &past_limits->items[i];
        note(task, trial->config,
             &(struct outcome){.time_ns = trial->time_ns, .metrics = trial->metrics});
    }
}

// If the first ok trial lacks a metric, its name is likely to be mistaken.
void limits_take_trial(struct task *task, const char *config, const struct outcome *outcome)
{
    note(task, config, outcome);
    char *missing = outcome->status == OUTCOME_OK && task->counts[OUTCOME_OK] == 1
                        ? limits_missing_metric(task->limits, outcome)
                        : NULL;
    if (missing && !task->failure) {
        char *metrics = metrics_text(outcome->metrics, NULL);
        task->failure = xformat("a limit is on '%s', but %s has no such metric. It has: %s",
                                missing, config, *metrics ? metrics : "only its time");
        free(metrics);
    }
    free(missing);
}

void limits_clear(struct task *task)
{
    map_clear(&task->past_limits, past_limit_free);
}

struct nearest {
    const struct task *task;
    const struct past_limit *past;
    double excess;
};

static bool note_if_nearer(const void *pointer, const void *context)
{
    struct nearest *nearest = (struct nearest *)context;
    const struct past_limit *past = pointer;
    double excess = limits_excess(nearest->task->limits, &past->outcome);
    if (!nearest->past || excess < nearest->excess) {
        nearest->past = past;
        nearest->excess = excess;
    }
    return false;
}

char *limits_describe_miss(const struct task *task)
{
    struct nearest nearest = {.task = task};
    map_search(&task->past_limits, note_if_nearer, &nearest);
    const struct outcome *outcome = &nearest.past->outcome;
    char *broken = limits_broken(task->limits, outcome);
    char *metrics = metrics_text(outcome->metrics, NULL);
    char *message =
        xformat("no trial is within the limits, so there is no winner. The nearest, %s, "
                "breaks %s with %s%s%s. Loosen the limit, which keeps the trials, or "
                "search on",
                nearest.past->config, broken, metrics, *metrics ? ", time " : "time ",
                duration_text(outcome->time_ns).text);
    free(metrics);
    free(broken);
    return message;
}
