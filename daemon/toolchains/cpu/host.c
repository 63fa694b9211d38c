#include "daemon/toolchains/cpu/host.h"

#include "base/cpu.h"
#include "base/file.h"

const struct language *host_language_of(const struct host *host, const char *source)
{
    const struct strings *sources = &host->spec->sources;
    bool is_first =
        !host->spec->generate.count && sources->count && strcmp(source, sources->items[0]) == 0;
    const struct language *language = language_of_file(source);
    return language && !is_first ? language : host->language;
}

// A knob in a flag could turn out to be "native".
static bool may_ask_for_native(const struct spec *spec)
{
    for (size_t i = 0; i < spec->flags.count; i++) {
        if (strstr(spec->flags.items[i], "=native") || strchr(spec->flags.items[i], '{')) {
            return true;
        }
    }
    return false;
}

static bool need_language(struct host *host, const struct language *language, struct job *job)
{
    struct compiler *compiler = &host->compilers[language->id];
    struct error err;
    if (compiler->program) {
        return true;
    }
    if (!compiler_choose(compiler, host->spec, language, host->task->device, &err)) {
        return job_fail(job, BUILD_FAULT, "%s", err.message);
    }
    if (may_ask_for_native(host->spec)) {
        compiler_learn_native(compiler, host->task->device, host->task->launcher->count, job);
    }
    return job->out->status == BUILD_DONE;
}

static bool need_source(struct host *host, const char *source, struct job *job)
{
    return !source || need_language(host, host_language_of(host, source), job);
}

bool host_init(struct host *host, const struct build_task *task, struct job *job)
{
    const struct spec *spec = task->problem->spec;
    const char *abi = task->device->abi;
    *host = (struct host){.task = task, .spec = spec, .language = language_named(spec->language)};
    char *linker = strcmp(abi, cpu_abi()) == 0 ? xstrdup("ld") : xformat("%s-ld", abi);
    host->linker = process_find(linker, NULL);
    free(linker);

    bool ok = need_language(host, host->language, job) &&
              need_language(host, &languages[LANGUAGE_C], job) &&
              need_source(host, spec->reference, job) && need_source(host, spec->setup, job);
    for (size_t i = 0; ok && i < spec->sources.count; i++) {
        ok = need_source(host, spec->sources.items[i], job);
    }
    return ok;
}

void host_clear(struct host *host)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        compiler_clear(&host->compilers[i]);
    }
    xstrset(&host->linker, NULL);
}

struct settings settings_of(const struct host *host, const uint32_t *config)
{
    const struct problem *problem = host->task->problem;
    struct settings settings = {0};
    toolchain_flags(host->spec, problem->space, &problem->shape, config, &settings.flags);
    spec_macros(host->spec, problem->space, &problem->shape, config, &settings.macros);
    return settings;
}

void settings_clear(struct settings *settings)
{
    strings_clear(&settings->flags);
    strings_clear(&settings->macros);
}

// Hidden symbols are called and addressed directly, as they would be in the user's own program.
void host_options(const struct host *host, const struct language *language,
                  const struct settings *settings, struct strings *out)
{
    for (size_t i = 0; i < settings->flags.count; i++) {
        const char *flag = settings->flags.items[i];
        if (language == host->language ||
            !(text_starts_with(flag, "-std=") || text_starts_with(flag, "-W"))) {
            strings_add(out, flag);
        }
    }
    for (size_t i = 0; i < host->spec->includes.count; i++) {
        strings_add_owned(out, xformat("-I%s", host->spec->includes.items[i]));
    }
    for (size_t i = 0; i < settings->macros.count; i++) {
        strings_add_owned(out, xformat("-D%s", settings->macros.items[i]));
    }
    strings_add(out, "-fPIC");
    strings_add(out, "-fvisibility=hidden");
    strings_add(out, "-pipe");
}

static bool compile(const struct host *host, struct job *job, const struct language *language,
                    struct strings *words, const char *source, const char *object)
{
    const struct compiler *compiler = &host->compilers[language->id];
    if (language != language_of_file(source) ||
        (language->id == LANGUAGE_C && strstr(compiler->program, "++"))) {
        strings_add_owned(words, xformat("-x%s", language->dialect));
    }
    if (language->id == LANGUAGE_FORTRAN) {
        strings_add(words, "-cpp");
        strings_add(words, "-ffree-line-length-none");
        strings_add_owned(words, xformat("-J%s", job->folder));
    }
    strings_add(words, "-c");
    strings_add_owned(words, xformat("%s%s", strchr("-@", *source) ? "./" : "", source));
    strings_add(words, "-o");
    strings_add(words, object);
    bool ok = compiler_run(compiler, job, host->task->launcher, words);
    strings_clear(words);
    return ok;
}

bool host_compile(const struct host *host, struct job *job, const struct settings *settings,
                  const char *source, const char *object, const char *const *extra)
{
    const struct language *language = host_language_of(host, source);
    struct strings words = {0};
    host_options(host, language, settings, &words);
    for (; extra && *extra; extra++) {
        strings_add(&words, *extra);
    }
    return compile(host, job, language, &words, source, object);
}

static void add_shim_macros(const struct workload *workload, const char *entry, struct strings *out)
{
    struct text parameters = {0};
    struct text arguments = {0};
    text_format(&parameters, "-DPARAMETERS=%s", workload->arg_count ? "" : "void");
    text_add(&arguments, "-DARGUMENTS=");
    for (size_t i = 0; i < workload->arg_count; i++) {
        const char *comma = i ? "," : "";
        const char *type = element_infos[workload->args[i].type].c_type;
        if (workload->args[i].role == ARG_SCALAR) {
            text_format(&parameters, "%s%s", comma, type);
            text_format(&arguments, "%s*(%s*)args[%zu]", comma, type, i);
        } else {
            text_format(&parameters, "%svoid*", comma);
            text_format(&arguments, "%sargs[%zu]", comma, i);
        }
    }
    strings_add_owned(out, xformat("-DENTRY=\"%s\"", entry));
    strings_add_owned(out, text_take(&parameters));
    strings_add_owned(out, text_take(&arguments));
}

bool host_compile_shim(const struct host *host, struct job *job, const struct settings *settings,
                       const char *entry, const char *object)
{
    static const char shim[] = {
#include "daemon/toolchains/templates/shim.c.inc"
    };
    struct strings words = {0};
    for (size_t i = 0; i < settings->flags.count; i++) {
        // These can choose the ABI.
        if (text_starts_with(settings->flags.items[i], "-m") &&
            strcmp(settings->flags.items[i], "-mllvm") != 0) {
            strings_add(&words, settings->flags.items[i]);
        }
    }
    strings_add(&words, "-O2");
    strings_add(&words, "-fPIC");
    strings_add(&words, "-pipe");
    add_shim_macros(&host->task->problem->workload, entry, &words);
    char *source = job_path(job, "tune_call.c");
    bool ok = job_write(job, source, shim) &&
              compile(host, job, &languages[LANGUAGE_C], &words, source, object);
    strings_clear(&words);
    free(source);
    return ok;
}
