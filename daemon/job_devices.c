// Matches jobs with the kinds of device that workers offer.
#include "daemon/roster.h"
#include "daemon/task_run.h"
#include "daemon/toolchains/toolchain.h"

// With `pattern` null, on any device.
static bool has_task(const struct job_run *job, size_t spec, const char *pattern)
{
    for (size_t i = 0; i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        if (task->spec == spec && (!pattern || device_kind_matches(task->device, pattern))) {
            return true;
        }
    }
    return false;
}

static size_t find_or_add_task(struct job_run *job, size_t spec, const struct shape *shape,
                               const char *kind)
{
    char *json = shape_json(shape);
    size_t count = job->status.task_count;
    for (size_t i = 0; i < count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        if (task->spec == spec && strcmp(task->shape, json) == 0 &&
            strcmp(task->device, kind) == 0) {
            free(json);
            return i;
        }
    }
    *ARRAY_PUSH(job->tasks, count) = NULL;
    *ARRAY_PUSH(job->status.tasks, job->status.task_count) =
        (struct task_status){.spec = spec,
                             .kernel = xstrdup(job->specs[spec].spec->name),
                             .objective = xstrdup(spec_objective(job->specs[spec].spec)),
                             .maximize = spec_maximizes(job->specs[spec].spec),
                             .shape = json,
                             .device = xstrdup(kind)};
    return count - 1;
}

static void start_tasks(struct job_run *job, size_t spec, const struct member *member)
{
    for (size_t i = 0; i < job->specs[spec].shape_count; i++) {
        const struct spec_shape *shape = &job->specs[spec].shapes[i];
        size_t index = find_or_add_task(job, spec, &shape->shape, member->kind);
        if (!job->tasks[index] && !task_status_ended(&job->status.tasks[index])) {
            job->tasks[index] = task_run_start(job, index, shape, &member->device);
        }
    }
    job_gather(job);
}

// One worker of each kind that can run the spec.
struct kinds {
    const struct member **members;
    size_t count;
    struct strings names;
};

static struct kinds list_kinds(const struct server *server, const struct spec *spec)
{
    struct kinds kinds = {0};
    for (size_t i = 0; i < server->member_count; i++) {
        const struct member *member = server->members[i];
        if (strcmp(member->device.backend, toolchain_backend(spec)) == 0 &&
            (!spec_board(spec) || strcmp(member->device.model, spec_board(spec)) == 0) &&
            !strings_contain(&kinds.names, member->kind)) {
            *ARRAY_PUSH(kinds.members, kinds.count) = member;
            strings_add(&kinds.names, member->kind);
        }
    }
    return kinds;
}

// With no --device, a job takes the only kind there is, or else the server's own.
static bool is_wanted(const struct job_run *job, size_t spec, const struct kinds *kinds, size_t at)
{
    const struct strings *patterns = &job->request.devices;
    const char *kind = kinds->names.items[at];
    for (size_t i = 0; i < job->status.task_count; i++) {
        if (job->status.tasks[i].spec == spec && strcmp(job->status.tasks[i].device, kind) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        if (strings_contain(&kinds->names, pattern) ? strcmp(kind, pattern) == 0
                                                    : device_kind_matches(kind, pattern)) {
            return true;
        }
    }
    return patterns->count == 0 && !has_task(job, spec, NULL) &&
           (kinds->count == 1 || strcmp(kind, job->server->own_kind) == 0);
}

static bool match_spec(struct job_run *job, size_t spec, struct error *err)
{
    struct kinds kinds = list_kinds(job->server, job->specs[spec].spec);
    for (size_t i = 0; i < kinds.count; i++) {
        if (is_wanted(job, spec, &kinds, i)) {
            start_tasks(job, spec, kinds.members[i]);
        }
    }
    bool can_wait = job->request.devices.count > 0 && !job->server->options->private_db;
    bool ok = kinds.count == 0 || can_wait || has_task(job, spec, NULL);
    if (!ok) {
        char *names = strings_join(&kinds.names, "\n  ");
        error_set(err, ERROR_INPUT, "choose with --device among these kinds of device:\n  %s",
                  names);
        free(names);
    }
    strings_clear(&kinds.names);
    free(kinds.members);
    return ok;
}

void jobs_meet_workers(struct server *server)
{
    for (size_t i = 0; i < server->job_count; i++) {
        struct job_run *job = server->jobs[i];
        struct error err;
        for (size_t spec = 0; job->started && !job->ending && spec < job->request.specs.count;
             spec++) {
            if (!match_spec(job, spec, &err)) {
                job_stop(job, &err);
            }
        }
    }
}

char *job_lacks(const struct job_run *job)
{
    const struct strings *patterns = &job->request.devices;
    for (size_t spec = 0; spec < job->request.specs.count; spec++) {
        for (size_t i = 0; i < patterns->count; i++) {
            if (!has_task(job, spec, patterns->items[i])) {
                return xformat("a worker whose device matches '%s'", patterns->items[i]);
            }
        }
        const char *board = spec_board(job->specs[spec].spec);
        if (board && !has_task(job, spec, NULL)) {
            return xformat("a worker that was started with --board '%s'", board);
        }
        if (!has_task(job, spec, NULL)) {
            return xformat("a worker with a %s device", toolchain_backend(job->specs[spec].spec));
        }
    }
    return NULL;
}
