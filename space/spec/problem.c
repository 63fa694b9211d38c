// Resolves a spec on one shape, and on one configuration.
#include "space/spec/problem_formulas.h"
#include "space/spec/reduced.h"
#include "space/spec/start.h"
#include "space/spec/type_knob.h"

enum {
    MOST_THREADS = 4096
};

static bool resolve_threads(struct problem *problem, const struct json *root, struct error *err)
{
    struct json source = json_member(root, "threads");
    if (!source.item) {
        return true;
    }
    struct formula *formula = problem->formulas->threads =
        formula_new(problem->space, &source, err);
    int64_t threads;
    return formula &&
           (formula_uses_knobs(formula) ||
            json_located(problem_evaluate_count(formula, NULL, 1, MOST_THREADS, &threads, err),
                         &source, err));
}

static bool resolve_flops(struct problem *problem, const struct json *root, struct error *err)
{
    struct json source = json_member(root, "flops");
    return !source.item ||
           (problem_resolve_element(problem, &source, ELEMENT_DOUBLE, &problem->flops, err) &&
            (problem->flops >= 0 || json_error(&source, err, "this cannot be negative")));
}

static void resolve_steps(struct problem *problem, const struct spec_manifest *manifest)
{
    const struct spec_command *command = problem->spec->steps;
    problem->workload.reference_is_candidate = command->checksum.name && !command->expected;
    for (size_t i = 0; i < manifest->file_count; i++) {
        if (manifest->files[i].path[0] != '/') {
            strings_add(&problem->files, manifest->files[i].path);
        }
    }
}

struct problem *problem_new(const struct spec *spec, const struct spec_manifest *manifest,
                            const struct shape *shape, struct error *err)
{
    return problem_new_on(spec, manifest, shape, NULL, err);
}

struct problem *problem_new_on(const struct spec *spec, const struct spec_manifest *manifest,
                               const struct shape *shape, const struct device *device,
                               struct error *err)
{
    struct space *space = spec_space_on(spec, shape, device, err);
    if (!space) {
        return NULL;
    }
    struct problem *problem = xcalloc(1, sizeof *problem);
    *problem = (struct problem){.spec = spec, .shape = shape_copy(shape), .space = space};
    problem->formulas = xcalloc(1, sizeof *problem->formulas);
    problem->formulas->args = xcalloc(spec->arg_count, sizeof *problem->formulas->args);
    problem->formulas->fills = xcalloc(spec->arg_count, sizeof *problem->formulas->fills);
    problem->workload = (struct workload){
        .backend = xstrdup(spec_backend(spec)->name),
        .version = manifest->version,
        .libraries = xmemdup(manifest->libraries, manifest->library_count * sizeof(struct digest)),
        .library_count = manifest->library_count,
        .has_check = spec->check != NULL,
        .cold_cache = spec->cold_cache,
        .forgives_noise = spec->is_derived,
        .one_caller = !spec->reentrant,
        .timeout_s = reduction_timeout_s(spec, shape),
        .build_timeout_s = spec->build_timeout_s,
    };
    if (spec->steps) {
        resolve_steps(problem, manifest);
    }
    struct json root = json_root(spec->document);
    bool has_macros = !spec->command;
    if ((has_macros && !space_check_macros(space, err)) || !start_check(spec, space, err) ||
        !problem_resolve_args(problem, manifest, &root, err) ||
        !resolve_threads(problem, &root, err) || !resolve_flops(problem, &root, err) ||
        !(problem->formulas->geometry = geometry_new(spec, space, false, err)) ||
        !(problem->formulas->reference_geometry = geometry_new(spec, space, true, err))) {
        error_prefix(err, "%s", spec->path);
        problem_free(problem);
        return NULL;
    }
    return problem;
}

void problem_free(struct problem *problem)
{
    if (!problem) {
        return;
    }
    for (size_t i = 0; i < problem->workload.arg_count; i++) {
        formula_free(problem->formulas->args[i]);
        series_free(problem->formulas->fills[i][0]);
        series_free(problem->formulas->fills[i][1]);
    }
    geometry_free(problem->formulas->geometry);
    geometry_free(problem->formulas->reference_geometry);
    free(problem->formulas->fills);
    formula_free(problem->formulas->threads);
    free(problem->formulas->args);
    free(problem->formulas);
    strings_clear(&problem->files);
    workload_clear(&problem->workload);
    space_free(problem->space);
    shape_clear(&problem->shape);
    free(problem);
}

bool problem_launch(const struct problem *problem, const uint32_t *config, struct launch *out,
                    struct error *err)
{
    const struct spec *spec = problem->spec;
    const struct problem_formulas *formulas = problem->formulas;
    struct arg_value *values = xcalloc(spec->arg_count, sizeof *values);
    int64_t threads = 1;
    out->grids = NULL;
    out->grid_count = 0;
    bool ok = !formulas->threads ||
              problem_evaluate_count(formulas->threads, config, 1, MOST_THREADS, &threads, err) ||
              error_wrap(err, "%s: threads", spec->path);
    ok = ok && (geometry_evaluate(formulas->geometry, config, out, err) ||
                error_wrap(err, "%s", spec->path));
    for (size_t i = 0; ok && i < spec->arg_count; i++) {
        ok = !formulas->args[i] ||
             problem_evaluate_arg(formulas->args[i], config, &spec->args[i], &values[i], err) ||
             error_wrap(err, "%s: args[%zu].%s", spec->path, i,
                        spec->args[i].role == ARG_SCALAR ? "value" : "size");
    }
    if (!ok) {
        free(values);
        launch_clear_grids(out);
        return false;
    }
    out->threads = threads;
    type_knob_set_values(problem, config, values);
    out->values = values;
    out->value_count = spec->arg_count;
    return true;
}

bool problem_launch_reference(const struct problem *problem, const uint32_t *config,
                              struct launch *launch, struct error *err)
{
    return !problem->spec->reference ||
           geometry_evaluate(problem->formulas->reference_geometry, config, launch, err) ||
           error_wrap(err, "%s: reference", problem->spec->path);
}

bool problem_fill(const struct problem *problem, size_t arg, bool expected, struct text *out,
                  struct error *err)
{
    const struct series *series = problem->formulas->fills[arg][expected];
    return !series || series_write(series, out, err) ||
           error_wrap(err, "args[%zu].%s", arg, expected ? "expected_fill" : "fill");
}
