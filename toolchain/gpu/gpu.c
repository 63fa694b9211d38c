#include "toolchain/gpu/gpu.h"

#include "toolchain/gpu/source.h"
#include "toolchain/signature.h"

struct gpu_state {
    struct gpu_dialect dialect;
    const struct build_task *task;
    struct text sources;

    // The task as the processor's toolchain sees it. These borrow all but their args and flags.
    struct spec host_spec;
    struct problem host_problem;
    struct build_task host_task;
    void *host_state; // Made for the first set-up or reference.
};

// A copy that borrows all but the list of args, which is to be freed.
static struct spec with_args(const struct spec *spec, bool (*keeps)(const struct spec_arg *arg))
{
    struct spec copy = *spec;
    copy.args = NULL;
    copy.arg_count = 0;
    for (size_t i = 0; i < spec->arg_count; i++) {
        if (!keeps || keeps(&spec->args[i])) {
            *ARRAY_PUSH(copy.args, copy.arg_count) = spec->args[i];
        }
    }
    return copy;
}

static bool is_on_host(const struct spec_arg *arg)
{
    return arg->memory != MEMORY_LOCAL;
}

// Of the kernel's flags, only its macros and its folders of headers mean anything to a C compiler.
static void make_host_task(struct gpu_state *state)
{
    const struct spec *spec = state->task->problem->spec;
    struct spec *host = &state->host_spec;
    *host = with_args(spec, is_on_host);
    host->language = "c";
    host->compiler = host->check = NULL;
    host->sources = host->generate = host->flags = (struct strings){0};
    for (size_t i = 0; i < spec->flags.count; i++) {
        const char *flag = spec->flags.items[i];
        if (text_starts_with(flag, "-D") || text_starts_with(flag, "-I")) {
            const char *rest = flag[2] || i + 1 == spec->flags.count ? "" : spec->flags.items[++i];
            strings_format(&host->flags, "%s%s", flag, rest);
        }
    }
    state->host_problem = *state->task->problem;
    state->host_problem.spec = host;
    state->host_task = *state->task;
    state->host_task.problem = &state->host_problem;
}

static bool check_signature(const struct gpu_state *state, struct attempt *attempt,
                            const char *text, struct error *err)
{
    struct spec kernel = with_args(state->task->problem->spec, state->dialect.is_parameter);
    struct signature_query query;
    signature_ask(&query, state->task, attempt,
                  &(struct signature_source){kernel.language, NULL, text, kernel.entry});
    bool ok = signature_fits(signature_answer(&query, attempt), &kernel, kernel.entry, err);
    signature_query_clear(&query);
    free(kernel.args);
    return ok;
}

void *gpu_create(const struct gpu_dialect *dialect, const struct build_task *task,
                 struct attempt *attempt)
{
    struct gpu_state *state = xcalloc(1, sizeof *state);
    state->dialect = *dialect;
    state->task = task;
    make_host_task(state);
    struct error err;
    if (!source_flatten_all(attempt->spec, &state->sources, &err) ||
        !check_signature(state, attempt, state->sources.data, &err)) {
        attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
        gpu_destroy(state);
        return NULL;
    }
    return state;
}

void gpu_destroy(void *opaque)
{
    struct gpu_state *state = opaque;
    if (state->host_state) {
        cpu_toolchain.destroy(state->host_state);
    }
    if (state->dialect.compiler) {
        state->dialect.release(state->dialect.compiler);
    }
    strings_clear(&state->host_spec.flags);
    free(state->host_spec.args);
    text_clear(&state->sources);
    free(state);
}

// Frees what the source holds.
static bool compile(const struct gpu_state *state, struct attempt *attempt,
                    struct gpu_source *source)
{
    bool ok = attempt->out->status == BUILD_DONE &&
              state->dialect.compile(state->dialect.compiler, state->task->device, attempt, source);
    strings_clear(&source->flags);
    strings_clear(&source->macros);
    text_clear(&source->text);
    return ok;
}

bool gpu_build(void *opaque, struct attempt *attempt, const uint32_t *config, const char *generated)
{
    const struct gpu_state *state = opaque;
    const struct problem *problem = state->task->problem;
    struct gpu_source source = {.entry = attempt->spec->instance};
    toolchain_flags(attempt->spec, problem->space, &problem->shape, config, &source.flags);
    spec_macros(attempt->spec, problem->space, &problem->shape, config, &source.macros);
    text_add(&source.text, state->sources.data);
    struct error err;
    if (generated && (!source_flatten(attempt->spec, "generated", generated, &source.text, &err) ||
                      !check_signature(state, attempt, generated, &err))) {
        attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
    }
    return compile(state, attempt, &source);
}

bool gpu_build_screen(void *state, struct attempt *attempt)
{
    static const char screen[] = {
#include "toolchain/templates/screen.cl.inc"
    };
    struct gpu_source source = {.entry = "screen"};
    text_add(&source.text, screen);
    return compile(state, attempt, &source);
}

bool gpu_build_helper(void *opaque, struct attempt *attempt, const char *source, const char *entry)
{
    struct gpu_state *state = opaque;
    const struct spec *spec = attempt->spec;
    attempt->spec = &state->host_spec;
    if (!state->host_state) {
        state->host_state = cpu_toolchain.create(&state->host_task, attempt);
    }
    bool ok =
        state->host_state && cpu_toolchain.build_helper(state->host_state, attempt, source, entry);
    attempt->spec = spec;
    return ok;
}

void gpu_add_define(const char *macro, struct text *out)
{
    int length = (int)strcspn(macro, "=");
    text_format(out, "#define %.*s %s\n", length, macro, macro + length + 1);
}

void gpu_start_artifact(struct attempt *attempt, const char *entry, const char *options)
{
    text_add_bytes(&attempt->out->artifact, entry, strlen(entry) + 1);
    text_add_bytes(&attempt->out->artifact, options, strlen(options) + 1);
}
