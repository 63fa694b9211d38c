// Builds a task's candidates in the compile pool, and keeps their artifacts while they are wanted.
#include "base/file.h"
#include "daemon/tasks/audit.h"

static bool is_built_for(const void *pointer, const void *config)
{
    const struct artifact *artifact = pointer;
    return artifact->served && strcmp(artifact->config, config) == 0;
}

struct text task_built_bytes(const struct task_run *task, const char *config)
{
    struct text copy = {0};
    const struct artifact *artifact = map_search(&task->artifacts, is_built_for, config);
    if (artifact) {
        const struct text *bytes =
            served_files_bytes(&task->services->served_files, &artifact->launch.artifact);
        text_add_bytes(&copy, bytes->data, bytes->length);
    }
    return copy;
}

bool task_launch(const struct problem *problem, const uint32_t *config, struct launch *out,
                 struct error *err)
{
    struct strings flags = {0};
    toolchain_flags(problem->spec, problem->space, &problem->shape, config, &flags);
    bool ok = problem_launch(problem, config, out, err);
    if (!problem->spec->threads && spec_backend(problem->spec)->id == BACKEND_CPU &&
        strings_contain(&flags, "-fopenmp")) {
        out->threads = LAUNCH_ALL_CORES;
    }
    strings_clear(&flags);
    return ok;
}

static void artifact_free(struct artifact *artifact)
{
    struct task_run *task = artifact->task;
    if (artifact->next_shape) {
        artifact_free(artifact->next_shape);
    }
    if (artifact->served) {
        served_files_release(&task->services->served_files, &artifact->launch.artifact);
    }
    audit_build_free(artifact->audit, task);
    build_clear(&artifact->build);
    launch_clear(&artifact->launch);
    free(artifact->config);
    free(artifact);
    task_run_release(task);
}

// The builder is made by the first build, so that a task with nothing to build costs nothing.
static bool make_builder(struct task_run *task, const struct build_place *place, bool *is_first,
                         struct error *err)
{
    const struct builder_options options = {task->folder, &task->services->options->launcher,
                                            task->source->cache, task->compiler};
    uv_mutex_lock(&task->builder_lock);
    *is_first = !task->builder;
    if (!task->builder && folder_make(task->folder, 0700, err)) {
        task->builder = builder_new(task->problem, &task->device, &options, place, err);
    }
    bool made = task->builder != NULL;
    uv_mutex_unlock(&task->builder_lock);
    return made;
}

// Unless it is to `wait`, it leaves them to any thread that is at it already.
static bool make_helpers(struct task_run *task, const struct build_place *place, bool wait,
                         struct error *err)
{
    if (wait) {
        uv_mutex_lock(&task->helpers_lock);
    } else if (uv_mutex_trylock(&task->helpers_lock) != 0) {
        return true;
    }
    bool made = task->has_helpers || builder_build_helpers(task->builder, place, err);
    task->has_helpers = made;
    uv_mutex_unlock(&task->helpers_lock);
    return made;
}

static void explain_denial(struct artifact *artifact)
{
    struct text *output = &artifact->build.output;
    char *explained = sandbox_explain(artifact->task->services->options->policy, output->data);
    if (explained) {
        text_clear(output);
        text_add(output, explained);
    }
    free(explained);
}

static void build_config(struct artifact *artifact, const struct build_place *place)
{
    const struct problem *problem = artifact->task->problem;
    struct build *build = &artifact->build;
    struct error err;
    uint32_t *config = space_config_new(problem->space);
    space_config_parse(problem->space, artifact->config, config);
    if (task_launch(problem, config, &artifact->launch, &err)) {
        if (build->artifact.length == 0) {
            builder_build(artifact->task->builder, config, place, build);
        }
        artifact->launch.artifact = digest_of(build->artifact.data, build->artifact.length);
        artifact->launch.code_size = build->code_size;
    } else {
        build->status = BUILD_ERROR;
        text_add(&build->output, err.message);
    }
    explain_denial(artifact);
    free(config);
}

// The first build goes straight on to its candidate, and the second sees to the reference. What
// they share never stops for timing, which would be waiting in turn for the builds that wait on it.
static bool build_with_helpers(void *context, struct error *err)
{
    struct artifact *artifact = context;
    struct cores_seat *seat = artifact->seat;
    struct task_run *task = artifact->task;
    const struct build_place place = {seat ? &seat->claim.cpus : NULL, &artifact->released, seat};
    const struct build_place fixed = {place.cpus, .cancel = place.cancel};
    bool is_first = false;
    if (!make_builder(task, &fixed, &is_first, err) ||
        (!is_first && !make_helpers(task, &fixed, false, err))) {
        return false;
    }
    build_config(artifact, &place);
    return make_helpers(task, &fixed, true, err) &&
           (!artifact->audit || artifact->build.status != BUILD_DONE ||
            audit_build_run(artifact->audit, artifact, &place, err));
}

static void compile_shape(struct artifact *artifact, struct cores_seat *seat)
{
    struct error err = {.kind = ERROR_FAILED};
    artifact->seat = seat;
    if (artifact->released ||
        !task_call_confined(artifact->task, build_with_helpers, artifact, &err)) {
        build_clear(&artifact->build);
        artifact->build.status = BUILD_FAULT;
        text_add(&artifact->build.output, err.message);
        artifact->is_fatal = err.kind == ERROR_INPUT;
    }
}

static void compile(void *context, struct cores_seat *seat)
{
    for (struct artifact *artifact = context; artifact; artifact = artifact->next_shape) {
        compile_shape(artifact, seat);
        if (artifact->build.status != BUILD_DONE) {
            break;
        }
    }
}

static void show_try(const struct artifact *artifact)
{
    const struct task_run *task = artifact->task;
    if (task->try_config && !artifact->audit && strcmp(task->try_config, artifact->config) == 0) {
        char *output = task_mask(task, artifact->build.output.data);
        task->settings->observer->try_built(task->settings->context, artifact->build.commands.data,
                                            output);
        free(output);
    }
}

static struct built take_build(struct artifact *artifact, struct error *err)
{
    static const enum built_kind kinds[] = {
        [BUILD_DONE] = BUILT_READY,     [BUILD_ERROR] = BUILT_FAILED,
        [BUILD_TIMEOUT] = BUILT_FAILED, [BUILD_INVALID] = BUILT_INVALID,
        [BUILD_FAULT] = BUILT_FAULT,    [BUILD_OUTDATED] = BUILT_OUTDATED,
    };
    struct task_run *task = artifact->task;
    struct built built = {kinds[artifact->build.status], .message = artifact->build.output.data,
                          .took_ms = artifact->build.took_ms};
    show_try(artifact);
    if (artifact->is_fatal) {
        built.kind = BUILT_FATAL;
    } else if (built.kind == BUILT_READY && !task_make_workload(task, err)) {
        built = (struct built){BUILT_FATAL, .message = err->message};
    } else if (built.kind == BUILT_READY) {
        served_files_add_bytes(&task->services->served_files, &artifact->launch.artifact,
                               &artifact->build.artifact);
        artifact->served = true;
        if (artifact->audit) {
            audit_build_finish(artifact->audit, task);
        }
    } else if (built.kind == BUILT_FAULT) {
        log_warning(task->services->log, "a build will be tried again: %s", built.message);
    }
    return built;
}

// The first shape that did not build speaks for them all.
static struct built take_builds(struct artifact *first, struct error *err)
{
    struct built built = {BUILT_READY, .took_ms = 0};
    for (struct artifact *next = first; next && built.kind == BUILT_READY;
         next = next->next_shape) {
        const struct built before = built;
        built = take_build(next, err);
        built.took_ms += before.took_ms;
        first->task->error_kind = next->is_fatal ? ERROR_INPUT : first->task->error_kind;
    }
    if (built.kind == BUILT_READY) {
        artifact_identify(first, &built.launch);
    }
    return built;
}

static void finish_build(void *context)
{
    struct artifact *artifact = context;
    struct error err;
    const struct built built =
        artifact->released ? (struct built){.kind = BUILT_FAULT} : take_builds(artifact, &err);
    services_notify(
        artifact->task->services,
        &(struct event){.kind = EVENT_BUILT, .id = artifact->candidate, .built = &built});
    artifact->building = false;
    if (artifact->released) {
        artifact_free(artifact);
    }
}

void act_release(struct task_run *task, uint64_t candidate)
{
    struct artifact *artifact = artifact_find(task, candidate);
    if (!artifact) {
        return;
    }
    for (struct artifact *next = artifact; next; next = next->next_shape) {
        map_remove(&next->task->artifacts, &candidate, sizeof candidate);
        next->released = true;
    }
    if (!artifact->building) {
        artifact_free(artifact);
    }
}

static struct artifact *artifact_new(struct task_run *task, const struct build_action *action)
{
    task->holders++;
    struct artifact *artifact = xcalloc(1, sizeof *artifact);
    artifact->task = task;
    artifact->candidate = action->candidate.id;
    artifact->config = xstrdup(action->candidate.config);
    artifact->building = true;
    if (action->for_audit) {
        artifact->audit = audit_build_new(task, action->sanitized);
        artifact->build.artifact = task_built_bytes(task, artifact->config);
    }
    map_put(&task->artifacts, &artifact->candidate, sizeof artifact->candidate, NULL)->pointer =
        artifact;
    artifact->next_shape = task->next_shape ? artifact_new(task->next_shape, action) : NULL;
    return artifact;
}

void act_build(struct task_run *task, const struct build_action *action)
{
    task->holders++;
    act_release(task, action->candidate.id); // An attempt that met a fault.
    compile_pool_add(task->services->compilers,
                     (struct compile_work){compile, finish_build, artifact_new(task, action)});
    task_run_release(task);
}
