// The toolchain for C, C++ and Fortran.
#include "toolchain/command/tools.h"
#include "toolchain/cpu/state.h"
#include "toolchain/generator.h"

static char *cpu_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    struct compiler compiler;
    bool found = compiler_choose(&compiler, spec, language_named(spec->language), device, err);
    char *version = found ? compiler_version(&compiler, spec, err) : NULL;
    compiler_clear(&compiler);
    if (!version || !spec->steps) {
        return version;
    }
    char *tool = tools_identify_build(spec, err);
    char *both = tool ? xformat("%s%s%s", tool, *tool ? ", " : "", version) : NULL;
    free(tool);
    free(version);
    return both;
}

static void cpu_destroy(void *opaque)
{
    struct cpu_state *state = opaque;
    if (state->check) {
        cpu_destroy(state->check);
    }
    check_task_clear(&state->check_task);
    for (size_t i = 0; i < state->unit_count; i++) {
        unit_clear(&state->units[i]);
    }
    free(state->units);
    precompiled_clear(&state->precompiled);
    host_clear(&state->host);
    free(state->symbol);
    free(state->compiler_stamp);
    signature_query_clear(&state->signature);
    shims_clear(&state->shims);
    build_folders_clear(&state->folders);
    free(state);
}

static void plan_entry(struct cpu_state *state)
{
    const struct spec *spec = state->host.spec;
    struct strings texts = {0};
    for (size_t i = 0; i < state->unit_count; i++) {
        strings_add(&texts, state->units[i].text);
    }
    struct entry_plan *plans = xcalloc(state->unit_count, sizeof *plans);
    entry_plan_sources(&state->host, spec->entry, &spec->sources, &texts,
                       !spec->generate.count && !spec->steps, plans);
    state->symbol = entry_symbol(spec->entry, plans, state->unit_count);
    for (size_t i = 0; i < state->unit_count; i++) {
        state->units[i].plan = plans[i];
    }
    free(plans);
    strings_clear(&texts);
}

static void read_sources(struct cpu_state *state)
{
    const struct spec *spec = state->host.spec;
    state->unit_count = spec->sources.count;
    state->units = xcalloc(state->unit_count, sizeof *state->units);
    for (size_t i = 0; i < state->unit_count; i++) {
        bool is_main = i == 0 && !spec_has_generator(spec);
        unit_init(&state->units[i], &state->host, spec->sources.items[i],
                  is_main ? &state->precompiled : NULL);
    }
    plan_entry(state);
}

static bool make_usual_shim(struct cpu_state *state, struct attempt *attempt)
{
    struct strings objects = {0};
    bool ok =
        !attempt->spec->sources.count || shims_add(&state->shims, &state->host, attempt,
                                                   &state->host.defaults, state->symbol, &objects);
    strings_clear(&objects);
    return ok;
}

bool cpu_add_check(struct cpu_state *check, struct attempt *attempt, const uint32_t *config,
                   struct strings *objects)
{
    if (!check) {
        return true;
    }
    struct settings settings = settings_of(&check->host, config);
    bool ok = unit_compile(&check->units[0], &check->host, attempt, &settings, objects) &&
              shims_add(&check->shims, &check->host, attempt, &settings, check->symbol, objects);
    settings_clear(&settings);
    return ok;
}

// Compiles it once, so that a mistake in it is not put down to each candidate.
static bool prepare_check(struct cpu_state *state, struct attempt *attempt)
{
    const struct spec *spec = attempt->spec;
    struct check_task *check = &state->check_task;
    struct strings objects = {0};
    bool ok = check_task_init(check, state->host.task, attempt);
    attempt->spec = &check->spec;
    ok = ok && (state->check = cpu_toolchain.create(&check->task, attempt)) &&
         cpu_add_check(state->check, attempt, check->task.default_config, &objects);
    attempt->spec = spec;
    strings_clear(&objects);
    return ok || attempt_fail(attempt, attempt->out->status, "build the check '%s':", spec->check);
}

// The answer is kept, so that a second call fails as the first did.
static bool cpu_finish(void *opaque, struct attempt *attempt)
{
    struct cpu_state *state = opaque;
    struct signature_query *query = &state->signature;
    struct error err;
    return make_usual_shim(state, attempt) &&
           (signature_fits(signature_answer(query, attempt), attempt->spec, query->entry, &err) ||
            attempt_fail(attempt, BUILD_ERROR, "%s", err.message));
}

static char *stamp_of(const struct host *host)
{
    return host->spec->steps ? NULL
                             : compiler_stamp(&host->compilers[host->language->id], host->spec);
}

static bool cpu_is_untouched(const void *opaque)
{
    const struct cpu_state *state = opaque;
    char *stamp = state->compiler_stamp ? stamp_of(&state->host) : NULL;
    bool is_same = stamp && strcmp(stamp, state->compiler_stamp) == 0;
    free(stamp);
    return is_same;
}

// If the compiler has changed already, the first build will find so.
static void note_compiler(struct cpu_state *state, const struct attempt *attempt)
{
    struct build build = {0};
    text_add(&build.output, "");
    struct attempt aside = *attempt;
    aside.out = &build;
    state->compiler_stamp = state->host.task->is_check ? NULL : stamp_of(&state->host);
    if (state->compiler_stamp && !toolchain_confirm(state->host.task, &aside)) {
        xstrset(&state->compiler_stamp, NULL);
    }
    build_clear(&build);
}

static void *cpu_create(const struct build_task *task, struct attempt *attempt)
{
    struct cpu_state *state = xcalloc(1, sizeof *state);
    shims_init(&state->shims);
    build_folders_init(&state->folders);
    bool ok = host_init(&state->host, task, attempt);
    if (ok) {
        note_compiler(state, attempt);
        entry_ask_signature(&state->signature, task, attempt);
        read_sources(state);
    }
    if (!ok ||
        (attempt->spec->check && !(cpu_finish(state, attempt) && prepare_check(state, attempt)))) {
        cpu_destroy(state);
        return NULL;
    }
    return state;
}

const struct toolchain_ops cpu_toolchain = {
    .shares_builds = true,
    .identify = cpu_identify,
    .is_untouched = cpu_is_untouched,
    .create = cpu_create,
    .finish = cpu_finish,
    .destroy = cpu_destroy,
    .build = cpu_build,
    .build_helper = cpu_build_helper,
};
