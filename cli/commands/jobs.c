#include <inttypes.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/listing.h"
#include "cli/progress.h"
#include "client/results.h"
#include "schema/records/cost.h"

enum {
    FINISHED_SHOWN = 20
};

static cJSON *task_json(const struct task_status *task)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "kernel", task->kernel);
    cJSON_AddStringToObject(object, "device", task->device);
    cJSON_AddItemToObject(object, "shape", cJSON_Parse(task->shape));
    cJSON_AddNumberToObject(object, "trials", (double)outcome_counts_total(task->counts));
    cJSON *counts = cJSON_AddObjectToObject(object, "counts");
    for (size_t i = 0; i < OUTCOME_STATUS_COUNT; i++) {
        cJSON_AddNumberToObject(counts, outcome_status_name(i), (double)task->counts[i]);
    }
    if (task->best_config) {
        cost_add(object, "best_ns", task->best_cost, task->objective);
    }
    cJSON_AddStringToObject(object, "stop_reason", task->stop_reason);
    cJSON_AddStringToObject(object, "error", task->error);
    return object;
}

// cJSON leaves out a member whose string is null.
static cJSON *job_json(const struct job_status *job)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "job", (double)job->id);
    cJSON_AddStringToObject(object, "state", job_state_name(job->state));
    cJSON_AddStringToObject(object, "owner", job->owner);
    cJSON_AddNumberToObject(object, "priority", (double)job->priority);
    cJSON_AddNumberToObject(object, "elapsed_s", job->elapsed_s);
    cJSON_AddStringToObject(object, "waiting_for", job->waiting_for);
    cJSON_AddStringToObject(object, "error", job->error);
    cJSON *tasks = cJSON_AddArrayToObject(object, "tasks");
    for (size_t i = 0; i < job->task_count; i++) {
        cJSON_AddItemToArray(tasks, task_json(&job->tasks[i]));
    }
    return object;
}

static void add_task_cells(struct listing *listing, const struct job_status *job)
{
    struct strings kernels = job_kernels(job);
    uint64_t trials = 0;
    for (size_t i = 0; i < job->task_count; i++) {
        trials += outcome_counts_total(job->tasks[i].counts);
    }
    bool has_best = job->task_count == 1 && job->tasks[0].best_config;
    listing_cell(listing, kernels.count > 1 ? "%s +%zu" : "%s",
                 kernels.count ? kernels.items[0] : "-", kernels.count - 1);
    listing_cell(listing, "%zu", job->task_count);
    listing_cell(listing, "%" PRIu64, trials);
    listing_cell(listing, "%s", has_best ? progress_best(&job->tasks[0]).text : "-");
    strings_clear(&kernels);
}

static void add_row(struct listing *listing, const struct job_status *job)
{
    const char *note = job->error ? job->error : job->waiting_for ? job->waiting_for : "";
    listing_cell(listing, "%" PRId64, job->id);
    listing_cell(listing, "%s", job_state_name(job->state));
    listing_cell(listing, "%s", job->owner ? job->owner : "-");
    listing_cell(listing, "%" PRId64, job->priority);
    add_task_cells(listing, job);
    listing_cell(listing, "%s", span_text(job->elapsed_s).text);
    listing_cell(listing, "%s%.*s", !job->error && *note ? "waiting for " : "",
                 (int)strcspn(note, "\n"), note);
}

static bool run(const struct arguments *args, struct error *err)
{
    static const char *const headings[] = {"JOB",     "STATE", "OWNER",  "PRIORITY",
                                           "KERNEL",  "TASKS", "TRIALS", "BEST",
                                           "ELAPSED", "NOTE",  NULL};
    struct listing listing = {headings, .as_json = arguments_has(args, "json")};
    struct reply reply;
    bool ok = console_ask(args, &(struct request){.kind = REQUEST_JOBS}, &reply, err);
    for (size_t i = 0; ok && i < reply.job_count; i++) {
        const struct job_status *job = &reply.jobs[i];
        if (listing.as_json) {
            listing_json(job_json(job));
        } else if (job->state < JOB_DONE || i + FINISHED_SHOWN >= reply.job_count ||
                   arguments_has(args, "all")) {
            add_row(&listing, job);
        }
    }
    if (ok) {
        listing_finish(&listing, "There are no jobs. `tune run SPEC --join FILE` submits one.");
    }
    reply_clear(&reply);
    return ok;
}

static const struct option options[] = {
    OPTION_JOIN,
    {"all", OPTION_FLAG, NULL, "also show finished jobs from before the last 20"},
    OPTION_JSON,
    {0},
};

const struct command command_jobs = {
    .name = "jobs",
    .group = GROUP_FARM,
    .usage.summary = "List a server's jobs, and what any of them waits for.",
    .usage.example = "tune jobs --join admin.token",
    .usage.options = options,
    .run = run,
};
