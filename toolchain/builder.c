// What building has in common for all toolchains: folders, generators and the second attempt.
#include <math.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "toolchain/fixed_task.h"
#include "toolchain/generator.h"

// The toolchain as it is set up for one compiler.
struct instance {
    struct fixed_task fixed;
    char *folder;
    void *state;
};

struct builder {
    const struct toolchain_ops *ops;
    struct instance *instances; // One for each compiler.
    size_t instance_count;
    struct build_task task;
    struct device device;
    char *folder;
    struct strings launcher;
    uint32_t *default_config;
    struct text setup;
    struct text reference;
    struct text screen;
    struct text *fills; // For each arg, its inputs and then its expected outputs.
    size_t fill_count;
};

static const struct instance *instance_for(const struct builder *builder, const uint32_t *config)
{
    return &builder->instances[fixed_task_index(builder->task.problem, config)];
}

// Turns a failed attempt into an error: the user's, unless the surroundings failed.
static bool report_failure(const struct attempt *attempt, struct error *err)
{
    const struct text *output = &attempt->out->output;
    int length = (int)output->length - text_ends_with(output->data, "\n");
    error_set(err, attempt->out->status == BUILD_FAULT ? ERROR_FAILED : ERROR_INPUT, "%.*s", length,
              output->data);
    return false;
}

struct digest build_recipe(const struct build_task *task, const uint32_t *config, const char *what)
{
    const struct problem *problem = task->problem;
    struct strings words = {0};
    strings_add(&words, what);
    strings_add(&words, task->compiler ? task->compiler : "");
    strings_add_owned(&words, device_kind(task->device));
    if (config) {
        toolchain_flags(problem->spec, problem->space, &problem->shape, config, &words);
        spec_macros(problem->spec, problem->space, &problem->shape, config, &words);
    }
    if (config && problem->spec->steps) { // Its arguments may name any knob or variable.
        toolchain_values(problem->space, &problem->shape, config, &words);
    }
    struct hasher *hasher = hasher_new();
    for (size_t i = 0; i < words.count; i++) {
        hasher_add_text(hasher, words.items[i]);
    }
    strings_clear(&words);
    return hasher_finish(hasher);
}

static bool build_helper(struct builder *builder, struct attempt *attempt, const char *role,
                         const char *source, const char *entry, struct text *artifact,
                         struct error *err)
{
    if (!source) {
        return true;
    }
    const struct digest recipe = build_recipe(&builder->task, builder->default_config, role);
    if (!build_cache_recall(builder->task.cache, &recipe, attempt->out) &&
        !builder->ops->build_helper(instance_for(builder, builder->default_config)->state, attempt,
                                    source, entry)) {
        report_failure(attempt, err);
        return error_wrap(err, "build the %s '%s'", role, source);
    }
    build_cache_keep(builder->task.cache, &recipe, attempt->out);
    *artifact = attempt->out->artifact;
    attempt->out->artifact = (struct text){0};
    return true;
}

// `build` may be null.
static bool build_part(struct builder *builder, struct attempt *attempt,
                       bool (*build)(void *, struct attempt *), const char *action,
                       struct text *artifact, struct error *err)
{
    if (!build) {
        return true;
    }
    if (!build(instance_for(builder, builder->default_config)->state, attempt)) {
        report_failure(attempt, err);
        return error_wrap(err, "%s", action);
    }
    *artifact = attempt->out->artifact;
    attempt->out->artifact = (struct text){0};
    return true;
}

static bool work_out_fills(struct builder *builder, struct error *err)
{
    const struct problem *problem = builder->task.problem;
    for (size_t i = 0; i < 2 * problem->spec->arg_count; i++) {
        if (!problem_fill(problem, i / 2, i % 2, ARRAY_PUSH(builder->fills, builder->fill_count),
                          err)) {
            return false;
        }
    }
    return true;
}

static bool add_instance(struct builder *builder, const struct build_place *place,
                         struct error *err)
{
    size_t index = builder->instance_count++;
    struct instance *instance = &builder->instances[index];
    struct build_task *task = &instance->fixed.task;
    fixed_task_init(&instance->fixed, &builder->task, index);
    if (index > 0) {
        task->folder = instance->folder = xformat("%s/compiler%zu", builder->folder, index);
        if (mkdir(task->folder, 0777) != 0) {
            return error_errno(err, "make the folder '%s'", task->folder);
        }
    }
    struct build build;
    struct attempt attempt;
    if (attempt_begin(&attempt, task->problem->spec, builder->folder, place, &build)) {
        instance->state = builder->ops->create(task, &attempt);
    }
    bool ok = instance->state || report_failure(&attempt, err);
    attempt_end(&attempt);
    build_clear(&build);
    return ok;
}

static bool prepare(struct builder *builder, const struct build_place *place, struct error *err)
{
    size_t count = fixed_task_count(builder->task.problem);
    builder->instances = xcalloc(count, sizeof *builder->instances);
    bool ok = true;
    while (ok && builder->instance_count < count) {
        ok = add_instance(builder, place, err);
    }
    return ok && work_out_fills(builder, err);
}

static void clear_helpers(struct builder *builder)
{
    text_clear(&builder->setup);
    text_clear(&builder->reference);
    text_clear(&builder->screen);
}

static bool finish_instances(struct builder *builder, struct attempt *attempt, struct error *err)
{
    const struct spec *usual = attempt->spec;
    bool ok = true;
    for (size_t i = 0; ok && builder->ops->finish && i < builder->instance_count; i++) {
        attempt->spec = builder->instances[i].fixed.task.problem->spec;
        ok = builder->ops->finish(builder->instances[i].state, attempt);
    }
    attempt->spec = usual;
    return ok || report_failure(attempt, err);
}

static bool build_each_helper(struct builder *builder, struct attempt *attempt, struct error *err)
{
    const struct spec *spec = attempt->spec;
    clear_helpers(builder);
    return build_part(builder, attempt, builder->ops->build_shared, "pack the spec's files",
                      &builder->setup, err) &&
           build_helper(builder, attempt, "set-up", spec->setup, "setup", &builder->setup, err) &&
           build_helper(builder, attempt, "reference", spec->reference, spec->entry,
                        &builder->reference, err) &&
           build_part(builder, attempt, builder->ops->build_screen,
                      "build the kernel that checks outputs", &builder->screen, err);
}

static bool run_step(struct builder *builder, const struct build_place *place,
                     bool (*step)(struct builder *, struct attempt *, struct error *),
                     struct error *err)
{
    const struct spec *spec =
        instance_for(builder, builder->default_config)->fixed.task.problem->spec;
    struct build build;
    struct attempt attempt;
    bool ok = attempt_begin(&attempt, spec, builder->folder, place, &build)
                  ? step(builder, &attempt, err)
                  : report_failure(&attempt, err);
    attempt_end(&attempt);
    build_clear(&build);
    return ok;
}

// Finishing waits for work in the background, so it comes last. Its error is the one to give, since
// a kernel that does not fit the spec is a likely cause of a helper's failure.
bool builder_build_helpers(struct builder *builder, const struct build_place *place,
                           struct error *err)
{
    bool has_helpers = run_step(builder, place, build_each_helper, err);
    return run_step(builder, place, finish_instances, err) && has_helpers;
}

struct builder *builder_new(const struct problem *problem, const struct device *device,
                            const struct builder_options *options, const struct build_place *place,
                            struct error *err)
{
    const struct toolchain_ops *ops = toolchain_find(problem->spec, err);
    if (!ops) {
        return NULL;
    }
    struct builder *builder = xcalloc(1, sizeof *builder);
    builder->ops = ops;
    builder->device = device_copy(device);
    builder->default_config = space_config_new(problem->space);
    if (options->launcher) {
        strings_add_all(&builder->launcher, options->launcher);
    }
    builder->folder = realpath(options->folder, NULL);
    builder->task = (struct build_task){problem,
                                        &builder->device,
                                        builder->folder,
                                        &builder->launcher,
                                        builder->default_config,
                                        ops->shares_builds ? options->cache : NULL,
                                        .compiler = options->compiler};
    bool ok = (builder->folder || error_errno(err, "use the folder '%s'", options->folder)) &&
              space_default(problem->space, builder->default_config, err) &&
              prepare(builder, place, err);
    if (!ok) {
        builder_free(builder);
        return NULL;
    }
    return builder;
}

void builder_free(struct builder *builder)
{
    if (!builder) {
        return;
    }
    for (size_t i = 0; i < builder->instance_count; i++) {
        struct instance *instance = &builder->instances[i];
        if (instance->state) {
            builder->ops->destroy(instance->state);
        }
        fixed_task_clear(&instance->fixed);
        free(instance->folder);
    }
    free(builder->instances);
    device_clear(&builder->device);
    free(builder->folder);
    strings_clear(&builder->launcher);
    free(builder->default_config);
    clear_helpers(builder);
    for (size_t i = 0; i < builder->fill_count; i++) {
        text_clear(&builder->fills[i]);
    }
    free(builder->fills);
    free(builder);
}

const struct text *builder_setup(const struct builder *builder)
{
    return &builder->setup;
}

const struct text *builder_reference(const struct builder *builder)
{
    return &builder->reference;
}

const struct text *builder_screen(const struct builder *builder)
{
    return &builder->screen;
}

const struct text *builder_fill(const struct builder *builder, size_t arg, bool expected)
{
    return &builder->fills[2 * arg + expected];
}

// A clock that stands while the build does, for timing.
static double running_ms(const struct build_place *place)
{
    return (double)clock_now_ns() / 1e6 - (place->seat ? (double)place->seat->yielded_ms : 0);
}

// Whatever came of a build, it may have been another compiler's doing.
static void confirm_compiler(const struct toolchain_ops *ops, const struct instance *instance,
                             struct attempt *attempt)
{
    if (attempt->out->status != BUILD_FAULT &&
        !(ops->is_untouched && ops->is_untouched(instance->state))) {
        toolchain_confirm(&instance->fixed.task, attempt);
    }
}

static void build_once(struct builder *builder, const uint32_t *config,
                       const struct build_place *place, struct build *out)
{
    const struct instance *instance = instance_for(builder, config);
    const struct problem *problem = instance->fixed.task.problem;
    double started_ms = running_ms(place);
    char *generated = NULL;
    struct attempt attempt;
    bool ready = attempt_begin(&attempt, problem->spec, builder->folder, place, out) &&
                 (!spec_has_generator(problem->spec) ||
                  (generated = generator_run(&attempt, problem, config)));
    const struct digest recipe = build_recipe(&builder->task, config, generated ? generated : "");
    if (!ready || !build_cache_recall(builder->task.cache, &recipe, out)) {
        if (ready) {
            builder->ops->build(instance->state, &attempt, config, generated);
        }
        out->took_ms = fmax(running_ms(place) - started_ms, 0);
        confirm_compiler(builder->ops, instance, &attempt);
        build_cache_keep(builder->task.cache, &recipe, out);
    }
    free(generated);
    attempt_end(&attempt);
}

void builder_build(struct builder *builder, const uint32_t *config, const struct build_place *place,
                   struct build *out)
{
    build_once(builder, config, place, out);
    if (out->status == BUILD_TIMEOUT) {
        build_clear(out);
        build_once(builder, config, place, out);
    }
}

void build_clear(struct build *build)
{
    text_clear(&build->artifact);
    text_clear(&build->commands);
    text_clear(&build->output);
}
