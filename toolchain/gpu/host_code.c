#include "toolchain/gpu/host_code.h"

#include "toolchain/cpu/check.h"

struct host_code {
    // The task as the processor's toolchain sees it. These borrow all but their args and flags.
    struct spec spec;
    struct problem problem;
    struct build_task task;
    void *state; // Made for the first set-up or reference.

    struct check_task check;
    void *check_state;
};

// Of the kernel's flags, only its macros and its folders of headers mean anything to a C compiler.
static void make_spec(const struct spec *spec, struct spec *host)
{
    *host = *spec;
    host->language = "c";
    host->compiler = NULL;
    host->sources = host->generate = host->flags = (struct strings){0};
    host->args = NULL;
    host->arg_count = 0;
    for (size_t i = 0; i < spec->arg_count; i++) {
        if (spec->args[i].memory != MEMORY_LOCAL) {
            *ARRAY_PUSH(host->args, host->arg_count) = spec->args[i];
        }
    }
    for (size_t i = 0; i < spec->flags.count; i++) {
        const char *flag = spec->flags.items[i];
        if (text_starts_with(flag, "-D") || text_starts_with(flag, "-I")) {
            const char *rest = flag[2] || i + 1 == spec->flags.count ? "" : spec->flags.items[++i];
            strings_format(&host->flags, "%s%s", flag, rest);
        }
    }
}

bool host_code_build_check(const struct host_code *code, struct attempt *attempt,
                           const uint32_t *config, struct text *out)
{
    if (!code->check_state) {
        return true;
    }
    struct build build = {0};
    text_add(&build.commands, "");
    text_add(&build.output, "");
    struct attempt own = *attempt;
    own.spec = &code->check.spec;
    own.out = &build;
    bool ok = cpu_toolchain.build(code->check_state, &own, config, NULL) ||
              attempt_fail(attempt, build.status, "%s", build.output.data);
    text_add(&attempt->out->commands, build.commands.data);
    text_add_bytes(out, build.artifact.data, build.artifact.length);
    build_clear(&build);
    return ok;
}

// Builds it once, so that a mistake in it is not put down to each candidate.
static bool prepare_check(struct host_code *code, struct attempt *attempt)
{
    const struct spec *spec = attempt->spec;
    struct text library = {0};
    bool ok = check_task_init(&code->check, &code->task, attempt);
    code->spec.check = NULL;
    attempt->spec = &code->check.spec;
    ok = ok && (code->check_state = cpu_toolchain.create(&code->check.task, attempt)) &&
         host_code_build_check(code, attempt, code->task.default_config, &library);
    attempt->spec = spec;
    text_clear(&library);
    return ok || attempt_fail(attempt, attempt->out->status, "build the check '%s':", spec->check);
}

struct host_code *host_code_new(const struct build_task *task, struct attempt *attempt)
{
    struct host_code *code = xcalloc(1, sizeof *code);
    make_spec(task->problem->spec, &code->spec);
    code->problem = *task->problem;
    code->problem.spec = &code->spec;
    code->task = *task;
    code->task.problem = &code->problem;
    if (code->spec.check && !prepare_check(code, attempt)) {
        host_code_free(code);
        return NULL;
    }
    return code;
}

void host_code_free(struct host_code *code)
{
    if (!code) {
        return;
    }
    if (code->state) {
        cpu_toolchain.destroy(code->state);
    }
    if (code->check_state) {
        cpu_toolchain.destroy(code->check_state);
    }
    check_task_clear(&code->check);
    strings_clear(&code->spec.flags);
    free(code->spec.args);
    free(code);
}

bool host_code_build_helper(struct host_code *code, struct attempt *attempt, const char *source,
                            const char *entry)
{
    const struct spec *spec = attempt->spec;
    attempt->spec = &code->spec;
    if (!code->state) {
        code->state = cpu_toolchain.create(&code->task, attempt);
    }
    bool ok = code->state && cpu_toolchain.build_helper(code->state, attempt, source, entry);
    attempt->spec = spec;
    return ok;
}
