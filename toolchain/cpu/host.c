#include "toolchain/cpu/host.h"

#include <unistd.h>

#include "base/file.h"
#include "base/machine/cpu.h"
#include "space/spec/args.h"
#include "space/spec/schedule.h"

enum {
    MAX_SOURCE = 64 << 20,
};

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

static bool need_language(struct host *host, const struct language *language,
                          struct attempt *attempt)
{
    struct compiler *compiler = &host->compilers[language->id];
    struct error err;
    if (compiler->program) {
        return true;
    }
    if (!compiler_choose(compiler, host->spec, language, host->task->device, &err)) {
        return attempt_fail(attempt, BUILD_FAULT, "%s", err.message);
    }
    if (may_ask_for_native(host->spec)) {
        compiler_learn_native(compiler, host->task->device, host->task->launcher->count, attempt);
    }
    return attempt->out->status == BUILD_DONE;
}

static bool need_source(struct host *host, const char *source, struct attempt *attempt)
{
    return !source || need_language(host, host_language_of(host, source), attempt);
}

static void name_knob_macros(struct host *host)
{
    struct strings macros = {0};
    space_config_macros(host->task->problem->space, host->task->default_config, &macros);
    for (size_t i = 0; i < macros.count; i++) {
        const char *macro = macros.items[i];
        char *name = xstrndup(macro, strcspn(macro, "="));
        if (!args_pass(host->spec, name)) {
            strings_format(&host->knob_macros, "%s%s", host->spec->macro_prefix, name);
        }
        free(name);
    }
    strings_clear(&macros);
}

static char *find_tool(const struct device *device, const char *tool)
{
    bool cross = strcmp(device->abi, cpu_abi()) != 0;
    char *name = cross ? xformat("%s-%s", device->abi, tool) : xstrdup(tool);
    char *path = process_find(name, NULL);
    free(name);
    return path;
}

bool host_archive(const struct host *host, struct attempt *attempt, const struct strings *members,
                  struct strings *objects)
{
    char *archiver = find_tool(host->task->device, "ar");
    struct strings argv = {0};
    strings_format(objects, "%s/sources%zu.a", attempt->folder, objects->count);
    unlink(objects->items[objects->count - 1]);
    strings_add_owned(&argv, archiver ? archiver : xstrdup("ar"));
    strings_add(&argv, "qcs");
    strings_add(&argv, objects->items[objects->count - 1]);
    strings_add_all(&argv, members);
    attempt_record(attempt, &argv);
    bool ok = attempt_run_tool(attempt, &argv);
    strings_clear(&argv);
    return ok;
}

bool host_init(struct host *host, const struct build_task *task, struct attempt *attempt)
{
    const struct spec *spec = task->problem->spec;
    *host = (struct host){.task = task, .spec = spec, .language = language_named(spec->language)};
    host->linker = find_tool(task->device, "ld");
    host->gold_linker = find_tool(task->device, "ld.gold");
    host->assembler = find_tool(task->device, "as");
    host->stubs = stubs_new(host->assembler, host->linker);
    host->defaults = settings_of(host, task->default_config);
    name_knob_macros(host);

    bool ok = need_language(host, host->language, attempt) &&
              need_language(host, &languages[LANGUAGE_C], attempt) &&
              need_source(host, spec->reference, attempt) &&
              need_source(host, spec->setup, attempt) && need_source(host, spec->check, attempt);
    for (size_t i = 0; ok && i < spec->sources.count; i++) {
        ok = need_source(host, spec->sources.items[i], attempt);
    }
    return ok;
}

void host_clear(struct host *host)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        compiler_clear(&host->compilers[i]);
    }
    stubs_free(host->stubs);
    free(host->assembler);
    free(host->linker);
    free(host->gold_linker);
    settings_clear(&host->defaults);
    strings_clear(&host->knob_macros);
}

char *host_read(const struct host *host, const char *path)
{
    char *full = path_join(host->spec->folder, path);
    struct text text = {0};
    struct error ignored;
    char *contents = file_read(full, MAX_SOURCE, &text, &ignored) ? text_take(&text) : NULL;
    text_clear(&text);
    free(full);
    return contents;
}

const char *host_add_object(const struct attempt *attempt, struct strings *objects)
{
    strings_format(objects, "%s/%zu.o", attempt->folder, objects->count);
    return objects->items[objects->count - 1];
}

struct settings settings_of(const struct host *host, const uint32_t *config)
{
    const struct problem *problem = host->task->problem;
    struct settings settings = {0};
    toolchain_flags(host->spec, problem->space, &problem->shape, config, &settings.flags);
    toolchain_drop_foreign_flags(&settings.flags, host->task->device->abi);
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
        strings_format(out, "-I%s", host->spec->includes.items[i]);
    }
    for (size_t i = 0; i < settings->macros.count; i++) {
        strings_format(out, "-D%s", settings->macros.items[i]);
    }
    strings_add(out, "-fPIC");
    strings_add(out, "-fvisibility=hidden");
    strings_add(out, "-pipe");
    if (strstr(host->task->device->abi, "linux")) { // So that the linker can drop what is unused.
        strings_add(out, "-ffunction-sections");
        strings_add(out, "-fdata-sections");
    }
}

bool host_compile_with(const struct host *host, struct attempt *attempt,
                       const struct language *language, struct strings *words, const char *source,
                       const char *object)
{
    const struct compiler *compiler = &host->compilers[language->id];
    if (language != language_of_file(source) ||
        (language->id == LANGUAGE_C && strstr(compiler->program, "++"))) {
        strings_format(words, "-x%s", language->dialect);
    }
    if (language->id == LANGUAGE_FORTRAN) {
        strings_add(words, "-cpp");
        strings_add(words, "-ffree-line-length-none");
        strings_format(words, "-J%s", attempt->folder);
    }
    strings_add(words, "-c");
    strings_format(words, "%s%s", strchr("-@", *source) ? "./" : "", source);
    strings_add(words, "-o");
    strings_add(words, object);
    bool ok = compiler_run(compiler, attempt, host->task->launcher, words);
    strings_clear(words);
    return ok;
}

bool host_compile(const struct host *host, struct attempt *attempt, const struct settings *settings,
                  const char *source, const char *object, const char *const *extra)
{
    const struct language *language = host_language_of(host, source);
    struct strings words = {0};
    host_options(host, language, settings, &words);
    if (text_starts_with(source, attempt->folder)) {
        // A generated source finds headers as if it stood beside the spec or in its original's
        // place, and __FILE__ is stable.
        char *folder = path_folder(schedule_source(host->spec) ? schedule_source(host->spec) : "-");
        strings_format(&words, "-iquote%s", folder);
        free(folder);
        strings_format(&words, "-ffile-prefix-map=%s/=", attempt->folder);
    }
    for (; extra && *extra; extra++) {
        strings_add(&words, *extra);
    }
    return host_compile_with(host, attempt, language, &words, source, object);
}
