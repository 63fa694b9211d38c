// A job as it is submitted, and as it is reported. A new member needs a row here.
#include <limits.h>
#include <math.h>

#include "base/map.h"
#include "schema/wire/protocol.h"
#include "schema/wire/records.h"

// The server writes the file at this path, under a folder that it must not leave.
static bool check_job_file(const void *value, struct error *err)
{
    const struct job_file *file = value;
    char *closed = xformat("/%s/", file->path);
    bool plain = !strstr(closed, "//") && !strstr(closed, "/./") && !strstr(closed, "/../");
    free(closed);
    if (!plain || strlen(file->path) >= PATH_MAX / 2) {
        return error_input(err, "'%.200s' is not a plain relative path", file->path);
    }
    return digest_is_set(&file->digest) || error_input(err, "'%s' has no digest", file->path);
}

#define OWNER struct job_file
static const struct record_field job_file_record[] = {
    REQUIRED_TEXT(path),
    FIELD(digest),
    FIELD(executable),
    {.check = check_job_file},
};
#undef OWNER

static bool check_job_paths(const struct job_request *job, struct error *err)
{
    struct map paths = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->file_count; i++) {
        const char *path = job->files[i].path;
        map_put(&paths, path, strlen(path), &ok);
        ok = ok || error_input(err, "'%s' is listed twice", path);
    }
    for (size_t i = 0; ok && i < job->specs.count; i++) {
        const char *spec = job->specs.items[i];
        ok = map_find(&paths, spec, strlen(spec)) ||
             error_input(err, "the spec '%.200s' is not among the job's files", spec);
    }
    map_clear(&paths, NULL);
    return ok;
}

static bool check_job_request(const void *value, struct error *err)
{
    const struct job_request *job = value;
    if (!isfinite(job->time_s) || job->time_s < 0) {
        return error_input(err, "the time limit is not a number of seconds");
    }
    return check_job_paths(job, err);
}

#define OWNER struct job_request
const struct record_field job_request_record[] = {
    FIELD(nonce),
    RECORD_LIST(files, file_count, job_file_record),
    FIELD(specs),
    FIELD(shapes),
    FIELD(devices),
    FIELD(strategy),
    FIELD(seed),
    FIELD(trials),
    FIELD(total_trials),
    FIELD(time_s),
    FIELD(priority),
    FIELD(fresh),
    FIELD(no_cutoff),
    FIELD(no_history),
    FIELD(is_try),
    FIELD(try_words),
    FIELD(skip_audit),
    FIELD(discounts_load),
    {.check = check_job_request},
};
#undef OWNER

#define OWNER struct task_status
static const struct record_field task_status_record[] = {
    FIELD(id),
    FIELD(spec),
    FIELD(kernel),
    FIELD(shape),
    FIELD(device),
    NAMED("ok", counts[OUTCOME_OK]),
    NAMED("slow", counts[OUTCOME_SLOW]),
    NAMED("wrong", counts[OUTCOME_WRONG]),
    NAMED("crash", counts[OUTCOME_CRASH]),
    NAMED("timeout", counts[OUTCOME_TIMEOUT]),
    NAMED("build_error", counts[OUTCOME_BUILD_ERROR]),
    FIELD(resumed),
    FIELD(shared_shapes),
    FIELD(space_size),
    NAMED("best_ns", best_cost),
    NAMED("objective", objective.name),
    NAMED("maximize", objective.maximize),
    FIELD(best_config),
    FIELD(stop_reason),
    FIELD(error),
    FIELD(audit_terms),
    FIELD(audited),
    RECORD(audit, audit_findings_record),
    {0},
};
#undef OWNER

#define OWNER struct job_status
const struct record_field job_status_record[] = {
    FIELD(id),
    FIELD(revision),
    ENUM(state, JOB_STATE_COUNT),
    FIELD(owner),
    FIELD(priority),
    FIELD(trials),
    FIELD(total_trials),
    FIELD(time_s),
    FIELD(elapsed_s),
    FIELD(waiting_for),
    FIELD(error),
    FIELD(error_kind),
    FIELD(notes),
    RECORD_LIST(tasks, task_count, task_status_record),
    FIELD(build_commands),
    FIELD(build_output),
    RECORD(outcome, outcome_record),
    {0},
};
#undef OWNER

char *job_request_json(const struct job_request *job)
{
    struct text json = {0};
    record_write(job_request_record, job, &json);
    return text_take(&json);
}

bool job_request_parse(const char *json, struct job_request *out, struct error *err)
{
    *out = (struct job_request){0};
    return record_parse(job_request_record, json, strlen(json), out, err);
}

void job_request_clear(struct job_request *job)
{
    record_free(job_request_record, job);
    *job = (struct job_request){0};
}

char *job_status_json(const struct job_status *status)
{
    struct text json = {0};
    record_write(job_status_record, status, &json);
    return text_take(&json);
}

bool job_status_parse(const char *json, struct job_status *out, struct error *err)
{
    *out = (struct job_status){0};
    return record_parse(job_status_record, json, strlen(json), out, err);
}

void job_status_clear(struct job_status *status)
{
    record_free(job_status_record, status);
    *status = (struct job_status){0};
}

const char *job_state_name(enum job_state state)
{
    static const char *const names[JOB_STATE_COUNT] = {
        "waiting", "running", "done", "failed", "cancelled",
    };
    return names[state];
}
