#include "toolchain/gpu/gpu.h"

#include "space/spec/launches.h"
#include "toolchain/gpu/host_code.h"
#include "toolchain/gpu/source.h"
#include "toolchain/signature.h"

struct gpu_state {
    struct gpu_dialect dialect;
    const struct build_task *task;
    struct host_code *host_code;
    atomic_bool has_generated_fit; // A generated source has had the right signatures.
};

static bool check_launch(const struct gpu_state *state, const struct spec_launch *launch,
                         const cJSON *functions, bool with_local, struct error *err)
{
    const struct spec *spec = state->task->problem->spec;
    struct spec kernel = *spec;
    kernel.entry = launch_plain_name(launch->entry);
    kernel.args = NULL;
    kernel.arg_count = 0;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const struct spec_arg *arg = &spec->args[launch->args[i]];
        if ((with_local || arg->memory != MEMORY_LOCAL) &&
            (!state->dialect.is_parameter || state->dialect.is_parameter(arg))) {
            *ARRAY_PUSH(kernel.args, kernel.arg_count) = *arg;
        }
    }
    bool ok = signature_fits(functions, &kernel, kernel.entry, err);
    free(kernel.entry);
    free(kernel.args);
    return ok;
}

// A kernel may do without all of the args in local memory.
static bool check_signatures(const struct gpu_state *state, struct attempt *attempt,
                             const struct spec_launches *launches, const char *text,
                             struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && text && i < launches->count; i++) {
        char *entry = launch_plain_name(launches->items[i].entry);
        struct signature_query query;
        signature_ask(&query, state->task, attempt,
                      &(struct signature_source){attempt->spec->language, NULL, text, entry});
        const cJSON *functions = signature_answer(&query, attempt);
        ok = check_launch(state, &launches->items[i], functions, true, err) ||
             check_launch(state, &launches->items[i], functions, false, &(struct error){0});
        signature_query_clear(&query);
        free(entry);
    }
    return ok;
}

static struct gpu_source source_for(const struct problem *problem, const uint32_t *config,
                                    const struct spec_launches *launches)
{
    struct gpu_source source = {0};
    for (size_t i = 0; i < launches->count; i++) {
        strings_add(&source.entries, launches->items[i].entry);
    }
    toolchain_flags(problem->spec, problem->space, &problem->shape, config, &source.flags);
    spec_macros(problem->spec, problem->space, &problem->shape, config, &source.macros);
    return source;
}

bool gpu_source_make(const struct problem *problem, const uint32_t *config, const char *generated,
                     struct gpu_source *out, struct error *err)
{
    const struct spec *spec = problem->spec;
    *out = source_for(problem, config, &spec->launches);
    return source_flatten_all(spec, &out->macros, &out->text, err) &&
           (!generated ||
            source_flatten_hiding(spec, &out->macros, "generated", generated, &out->text, err));
}

void gpu_source_clear(struct gpu_source *source)
{
    strings_clear(&source->entries);
    strings_clear(&source->flags);
    strings_clear(&source->macros);
    text_clear(&source->text);
}

void *gpu_create(const struct gpu_dialect *dialect, const struct build_task *task,
                 struct attempt *attempt)
{
    struct gpu_state *state = xcalloc(1, sizeof *state);
    *state = (struct gpu_state){*dialect, .task = task};
    struct gpu_source source;
    struct error err;
    bool ok =
        (gpu_source_make(task->problem, task->default_config, NULL, &source, &err) &&
         check_signatures(state, attempt, &attempt->spec->launches, source.text.data, &err)) ||
        attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
    gpu_source_clear(&source);
    if (!ok || !(state->host_code = host_code_new(task, attempt))) {
        gpu_destroy(state);
        return NULL;
    }
    return state;
}

void gpu_destroy(void *opaque)
{
    struct gpu_state *state = opaque;
    host_code_free(state->host_code);
    if (state->dialect.compiler) {
        state->dialect.release(state->dialect.compiler);
    }
    free(state);
}

// Frees what the source holds. With `checked`, that configuration's check follows the code.
static bool compile(const struct gpu_state *state, struct attempt *attempt,
                    struct gpu_source *source, const uint32_t *checked)
{
    struct text *artifact = &attempt->out->artifact;
    bool ok = attempt->out->status == BUILD_DONE &&
              state->dialect.compile(state->dialect.compiler, state->task->device, attempt, source);
    size_t code_end = artifact->length;
    ok = ok && (!checked || host_code_build_check(state->host_code, attempt, checked, artifact));
    const uint64_t check_size = artifact->length - code_end;
    text_add_bytes(artifact, &check_size, ok ? sizeof check_size : 0);
    gpu_source_clear(source);
    return ok;
}

bool gpu_build(void *opaque, struct attempt *attempt, const uint32_t *config, const char *generated)
{
    struct gpu_state *state = opaque;
    struct gpu_source source;
    struct error err;
    if (!gpu_source_make(state->task->problem, config, generated, &source, &err) ||
        (generated && !state->has_generated_fit &&
         !check_signatures(state, attempt, &attempt->spec->launches, source.text.data, &err))) {
        attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
    } else {
        state->has_generated_fit = true;
    }
    return compile(state, attempt, &source, config);
}

bool gpu_build_screen(void *opaque, struct attempt *attempt)
{
    static const char screen[] = {
#include "toolchain/templates/screen.cl.inc"
    };
    struct gpu_source source = {0};
    strings_split(&source.entries, "screen spin", " ");
    text_add(&source.text, screen);
    return compile(opaque, attempt, &source, NULL);
}

bool gpu_build_helper(void *opaque, struct attempt *attempt, const char *source, const char *entry)
{
    const struct gpu_state *state = opaque;
    const struct spec_launches *launches = &attempt->spec->reference_launches;
    if (source != attempt->spec->reference || launches->count == 0) {
        return host_code_build_helper(state->host_code, attempt, source, entry);
    }
    struct gpu_source reference =
        source_for(state->task->problem, state->task->default_config, launches);
    struct error err;
    if (!source_flatten_hiding(attempt->spec, &reference.macros, source, NULL, &reference.text,
                               &err) ||
        !check_signatures(state, attempt, launches, reference.text.data, &err)) {
        attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
    }
    return compile(state, attempt, &reference, NULL);
}

void gpu_start_artifact(struct attempt *attempt, const struct strings *symbols, const char *options)
{
    char *lines = strings_join(symbols, "\n");
    text_add_bytes(&attempt->out->artifact, lines, strlen(lines) + 1);
    text_add_bytes(&attempt->out->artifact, options, strlen(options) + 1);
    free(lines);
}
