// Matches jobs with the kinds of device that workers offer.
#include "daemon/jobs/job_run.h"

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
    const struct spec *source = job->specs[spec].loaded.spec;
    size_t count = job->status.task_count;
    *ARRAY_PUSH(job->tasks, count) = NULL;
    *ARRAY_PUSH(job->status.tasks, job->status.task_count) = (struct task_status){
        .spec = spec,
        .kernel = xstrdup(source->name),
        .objective = objective_copy(spec_objective(source)),
        .shape = xstrdup(shape),
        .shared_shapes = job->specs[spec].loaded.is_shared ? source->shape_count : 0,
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

static void queue_tasks(struct job_run *job, size_t spec, const struct worker_device *worker)
{
    struct job_spec *source = &job->specs[spec];
    struct map restored = find_restored(job, spec, worker->kind);
    for (size_t i = 0; i < source->loaded.shape_count; i++) {
        char *shape = shape_json(&source->loaded.shapes[i].shape);
        const union map_value *place = map_find(&restored, shape, strlen(shape));
        size_t index = place ? place->number : add_task(job, spec, shape, worker->kind);
        if (!task_status_ended(&job->status.tasks[index])) {
            job->tasks[index] = tasks_add(job->jobs->tasks, &job->settings, index, &source->loaded,
                                          &source->loaded.shapes[i], &worker->device);
            job->live_tasks++;
            job->holders++;
        }
        free(shape);
    }
    if (restored.count == 0) {
        strings_add(&source->kinds, worker->kind);
    }
    strings_add(&source->queued_kinds, worker->kind);
    map_clear(&restored, NULL);
    tasks_advance(job->jobs->tasks, worker->kind);
    job_gather(job);
}

// One worker of each kind that can run the spec.
struct kinds {
    const struct worker_device **workers;
    size_t count;
    struct strings names;
};

static struct kinds list_kinds(const struct roster *roster, const struct spec *spec)
{
    struct kinds kinds = {0};
    const struct worker_device *worker;
    for (size_t i = 0; (worker = roster_device(roster, i)); i++) {
        if (strcmp(worker->device.backend, toolchain_backend(spec)) == 0 &&
            (!spec_board(spec) || strcmp(worker->device.model, spec_board(spec)) == 0) &&
            !strings_contain(&kinds.names, worker->kind)) {
            *ARRAY_PUSH(kinds.workers, kinds.count) = worker;
            strings_add(&kinds.names, worker->kind);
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
           (kinds->count == 1 || strcmp(kind, job->services->own_kind) == 0);
}

static bool match_spec(struct job_run *job, size_t spec, struct error *err)
{
    struct kinds kinds = list_kinds(job->jobs->roster, job->specs[spec].loaded.spec);
    for (size_t i = 0; i < kinds.count; i++) {
        if (!strings_contain(&job->specs[spec].queued_kinds, kinds.names.items[i]) &&
            is_wanted(job, spec, &kinds, i)) {
            queue_tasks(job, spec, kinds.workers[i]);
        }
    }
    bool can_wait = job->request.devices.count > 0 && !job->services->options->private_db;
    bool ok = kinds.count == 0 || can_wait || has_task(job, spec, NULL);
    if (!ok) {
        char *names = strings_join(&kinds.names, "\n  ");
        error_set(err, ERROR_INPUT, "choose with --device among these kinds of device:\n  %s",
                  names);
        free(names);
    }
    strings_clear(&kinds.names);
    free(kinds.workers);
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

void jobs_meet_worker(struct jobs *jobs, const char *kind, bool is_first)
{
    for (size_t i = 0; is_first && i < jobs->count; i++) {
        job_meet_workers(jobs->items[i]);
    }
    tasks_advance(jobs->tasks, kind);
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
        const char *board = spec_board(job->specs[spec].loaded.spec);
        if (board && !has_task(job, spec, NULL)) {
            return xformat("a worker that was started with --board '%s'", board);
        }
        if (!has_task(job, spec, NULL)) {
            return xformat("a worker with a %s device",
                           toolchain_backend(job->specs[spec].loaded.spec));
        }
    }
    return NULL;
}
