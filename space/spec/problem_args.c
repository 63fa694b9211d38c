// Resolves a spec's args on one shape: their sizes, values, ranges and files.
#include <inttypes.h>

#include "base/file.h"
#include "space/spec/args.h"
#include "space/spec/data_file.h"
#include "space/spec/element.h"
#include "space/spec/problem_formulas.h"

static const int64_t largest_buffer = INT64_C(1) << 40;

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

bool problem_evaluate_count(const struct formula *formula, const uint32_t *config, int64_t least,
                            int64_t most, int64_t *out, struct error *err)
{
    return formula_integer(formula, config, out, err) &&
           ((*out >= least && *out <= most) ||
            error_input(err, "this comes to %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                        *out, least, most));
}

bool problem_evaluate_arg(const struct formula *formula, const uint32_t *config,
                          const struct spec_arg *arg, struct arg_value *out, struct error *err)
{
    if (arg->role == ARG_SCALAR) {
        return evaluate_element(formula, config, arg->type, out, err) &&
               (arg->layout.kind != TYPE_BOOL || arg->into || out->integer <= 1 ||
                error_input(err, "a bool is 0 or 1"));
    }
    int64_t most = largest_buffer / (int64_t)arg->layout.size;
    bool ok =
        problem_evaluate_count(formula, config, arg->role != ARG_SCRATCH, most, &out->integer, err);
    out->integer *= ok ? (int64_t)arg->item_length : 0;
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
                         "a scalar's value, a scratch buffer's size and \"threads\" can, and "
                         "with a \"check\" an output's size");
        return NULL;
    }
    return formula;
}

static bool resolve_amount(struct problem *problem, const struct json *object, struct error *err)
{
    const struct spec_arg *arg = &problem->spec->args[object->index];
    if (arg->is_returned || (arg->role == ARG_SCALAR && arg->has_members)) {
        problem->workload.args[object->index].count = arg->item_length;
        return true;
    }
    struct json source = json_member(object, arg->role == ARG_SCALAR ? "value" : "size");
    enum arg_role role = problem->workload.args[object->index].role;
    bool may_vary = role == ARG_SCALAR || role == ARG_SCRATCH;
    struct formula *formula = may_vary && !arg->into ? formula_new(problem->space, &source, err)
                                                     : fixed_formula(problem, &source, err);
    struct arg_value amount = {0};
    bool ok = formula &&
              (formula_uses_knobs(formula) ||
               json_located(problem_evaluate_arg(formula, NULL, arg, &amount, err), &source, err));
    if (may_vary) {
        problem->formulas->args[object->index] = formula;
    } else {
        problem->workload.args[object->index].count = amount.integer;
        formula_free(formula);
    }
    return ok;
}

bool problem_resolve_element(const struct problem *problem, const struct json *source,
                             enum element_type type, double *out, struct error *err)
{
    struct formula *formula = fixed_formula(problem, source, err);
    struct arg_value value = {0};
    bool ok =
        formula && json_located(evaluate_element(formula, NULL, type, &value, err), source, err);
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
    return !arg->has_range ||
           (problem_resolve_element(problem, &low, arg->type, &arg->low, err) &&
            problem_resolve_element(problem, &high, arg->type, &arg->high, err) &&
            (arg->low <= arg->high ||
             json_error(&range, err, "the lowest, %g, is above the highest, %g", arg->low,
                        arg->high)));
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
    if (arg->role == ARG_SCRATCH) {
        return json_error(&fill, err, "%s is filled with one value, without `i`",
                          arg->left_to_check ? "a buffer whose size uses knobs"
                                             : "a scratch buffer");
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
    data_file_is_held(problem->spec, path, out);
    bool ok = data_file_check(path, arg->type, arg->count, &out->offset, err);
    free(normal);
    free(path);
    return json_located(ok, &name, err);
}

// An output whose size uses knobs belongs to a launch, as scratch does.
static bool leave_to_check(const struct spec_arg *given, const struct json *object,
                           struct workload_arg *arg, struct error *err)
{
    arg->has_original = given->role == ARG_INOUT;
    arg->left_to_check =
        arg_is_output(given) && !given->expected && !json_member(object, "expected_fill").item;
    if (!arg->left_to_check || !given->uses_knobs) {
        return true;
    }
    arg->role = ARG_SCRATCH;
    return given->role == ARG_OUT || given->fill || json_member(object, "range").item ||
           json_error(object, err,
                      "its size uses knobs, so as an input it needs a \"fill\" or a \"range\"");
}

bool problem_resolve_args(struct problem *problem, const struct spec_manifest *manifest,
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
            .align = given->align,
            .partial = given->partial,
            .redraws = given->redraws,
        };
        if ((workload->has_check && !leave_to_check(given, &object, arg, err)) ||
            !resolve_amount(problem, &object, err) || !resolve_fills(problem, &object, arg, err) ||
            !problem_resolve_layout(problem, &object, arg, err) ||
            !resolve_data(problem, manifest, &object, "file", &arg->input, err) ||
            !resolve_data(problem, manifest, &object, "expected", &arg->expected, err)) {
            return false;
        }
        workload->reference_is_candidate |= arg_is_output(given) && !given->expected &&
                                            !problem->formulas->fills[object.index][1] &&
                                            !problem->spec->reference && !workload->has_check;
    }
    return true;
}
