// The toolchain for C, C++ and Fortran.
#include "base/file.h"
#include "daemon/toolchains/cpu/host.h"

struct cpu_state {
    struct host host;
    struct settings defaults;
    char *shim;
};

static bool cpu_speaks(const char *language)
{
    return language_named(language) != NULL;
}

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
    host_clear(&state->host);
    settings_clear(&state->defaults);
    free(state->shim);
    free(state);
}

static void *cpu_create(const struct build_task *task, struct job *job)
{
    struct cpu_state *state = xcalloc(1, sizeof *state);
    struct host *host = &state->host;
    bool ok = host_init(host, task, job);
    state->defaults = settings_of(host, task->default_config);
    state->shim = path_join(task->folder, "tune_call.o");
    if (!ok || !host_compile_shim(host, job, &state->defaults, host->spec->entry, state->shim)) {
        cpu_destroy(state);
        return NULL;
    }
    return state;
}

static const char *add_object(const struct job *job, struct strings *objects)
{
    strings_add_owned(objects, xformat("%s/%zu.o", job->folder, objects->count));
    return objects->items[objects->count - 1];
}

// The source finds its headers as if it stood beside the spec, and __FILE__ names no job.
static bool compile_generated(const struct host *host, struct job *job,
                              const struct settings *settings, const char *generated,
                              const char *object)
{
    char *source = xformat("%s/generated.%s", job->folder, host->language->extensions[0]);
    char *map = xformat("-ffile-prefix-map=%s/=", job->folder);
    bool ok = job_write(job, source, generated) &&
              host_compile(host, job, settings, source, object, (const char *[]){"-I.", map, NULL});
    free(map);
    free(source);
    return ok;
}

static bool cpu_build(void *opaque, struct job *job, const uint32_t *config, const char *generated)
{
    struct cpu_state *state = opaque;
    const struct host *host = &state->host;
    const struct strings *sources = &host->spec->sources;
    struct settings settings = settings_of(host, config);
    struct strings objects = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sources->count; i++) {
        ok = host_compile(host, job, &settings, sources->items[i], add_object(job, &objects), NULL);
    }
    if (ok && generated) {
        ok = compile_generated(host, job, &settings, generated, add_object(job, &objects));
    }
    strings_add(&objects, state->shim);
    ok = ok && host_link(host, job, &settings, &objects, host->spec->entry);
    strings_clear(&objects);
    settings_clear(&settings);
    return ok;
}

static bool cpu_build_helper(void *opaque, struct job *job, const char *source, const char *entry)
{
    const struct cpu_state *state = opaque;
    const struct host *host = &state->host;
    struct strings objects = {0};
    bool ok = host_compile(host, job, &state->defaults, source, add_object(job, &objects), NULL);
    if (strcmp(entry, host->spec->entry) == 0) {
        strings_add(&objects, state->shim);
    } else {
        ok = ok && host_compile_shim(host, job, &state->defaults, entry, add_object(job, &objects));
    }
    ok = ok && host_link(host, job, &state->defaults, &objects, entry);
    strings_clear(&objects);
    return ok;
}

const struct toolchain_ops cpu_toolchain = {
    .backend = "cpu",
    .speaks = cpu_speaks,
    .identify = cpu_identify,
    .create = cpu_create,
    .destroy = cpu_destroy,
    .build = cpu_build,
    .build_helper = cpu_build_helper,
};
