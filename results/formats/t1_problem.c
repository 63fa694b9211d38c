// All of a T1 problem but its space: the kernel, the budget, and what is not used.
#include <math.h>

#include "results/formats/t1.h"

static bool copy_text(const struct t1 *t1, const char *from, const char *to, struct error *err)
{
    struct json value = t1_member(&t1->kernel, from);
    const char *text = "";
    return json_require(&value, err) && json_get_text(&value, &text, err) &&
           cJSON_AddStringToObject(t1->spec, to, text);
}

// Kernel Tuner defines its own name, and kernels keep their defaults under #ifndef kernel_tuner.
static bool convert_options(const struct t1 *t1, struct error *err)
{
    struct json value = t1_member(&t1->kernel, "CompilerOptions");
    struct strings options = {0};
    bool ok = json_get_strings(&value, &options, err);
    strings_add(&options, "-Dkernel_tuner=1");
    char *line = strings_join(&options, " ");
    cJSON_AddStringToObject(t1->spec, "flags", line);
    free(line);
    strings_clear(&options);
    return ok;
}

static bool convert_kernel(struct t1 *t1, struct error *err)
{
    static const char *const languages[] = {"OpenCL", "CUDA", NULL};
    static const char *const used[] = {
        "Language",        "KernelName",         "KernelFile",     "BenchmarkName",
        "CompilerOptions", "GlobalSize",         "GlobalSizeType", "LocalSize",
        "ProblemSize",     "GridDivX",           "GridDivY",       "GridDivZ",
        "Arguments",       "ReferenceArguments", "SharedMemory",   NULL,
    };
    size_t language = 0;
    bool ok = json_require(&t1->kernel, err) &&
              t1_choice(&t1->kernel, "Language", languages, &language, err) &&
              copy_text(t1, "Language", "language", err) &&
              copy_text(t1, "KernelName", "entry", err) &&
              copy_text(t1, "KernelFile", "source", err) && convert_options(t1, err);
    t1->is_cuda = language == 1;
    t1_note_unused(t1, &t1->kernel, used);
    return ok && t1_convert_launch(t1, err) && t1_convert_args(t1, err);
}

static void read_budget(struct t1 *t1, const struct json *budget)
{
    static const char *const types[] = {"ConfigurationCount", "TuningDuration", NULL};
    size_t type = SIZE_MAX;
    double amount = cJSON_GetNumberValue(t1_member(budget, "BudgetValue").item);
    t1_choice(budget, "Type", types, &type, &(struct error){0});
    if (type == 0 && amount >= 1) {
        t1->remarks->trials = (uint64_t)fmin(amount, 1e15);
    } else if (type == 1 && amount > 0) {
        t1->remarks->time_s = amount;
    } else {
        t1_note_unused(t1, budget, (const char *[]){NULL});
    }
}

static void read_settings(struct t1 *t1, const struct json *root)
{
    static const char *const used[] = {"General", "Budget", "ConfigurationSpace",
                                       "KernelSpecification", NULL};
    struct json general = t1_member(root, "General");
    struct json budgets = t1_member(root, "Budget");
    t1_note_unused(t1, root, used);
    t1_note_unused(t1, &general, (const char *[]){"BenchmarkName", "FormatVersion", NULL});
    if (!cJSON_IsArray(budgets.item)) {
        read_budget(t1, &budgets);
        return;
    }
    JSON_EACH(budget, &budgets) {
        read_budget(t1, &budget);
    }
}

bool t1_complete(const struct json *root, cJSON *spec, struct spec_remarks *remarks,
                 struct error *err)
{
    struct t1 t1 = {t1_member(root, "KernelSpecification"), spec, .remarks = remarks};
    read_settings(&t1, root);
    bool ok = convert_kernel(&t1, err);
    if (t1.unused.count > 0) {
        char *keys = strings_join(&t1.unused, ", ");
        strings_format(&remarks->warnings, "these T1 settings are not used: %s", keys);
        free(keys);
    }
    strings_clear(&t1.unused);
    text_clear(&t1.problem_size);
    return ok;
}
