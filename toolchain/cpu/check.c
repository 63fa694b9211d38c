#include "toolchain/cpu/check.h"

#include "toolchain/cpu/language.h"
#include "toolchain/signature.h"

static bool is_for_preprocessor(const char *flag)
{
    return flag[0] == '-' && flag[1] && strchr("DUI", flag[1]);
}

// What is being tuned must not change the verdict, and -ffast-math would compile isnan() away.
static void choose_flags(const struct spec *kernel, struct spec *check)
{
    bool is_same_language = strcmp(kernel->language, check->language) == 0;
    for (size_t i = 0; i < kernel->flags.count; i++) {
        const char *flag = kernel->flags.items[i];
        const char *before = i ? kernel->flags.items[i - 1] : "";
        bool is_macro = is_for_preprocessor(flag) || (is_for_preprocessor(before) && !before[2]);
        bool is_tuned =
            strchr(flag, '{') || (strcmp(flag, "--param") == 0 && i + 1 < kernel->flags.count &&
                                  strchr(kernel->flags.items[i + 1], '{'));
        bool is_foreign =
            !is_same_language && (text_starts_with(flag, "-std=") || text_starts_with(flag, "-W"));
        if (is_macro || !(is_tuned || is_foreign)) {
            strings_add(&check->flags, flag);
        }
    }
    strings_add(&check->flags, "-fno-fast-math");
    strings_add(&check->flags, "-fno-lto");
    check->compiler = is_same_language ? kernel->compiler : NULL;
}

// The kernel's parameters, what it returned, and what its in/out buffers held before.
static void list_parameters(const struct spec *kernel, struct spec *check)
{
    for (size_t i = 0; i < kernel->arg_count; i++) {
        struct spec_arg *arg = ARRAY_PUSH(check->args, check->arg_count);
        *arg = kernel->args[i];
        arg->role = arg->is_returned ? ARG_SCALAR : arg->role;
        arg->is_returned = false;
    }
    for (size_t i = 0; i < kernel->arg_count; i++) {
        if (kernel->args[i].role == ARG_INOUT) {
            *ARRAY_PUSH(check->args, check->arg_count) = kernel->args[i];
        }
    }
}

// Drops those of the further parameters that the check does not take.
static bool fit_parameters(struct check_task *check, size_t least, struct attempt *attempt)
{
    struct spec *spec = &check->spec;
    struct signature_query query;
    signature_ask(
        &query, &check->task, attempt,
        &(struct signature_source){spec->language, spec->sources.items[0], NULL, spec->entry});
    const cJSON *answer = signature_answer(&query, attempt);
    while (spec->arg_count > least &&
           !signature_fits(answer, spec, spec->entry, &(struct error){0})) {
        spec->arg_count--;
    }
    return signature_check(&query, spec, attempt);
}

bool check_task_init(struct check_task *check, const struct build_task *kernel,
                     struct attempt *attempt)
{
    const struct spec *given = kernel->problem->spec;
    struct spec *spec = &check->spec;
    *spec = *given;
    spec->sources = spec->generate = spec->flags = (struct strings){0};
    spec->reference = spec->setup = spec->check = NULL;
    spec->steps = NULL;
    spec->entry = spec->instance = "check";
    spec->language = (char *)spec_language_of(given->check);
    spec->args = NULL;
    spec->arg_count = 0;
    strings_add(&spec->sources, given->check);
    choose_flags(given, spec);
    list_parameters(given, spec);
    check->problem = *kernel->problem;
    check->problem.spec = spec;
    check->task = *kernel;
    check->task.problem = &check->problem;
    check->task.cache = NULL;
    check->task.is_check = true;
    if (!language_of_file(given->check)) {
        return attempt_fail(attempt, BUILD_ERROR, "it runs on the host, so write it in C or C++");
    }
    return fit_parameters(check, spec_parameter_count(given), attempt);
}

void check_task_clear(struct check_task *check)
{
    strings_clear(&check->spec.sources);
    strings_clear(&check->spec.flags);
    free(check->spec.args);
}
