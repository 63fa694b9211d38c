// The toolchain for C, C++ and Fortran.
#include "base/file.h"
#include "toolchain/cpu/unit.h"
#include "toolchain/signature.h"

enum {
    MAX_SHIM = 1 << 20
};

struct cpu_state {
    struct host host;
    struct precompiled precompiled;
    struct unit *units;
    size_t unit_count;
    char *shim;
};

static char *cpu_identify(const struct spec *spec, const struct device *device, struct error *err)
{
    struct compiler compiler;
    bool found = compiler_choose(&compiler, spec, language_named(spec->language), device, err);
    char *version = found ? compiler_version(&compiler, spec, err) : NULL;
    compiler_clear(&compiler);
    return version;
}

static void cpu_destroy(void *opaque)
{
    struct cpu_state *state = opaque;
    for (size_t i = 0; i < state->unit_count; i++) {
        unit_clear(&state->units[i]);
    }
    free(state->units);
    precompiled_clear(&state->precompiled);
    host_clear(&state->host);
    free(state->shim);
    free(state);
}

static bool check_signature(struct attempt *attempt, const char *text, const char *entry)
{
    struct error err;
    return signature_check(attempt->spec, text, entry, &err) ||
           attempt_fail(attempt, BUILD_ERROR, "%s", err.message);
}

static bool read_sources(struct cpu_state *state, struct attempt *attempt)
{
    const struct spec *spec = attempt->spec;
    struct text all = {0};
    text_add(&all, "");
    state->unit_count = spec->sources.count;
    state->units = xcalloc(state->unit_count, sizeof *state->units);
    for (size_t i = 0; i < state->unit_count; i++) {
        bool is_main = i == 0 && !spec->generate.count;
        unit_init(&state->units[i], &state->host, spec->sources.items[i],
                  is_main ? &state->precompiled : NULL);
        text_format(&all, "%s\n", state->units[i].text);
    }
    bool ok = check_signature(attempt, all.data, spec->entry);
    text_clear(&all);
    return ok;
}

static bool make_shim(const struct cpu_state *state, struct attempt *attempt)
{
    const struct build_task *task = state->host.task;
    const struct digest recipe = build_recipe(task, NULL, "shim");
    struct text *object = &attempt->out->artifact;
    struct error err;
    bool ok = true;
    if (build_cache_recall(task->cache, &recipe, attempt->out)) {
        ok = file_write(state->shim, object->data, object->length, 0666, &err);
    } else if (host_compile_shim(&state->host, attempt, attempt->spec->entry, state->shim)) {
        ok = file_read(state->shim, MAX_SHIM, object, &err);
    }
    if (!ok) {
        attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
    }
    build_cache_keep(task->cache, &recipe, attempt->out);
    text_clear(object);
    return attempt->out->status == BUILD_DONE;
}

static void *cpu_create(const struct build_task *task, struct attempt *attempt)
{
    struct cpu_state *state = xcalloc(1, sizeof *state);
    state->shim = path_join(task->folder, "tune_call.o");
    if (!host_init(&state->host, task, attempt) || !read_sources(state, attempt) ||
        !make_shim(state, attempt)) {
        cpu_destroy(state);
        return NULL;
    }
    return state;
}

static bool cpu_build(void *opaque, struct attempt *attempt, const uint32_t *config,
                      const char *generated)
{
    struct cpu_state *state = opaque;
    const struct host *host = &state->host;
    const char *entry = attempt->spec->entry;
    struct settings settings = settings_of(host, config);
    struct strings objects = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < state->unit_count; i++) {
        ok = unit_compile(&state->units[i], host, attempt, &settings, &objects);
    }
    if (ok && generated) {
        ok = check_signature(attempt, generated, entry) &&
             unit_compile_generated(generated, &state->precompiled, host, attempt, &settings,
                                    &objects);
    }
    strings_add(&objects, state->shim);
    ok = ok && host_link(host, attempt, &settings, &objects, entry);
    strings_clear(&objects);
    settings_clear(&settings);
    return ok;
}

static bool cpu_build_helper(void *opaque, struct attempt *attempt, const char *source,
                             const char *entry)
{
    const struct cpu_state *state = opaque;
    const struct host *host = &state->host;
    struct strings objects = {0};
    char *text = host_read(host, source);
    bool ok = check_signature(attempt, text ? text : "", entry) &&
              host_compile(host, attempt, &host->defaults, source,
                           host_add_object(attempt, &objects), NULL);
    if (strcmp(entry, attempt->spec->entry) == 0) {
        strings_add(&objects, state->shim);
    } else {
        ok = ok && host_compile_shim(host, attempt, entry, host_add_object(attempt, &objects));
    }
    ok = ok && host_link(host, attempt, &host->defaults, &objects, entry);
    strings_clear(&objects);
    free(text);
    return ok;
}

const struct toolchain_ops cpu_toolchain = {
    .shares_builds = true,
    .identify = cpu_identify,
    .create = cpu_create,
    .destroy = cpu_destroy,
    .build = cpu_build,
    .build_helper = cpu_build_helper,
};
