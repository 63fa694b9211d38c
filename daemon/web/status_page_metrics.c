// Prometheus's text format, version 0.0.4.
#include <inttypes.h>

#include "daemon/web/status_page.h"

static void describe(struct text *out, const char *name, const char *type, const char *help)
{
    text_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_gauge(struct text *out, const char *name, const char *help, size_t value)
{
    describe(out, name, "gauge", help);
    text_format(out, "%s %zu\n", name, value);
}

// Follows the metric's name and a brace, or another label.
static void add_label(struct text *out, const char *name, const char *value)
{
    text_format(out, "%s%s=\"", out->data[out->length - 1] == '{' ? "" : ",", name);
    for (const char *at = value ? value : ""; *at; at++) {
        text_add(out, strchr("\\\"\n", *at) ? "\\" : "");
        text_add_bytes(out, *at == '\n' ? "n" : at, 1);
    }
    text_add(out, "\"");
}

static void write_trials(const struct farm *farm, struct text *out)
{
    describe(out, "tune_trials_total", "counter", "Trials committed since the server started.");
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        text_format(out, "tune_trials_total{status=\"%s\"} %" PRIu64 "\n",
                    outcome_status_name(status), farm->services->trial_counts[status]);
    }
}

static void write_jobs(const struct farm *farm, struct text *out)
{
    size_t counts[JOB_STATE_COUNT] = {0};
    for (size_t i = 0; i < jobs_count(farm->jobs); i++) {
        struct job_status job = jobs_view(farm->jobs, i);
        counts[job.state]++;
        free(job.waiting_for);
    }
    describe(out, "tune_jobs", "gauge", "Jobs that the server remembers.");
    for (enum job_state state = 0; state < JOB_STATE_COUNT; state++) {
        text_format(out, "tune_jobs{state=\"%s\"} %zu\n", job_state_name(state), counts[state]);
    }
}

static int compare_workers(const void *left, const void *right)
{
    const struct worker_status *a = left;
    const struct worker_status *b = right;
    int order = strcmp(a->device, b->device);
    return order ? order : strcmp(a->state, b->state);
}

static void write_workers(const struct farm *farm, struct text *out)
{
    size_t count = 0;
    struct worker_status *workers = roster_view(farm->roster, &count);
    qsort(workers, count, sizeof *workers, compare_workers);
    write_gauge(out, "tune_workers_joined", "Workers that have joined.", count);
    describe(out, "tune_workers", "gauge", "Workers, by their kind of device and their state.");
    for (size_t i = 0, first = 0; i < count; i++) {
        if (i + 1 == count || compare_workers(&workers[i], &workers[i + 1]) != 0) {
            text_add(out, "tune_workers{");
            add_label(out, "device", workers[i].device);
            add_label(out, "state", workers[i].state);
            text_format(out, "} %zu\n", i + 1 - first);
            first = i + 1;
        }
    }
    free(workers);
}

static double trials_of(const struct task_status *task)
{
    return (double)outcome_counts_total(task->counts);
}

static double best_seconds_of(const struct task_status *task)
{
    return task->best_config && !task->objective.name ? task->best_cost / 1e9 : NAN;
}

static double best_value_of(const struct task_status *task)
{
    double value = objective_value(task->objective, task->best_cost);
    return task->best_config && task->objective.name ? value : NAN;
}

// Prometheus sets "job" itself.
static void write_tasks(const struct farm *farm, const char *name, const char *help,
                        double (*value_of)(const struct task_status *task), struct text *out)
{
    describe(out, name, "gauge", help);
    for (size_t i = 0; i < jobs_count(farm->jobs); i++) {
        const struct job_status *job = jobs_status(farm->jobs, i);
        for (size_t j = 0; job->state < JOB_DONE && j < job->task_count; j++) {
            const struct task_status *task = &job->tasks[j];
            if (task->id && !isnan(value_of(task))) {
                text_format(out, "%s{job_id=\"%" PRId64 "\",task=\"%" PRId64 "\"", name, job->id,
                            task->id);
                add_label(out, "kernel", task->kernel);
                add_label(out, "device", task->device);
                text_format(out, "} %s\n", number_text(value_of(task)).text);
            }
        }
    }
}

void status_page_write_metrics(const struct farm *farm, struct text *out)
{
    write_trials(farm, out);
    write_jobs(farm, out);
    write_workers(farm, out);
    write_gauge(out, "tune_leases", "Measurements that workers have been assigned.",
                scheduler_lease_count(farm->services->scheduler));
    write_gauge(out, "tune_store_backlog", "Writes that wait to be committed.",
                storage_backlog(farm->services->storage));
    write_gauge(out, "tune_paused", "1 while no work is handed out.", farm->services->paused);
    write_tasks(farm, "tune_task_trials", "Trials of an unfinished job's task.", trials_of, out);
    write_tasks(farm, "tune_task_best_seconds", "Its best time.", best_seconds_of, out);
    write_tasks(farm, "tune_task_best_value", "Its best objective, where that is not a time.",
                best_value_of, out);
}
