// Matches jobs with the kinds of device that workers offer.
#include "daemon/roster/roster.h"
#include "daemon/tasks/task_run.h"
#include "toolchain/toolchain.h"

// With `pattern` null, on any device.
static bool has_task(const struct job_run *job, size_t spec, const char *pattern)
{
    const struct strings *kinds = &job->specs[spec].kinds;
    for (size_t i = 0; i < kinds->count; i++) {
        if (!pattern || device_kind_matches(kinds->items[i], pattern)) {
            return true;
        }
    }
    return false;
}

static size_t add_task(struct job_run *job, size_t spec, const char *shape, const char *kind)
{
    size_t count = job->status.task_count;
    *ARRAY_PUSH(job->tasks, count) = NULL;
    *ARRAY_PUSH(job->status.tasks, job->status.task_count) =
        (struct task_status){.spec = spec,
                             .kernel = xstrdup(job->specs[spec].spec->name),
                             .objective = objective_copy(spec_objective(job->specs[spec].spec)),
                             .shape = xstrdup(shape),
                             .device = xstrdup(kind)};
    return count - 1;
}

// The places in the status, by shape, of tasks from before a restart.
static struct map find_restored(const struct job_run *job, size_t spec, const char *kind)
{
    struct map places = {0};
    bool has_any = strings_contain(&job->specs[spec].kinds, kind);
    for (size_t i = 0; has_any && i < job->status.task_count; i++) {
        const struct task_status *task = &job->status.tasks[i];
        if (task->spec == spec && strcmp(task->device, kind) == 0) {
            map_put(&places, task->shape, strlen(task->shape), NULL)->number = i;
        }
    }
    return places;
}

static void queue_tasks(struct job_run *job, size_t spec, const struct member *member)
{
    struct job_spec *source = &job->specs[spec];
    struct map restored = find_restored(job, spec, member->kind);
    for (size_t i = 0; i < source->shape_count; i++) {
        char *shape = shape_json(&source->shapes[i].shape);
        const union map_value *place = map_find(&restored, shape, strlen(shape));
        size_t index = place ? place->number : add_task(job, spec, shape, member->kind);
        if (!task_status_ended(&job->status.tasks[index])) {
            task_queue_add(task_run_new(job, index, &source->shapes[i], &member->device));
        }
        free(shape);
    }
    if (restored.count == 0) {
        strings_add(&source->kinds, member->kind);
    }
    strings_add(&source->queued_kinds, member->kind);
    map_clear(&restored, NULL);
    task_queue_advance(job->server, member->kind);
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
    if (strings_contain(&job->specs[spec].kinds, kind)) {
        return true;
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
        if (!strings_contain(&job->specs[spec].queued_kinds, kinds.names.items[i]) &&
            is_wanted(job, spec, &kinds, i)) {
            queue_tasks(job, spec, kinds.members[i]);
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

void job_meet_workers(struct job_run *job)
{
    struct error err;
    for (size_t spec = 0; job->started && !job->ending && spec < job->request.specs.count; spec++) {
        if (!match_spec(job, spec, &err)) {
            job_stop(job, &err);
        }
    }
}

void jobs_meet_worker(struct server *server, const struct member *newcomer)
{
    bool is_new_kind = true;
    for (size_t i = 0; is_new_kind && i < server->member_count; i++) {
        const struct member *other = server->members[i];
        is_new_kind =
            other == newcomer || !other->introduced || strcmp(other->kind, newcomer->kind) != 0;
    }
    for (size_t i = 0; is_new_kind && i < server->job_count; i++) {
        job_meet_workers(server->jobs[i]);
    }
    task_queue_advance(server, newcomer->kind);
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
