// Resolves a spec on one shape, and on one configuration.
#include <inttypes.h>

#include "base/file.h"
#include "space/spec/args.h"
#include "space/spec/data_file.h"
#include "space/spec/element.h"
#include "space/spec/geometry.h"
#include "space/spec/inventory.h"
#include "space/spec/series.h"

enum {
    MOST_THREADS = 4096
};

static const int64_t largest_buffer = INT64_C(1) << 40;

// What may differ between configurations.
struct problem_formulas {
    struct formula *threads; // Null for one.
    struct formula **args;   // A scalar's value, a scratch buffer's size, or null.
    struct geometry *geometry;
    struct series *(*fills)[2]; // For each arg, its inputs and its expected outputs, or null.
};

// `config` may be null, here and below, if the formula uses no knobs.
static bool evaluate_element(const struct formula *formula, const uint32_t *config,
                             enum element_type type, struct arg_value *out, struct error *err)
{
    if (element_infos[type].is_real) {
        return formula_real(formula, config, &out->real, err) &&
               element_check(type, out->real, err);
    }
    return formula_integer(formula, config, &out->integer, err) &&
           element_check(type, (double)out->integer, err);
}

static bool evaluate_count(const struct formula *formula, const uint32_t *config, int64_t least,
                           int64_t most, int64_t *out, struct error *err)
{
    return formula_integer(formula, config, out, err) &&
           ((*out >= least && *out <= most) ||
            error_input(err, "this comes to %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                        *out, least, most));
}

// A scalar's value or a buffer's count.
static bool evaluate_arg(const struct formula *formula, const uint32_t *config,
                         const struct spec_arg *arg, struct arg_value *out, struct error *err)
{
    if (arg->role == ARG_SCALAR) {
        return evaluate_element(formula, config, arg->type, out, err);
    }
    int64_t most = largest_buffer / (int64_t)element_infos[arg->type].size;
    return evaluate_count(formula, config, arg->role != ARG_SCRATCH, most, &out->integer, err);
}

static bool located(bool ok, const struct json *value, struct error *err)
{
    if (!ok) {
        json_locate(value, err);
    }
    return ok;
}

// A formula for something that all candidates share.
static struct formula *fixed_formula(const struct problem *problem, const struct json *source,
                                     struct error *err)
{
    struct formula *formula = formula_new(problem->space, source, err);
    if (formula && formula_uses_knobs(formula)) {
        formula_free(formula);
        (void)json_error(source, err,
                         "this is the same for all candidates, so it cannot use a knob; "
                         "a scalar's value, a scratch buffer's size and \"threads\" can");
        return NULL;
    }
    return formula;
}

static bool resolve_amount(struct problem *problem, const struct json *object, struct error *err)
{
    const struct spec_arg *arg = &problem->spec->args[object->index];
    if (arg->is_returned) {
        problem->workload.args[object->index].count = 1;
        return true;
    }
    struct json source = json_member(object, arg->role == ARG_SCALAR ? "value" : "size");
    bool may_vary = arg->role == ARG_SCALAR || arg->role == ARG_SCRATCH;
    struct formula *formula =
        may_vary ? formula_new(problem->space, &source, err) : fixed_formula(problem, &source, err);
    struct arg_value amount = {0};
    bool ok = formula && (formula_uses_knobs(formula) ||
                          located(evaluate_arg(formula, NULL, arg, &amount, err), &source, err));
    if (may_vary) {
        problem->formulas->args[object->index] = formula;
    } else {
        problem->workload.args[object->index].count = amount.integer;
        formula_free(formula);
    }
    return ok;
}

static bool resolve_element(const struct problem *problem, const struct json *source,
                            enum element_type type, double *out, struct error *err)
{
    struct formula *formula = fixed_formula(problem, source, err);
    struct arg_value value = {0};
    bool ok = formula && located(evaluate_element(formula, NULL, type, &value, err), source, err);
    *out = element_infos[type].is_real ? value.real : (double)value.integer;
    formula_free(formula);
    return ok;
}

static bool resolve_range(const struct problem *problem, const struct json *object,
                          struct workload_arg *arg, struct error *err)
{
    struct json range = json_member(object, "range");
    struct json low = range.item ? json_first(&range) : json_member(object, "fill");
    struct json high = range.item ? json_next(&low) : low;
    arg->has_range = low.item != NULL;
    return !arg->has_range || (resolve_element(problem, &low, arg->type, &arg->low, err) &&
                               resolve_element(problem, &high, arg->type, &arg->high, err) &&
                               (arg->low <= arg->high ||
                                json_error(&range, err, "the lowest, %g, is above the highest, %g",
                                           arg->low, arg->high)));
}

// A "fill" that is one number needs no series, and is a range.
static bool resolve_fills(struct problem *problem, const struct json *object,
                          struct workload_arg *arg, struct error *err)
{
    struct series **fills = problem->formulas->fills[object->index];
    struct json fill = json_member(object, "fill");
    struct json expected = json_member(object, "expected_fill");
    if (expected.item && !(fills[1] = series_new(problem->space, &expected, arg, err))) {
        return false;
    }
    if (!series_uses_index(problem->space, &fill)) {
        return resolve_range(problem, object, arg, err);
    }
    fills[0] = series_new(problem->space, &fill, arg, err);
    return fills[0] != NULL;
}

static bool resolve_data(const struct problem *problem, const struct spec_manifest *manifest,
                         const struct json *object, const char *key, struct arg_data *out,
                         struct error *err)
{
    struct json name = json_member(object, key);
    if (!name.item) {
        return true;
    }
    const struct workload_arg *arg = &problem->workload.args[object->index];
    char *path = path_join(problem->spec->folder, name.item->valuestring);
    char *normal = path_normal(problem->spec->folder, name.item->valuestring);
    for (size_t i = 0; i < manifest->file_count; i++) {
        if (strcmp(manifest->files[i].path, normal) == 0) {
            out->file = manifest->files[i].digest;
        }
    }
    bool ok = data_file_check(path, arg->type, arg->count, &out->offset, err);
    free(normal);
    free(path);
    return located(ok, &name, err);
}

static bool resolve_args(struct problem *problem, const struct spec_manifest *manifest,
                         const struct json *root, struct error *err)
{
    struct workload *workload = &problem->workload;
    struct json args = json_member(root, "args");
    JSON_EACH(object, &args) {
        const struct spec_arg *given = &problem->spec->args[object.index];
        struct workload_arg *arg = ARRAY_PUSH(workload->args, workload->arg_count);
        *arg = (struct workload_arg){
            .name = xstrdup(given->name),
            .type = given->type,
            .role = given->role,
            .memory = given->memory,
            .rtol = given->rtol,
            .atol = given->atol,
            .partial = given->partial,
        };
        if (!resolve_amount(problem, &object, err) || !resolve_fills(problem, &object, arg, err) ||
            !resolve_data(problem, manifest, &object, "file", &arg->input, err) ||
            !resolve_data(problem, manifest, &object, "expected", &arg->expected, err)) {
            return false;
        }
        workload->reference_is_candidate |= arg_is_output(given) && !given->expected &&
                                            !problem->formulas->fills[object.index][1] &&
                                            !problem->spec->reference;
    }
    return true;
}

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
            located(evaluate_count(formula, NULL, 1, MOST_THREADS, &threads, err), &source, err));
}

static bool resolve_flops(struct problem *problem, const struct json *root, struct error *err)
{
    struct json source = json_member(root, "flops");
    return !source.item ||
           (resolve_element(problem, &source, ELEMENT_DOUBLE, &problem->flops, err) &&
            (problem->flops >= 0 || json_error(&source, err, "this cannot be negative")));
}

static void resolve_command(struct problem *problem, const struct spec_manifest *manifest)
{
    const struct spec_command *command = problem->spec->command;
    xstrset(&problem->workload.backend, "command");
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
        .backend = xstrdup(spec_is_for_gpu(spec) ? spec->language : "cpu"),
        .libraries = xmemdup(manifest->libraries, manifest->library_count * sizeof(struct digest)),
        .library_count = manifest->library_count,
        .cold_cache = spec->cold_cache,
        .timeout_s = spec->timeout_s,
        .build_timeout_s = spec->build_timeout_s,
    };
    if (spec->command) {
        resolve_command(problem, manifest);
    }
    struct json root = json_root(spec->document);
    bool has_macros = strcmp(spec->language, "command") != 0;
    if ((has_macros && !space_check_macros(space, err)) ||
        !resolve_args(problem, manifest, &root, err) || !resolve_threads(problem, &root, err) ||
        !resolve_flops(problem, &root, err) ||
        !(problem->formulas->geometry = geometry_new(space, &root, err))) {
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
    bool ok = !formulas->threads ||
              evaluate_count(formulas->threads, config, 1, MOST_THREADS, &threads, err) ||
              error_wrap(err, "%s: threads", spec->path);
    ok = ok && (geometry_evaluate(formulas->geometry, config, out, err) ||
                error_wrap(err, "%s", spec->path));
    for (size_t i = 0; ok && i < spec->arg_count; i++) {
        ok = !formulas->args[i] ||
             evaluate_arg(formulas->args[i], config, &spec->args[i], &values[i], err) ||
             error_wrap(err, "%s: args[%zu].%s", spec->path, i,
                        spec->args[i].role == ARG_SCALAR ? "value" : "size");
    }
    if (!ok) {
        free(values);
        return false;
    }
    out->threads = threads;
    out->values = values;
    out->value_count = spec->arg_count;
    return true;
}

bool problem_fill(const struct problem *problem, size_t arg, bool expected, struct text *out,
                  struct error *err)
{
    const struct series *series = problem->formulas->fills[arg][expected];
    return !series || series_write(series, out, err) ||
           error_wrap(err, "args[%zu].%s", arg, expected ? "expected_fill" : "fill");
}
