#include "daemon/tasks/audit.h"

#include "space/spec/audit.h"

// These trap, and so need no library.
static const char *const sanitizer_flags[] = {
    "-fsanitize=signed-integer-overflow,float-cast-overflow,shift-exponent,bounds",
    "-fsanitize-undefined-trap-on-error",
};

struct audit_file {
    struct text bytes;
    struct digest digest;
};

struct audit_build {
    char *default_config;
    char *reference_config; // Whose scalars and scratch the reference takes.
    bool wants_sanitized;
    struct text baseline;
    struct audit_file *files;
    size_t file_count;
    bool is_offered;
    struct audit_plan plan;
    struct audit_size reduced; // If it has a shape, the audit is held on this.
};

static bool has_launch(const void *pointer, const void *launch)
{
    const struct artifact *artifact = pointer;
    return artifact->served && launch_equal(&artifact->launch, launch);
}

struct audit_build *audit_build_new(const struct task_run *task, bool wants_sanitized)
{
    struct audit_build *audit = xcalloc(1, sizeof *audit);
    audit->default_config = space_config_json(task->problem->space, task->default_config);
    audit->wants_sanitized = wants_sanitized;
    audit->baseline = task_built_bytes(task, audit->default_config);
    const struct artifact *reference_candidate =
        map_search(&task->artifacts, has_launch, &task->workload.reference);
    audit->reference_config =
        xstrdup(reference_candidate ? reference_candidate->config : audit->default_config);
    return audit;
}

void audit_build_free(struct audit_build *audit, struct task_run *task)
{
    if (!audit) {
        return;
    }
    for (size_t i = 0; i < audit->file_count; i++) {
        if (audit->is_offered) {
            served_files_release(&task->services->served_files, &audit->files[i].digest);
        }
        text_clear(&audit->files[i].bytes);
    }
    audit_plan_clear(&audit->plan);
    audit_size_clear(&audit->reduced);
    text_clear(&audit->baseline);
    free(audit->files);
    free(audit->reference_config);
    free(audit->default_config);
    free(audit);
}

// Takes over `bytes`, and leaves `digest` alone if there are none.
static void add_file(struct audit_build *audit, struct text *bytes, struct digest *digest)
{
    if (bytes->length > 0) {
        *digest = digest_of(bytes->data, bytes->length);
        *ARRAY_PUSH(audit->files, audit->file_count) = (struct audit_file){*bytes, *digest};
        *bytes = (struct text){0};
    }
}

static bool launch_config(const struct problem *problem, const char *json,
                          const struct digest *artifact, struct launch *out)
{
    uint32_t *config = space_config_new(problem->space);
    bool ok = space_config_parse(problem->space, json, config) &&
              task_launch(problem, config, out, &(struct error){0});
    out->artifact = ok ? *artifact : out->artifact;
    free(config);
    return ok;
}

static bool launch_reference(const struct problem *problem, const char *json, struct launch *out)
{
    uint32_t *config = space_config_new(problem->space);
    bool ok = space_config_parse(problem->space, json, config) &&
              problem_launch_reference(problem, config, out, &(struct error){0});
    free(config);
    return ok;
}

// A default that does not build leaves the reference to compare with.
static bool build_baseline(struct audit_build *audit, const struct task_run *task,
                           const struct build_place *place, struct error *err)
{
    struct build build = {0};
    if (audit->baseline.length == 0) {
        builder_build(task->builder, task->default_config, place, &build);
    }
    struct digest artifact = {0};
    add_file(audit, audit->baseline.length ? &audit->baseline : &build.artifact, &artifact);
    launch_config(task->problem, audit->default_config, &artifact, &audit->plan.baseline);
    bool ok = build.status != BUILD_FAULT || error_failed(err, "%s", build.output.data);
    build_clear(&build);
    return ok;
}

// The same spec with more flags. A compiler that lacks them gives no artifact.
static void build_sanitized(struct audit_build *audit, const struct task_run *task,
                            const struct build_place *place)
{
    struct spec spec = *task->problem->spec;
    struct problem problem = *task->problem;
    problem.spec = &spec;
    spec.setup = NULL;
    spec.flags = (struct strings){0};
    strings_add_all(&spec.flags, &task->problem->spec->flags);
    for (size_t i = 0; i < COUNT_OF(sanitizer_flags); i++) {
        strings_add(&spec.flags, sanitizer_flags[i]);
    }
    struct text bytes =
        side_build(task, &problem, spec.reference ? NULL : audit->default_config, place);
    add_file(audit, &bytes, &audit->plan.sanitized);
    text_clear(&bytes);
    strings_clear(&spec.flags);
}

static bool add_fills(struct audit_build *audit, const struct problem *problem,
                      struct workload *workload)
{
    bool ok = true;
    for (size_t i = 0; ok && i < 2 * workload->arg_count; i++) {
        struct workload_arg *arg = &workload->args[i / 2];
        struct text bytes = {0};
        ok = problem_fill(problem, i / 2, i % 2, &bytes, &(struct error){0});
        add_file(audit, &bytes, i % 2 ? &arg->expected.file : &arg->input.file);
        text_clear(&bytes);
    }
    return ok;
}

// Clear `out` whatever the result.
static bool make_size(struct audit_build *audit, const struct artifact *artifact,
                      const struct other_size *other, struct audit_size *out)
{
    const struct problem *problem = other->problem;
    const struct digest *baseline = &audit->plan.baseline.artifact;
    const struct digest none = {0};
    *out = (struct audit_size){shape_text(&problem->shape), other->kind,
                               .workload = workload_copy(&problem->workload)};
    bool ok =
        launch_config(problem, artifact->config, &artifact->launch.artifact, &out->contender) &&
        launch_config(problem, audit->default_config, other->admits_default ? baseline : &none,
                      &out->baseline) &&
        launch_config(problem, audit->default_config, &none, &out->workload.setup) &&
        launch_config(problem, audit->reference_config, &none, &out->workload.reference) &&
        launch_reference(problem, audit->default_config, &out->workload.reference) &&
        add_fills(audit, problem, &out->workload);
    launch_clear_grids(&out->workload.setup);
    return ok;
}

// A size on which the spec's expressions fail is left out.
static void add_size(struct audit_build *audit, const struct artifact *artifact,
                     const struct other_size *other, bool is_for_library)
{
    struct audit_size size;
    if (make_size(audit, artifact, other, &size)) {
        size.is_for_library = is_for_library;
        *ARRAY_PUSH(audit->plan.sizes, audit->plan.size_count) = size;
    } else {
        audit_size_clear(&size);
    }
}

static bool builds_alike(const struct task_run *task, const struct problem *other,
                         const char *config, const struct digest *artifact,
                         const struct build_place *place)
{
    struct text bytes = side_build(task, other, config, place);
    struct digest digest = digest_of(bytes.data, bytes.length);
    text_clear(&bytes);
    return digest_equal(&digest, artifact);
}

// A generator is told the shape, so its code serves other sizes only if it makes no use of that.
static bool serves_other_size(const struct audit_build *audit, const struct artifact *artifact,
                              const struct problem *other, const struct build_place *place)
{
    const struct task_run *task = artifact->task;
    return !other->spec->generate.count ||
           (builds_alike(task, other, artifact->config, &artifact->launch.artifact, place) &&
            builds_alike(task, other, audit->default_config, &audit->plan.baseline.artifact,
                         place));
}

bool audit_build_run(struct audit_build *audit, const struct artifact *artifact,
                     const struct build_place *place, struct error *err)
{
    const struct task_run *task = artifact->task;
    if (!build_baseline(audit, task, place, err)) {
        return false;
    }
    bool can_sanitize = spec_backend(task->problem->spec)->audit_checks & AUDIT_SANITIZER;
    audit->plan.may_ask_for_sanitized = can_sanitize && !audit->wants_sanitized;
    if (can_sanitize && audit->wants_sanitized) {
        build_sanitized(audit, task, place);
    }
    const struct other_size reduced = {task->reduced_problem, .admits_default = true};
    if (reduced.problem && !make_size(audit, artifact, &reduced, &audit->reduced)) {
        audit_size_clear(&audit->reduced);
        audit->reduced = (struct audit_size){0};
    }
    struct other_sizes sizes = other_sizes_choose(
        audit->reduced.shape ? reduced.problem : task->problem, &task->source->manifest,
        &task->device, artifact->config, audit->default_config);
    bool serves =
        sizes.count > 0 && serves_other_size(audit, artifact, sizes.items[0].problem, place);
    for (size_t i = 0; serves && i < sizes.count; i++) {
        add_size(audit, artifact, &sizes.items[i], i < sizes.runtime_count);
    }
    other_sizes_clear(&sizes);
    return true;
}

void audit_build_finish(struct audit_build *audit, struct task_run *task)
{
    const struct workload *tuned = &task->workload;
    for (size_t i = 0; i < audit->file_count; i++) {
        served_files_add_bytes(&task->services->served_files, &audit->files[i].digest,
                               &audit->files[i].bytes);
    }
    audit->is_offered = true;
    for (size_t i = 0; i < audit->plan.size_count + (audit->reduced.shape != NULL); i++) {
        struct audit_size *size =
            i < audit->plan.size_count ? &audit->plan.sizes[i] : &audit->reduced;
        size->workload.setup.artifact = tuned->setup.artifact;
        size->workload.screen.artifact = tuned->screen.artifact;
        // A configuration cannot be the reference on a size that the constraints deny it.
        if (!tuned->reference_is_candidate || digest_is_set(&size->baseline.artifact) ||
            !digest_is_set(&audit->plan.baseline.artifact)) {
            size->workload.reference.artifact = tuned->reference.artifact;
        }
    }
}

const char *audit_build_fill_order(const struct audit_build *audit, struct order *order)
{
    order->audit = audit->plan;
    if (audit->reduced.shape) {
        order->workload = audit->reduced.workload;
        order->launches[0] = audit->reduced.contender;
        order->audit.baseline = audit->reduced.baseline;
    }
    return audit->reduced.shape;
}
