// The toolchain for C, C++ and Fortran.
#include "base/file.h"
#include "toolchain/command/build_step.h"
#include "toolchain/command/tools.h"
#include "toolchain/cpu/check.h"
#include "toolchain/cpu/code_size.h"
#include "toolchain/cpu/setup_calls.h"
#include "toolchain/cpu/shims.h"
#include "toolchain/cpu/unit.h"
#include "toolchain/generator.h"
#include "toolchain/signature.h"

struct cpu_state {
    struct host host;
    struct precompiled precompiled;
    struct unit *units;
    size_t unit_count;
    char *symbol;                  // The entry's, as far as the sources tell.
    atomic_bool has_generated_fit; // A generated source has had the right signature.
    atomic_bool keeps_unused;      // Something needs a function that would else be dropped.
    struct shims shims;
    struct build_folders folders;
    struct check_task check_task;
    struct cpu_state *check; // Null if the spec has none.
};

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
    shims_clear(&state->shims);
    build_folders_clear(&state->folders);
    free(state);
}

// `path` is null for a generated source.
static void ask_signature(struct signature_query *query, const struct host *host,
                          struct attempt *attempt, const char *path, const char *text,
                          const char *entry)
{
    const struct language *language = path ? host_language_of(host, path) : host->language;
    signature_ask(query, host->task, attempt,
                  &(struct signature_source){language->name, path, text, entry});
}

static void plan_entry(struct cpu_state *state, struct attempt *attempt,
                       struct signature_query *query)
{
    const struct spec *spec = state->host.spec;
    struct strings texts = {0};
    for (size_t i = 0; i < state->unit_count; i++) {
        strings_add(&texts, state->units[i].text);
    }
    size_t definer = 0;
    if (!state->host.task->is_check &&
        (entry_find_definer(&state->host, spec->entry, &spec->sources, &texts, &definer) ||
         (state->unit_count && !spec->generate.count))) {
        ask_signature(query, &state->host, attempt, spec->sources.items[definer], NULL,
                      spec->entry);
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

static void read_sources(struct cpu_state *state, struct attempt *attempt,
                         struct signature_query *query)
{
    const struct spec *spec = attempt->spec;
    state->unit_count = spec->sources.count;
    state->units = xcalloc(state->unit_count, sizeof *state->units);
    for (size_t i = 0; i < state->unit_count; i++) {
        bool is_main = i == 0 && !spec_has_generator(spec);
        unit_init(&state->units[i], &state->host, spec->sources.items[i],
                  is_main ? &state->precompiled : NULL);
    }
    plan_entry(state, attempt, query);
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

// `check` may be null.
static bool add_check(struct cpu_state *check, struct attempt *attempt, const uint32_t *config,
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
         add_check(state->check, attempt, check->task.default_config, &objects);
    attempt->spec = spec;
    strings_clear(&objects);
    return ok || attempt_fail(attempt, attempt->out->status, "build the check '%s':", spec->check);
}

static void *cpu_create(const struct build_task *task, struct attempt *attempt)
{
    struct cpu_state *state = xcalloc(1, sizeof *state);
    shims_init(&state->shims);
    build_folders_init(&state->folders);
    struct signature_query query = {0};
    bool ok = host_init(&state->host, task, attempt);
    if (ok) {
        read_sources(state, attempt, &query);
    }
    ok = ok && make_usual_shim(state, attempt) && signature_check(&query, attempt->spec, attempt) &&
         (!attempt->spec->check || prepare_check(state, attempt));
    signature_query_clear(&query);
    if (!ok) {
        cpu_destroy(state);
        return NULL;
    }
    return state;
}

// Sets `symbol` anew if the generated source exports the entry.
static bool compile_generated(struct cpu_state *state, struct attempt *attempt,
                              const struct settings *settings, const char *text,
                              struct strings *objects, char **symbol)
{
    const struct host *host = &state->host;
    const char *entry = attempt->spec->entry;
    char *source = xformat("generated.%s", host->language->extensions[0]);
    struct entry_plan plan =
        entry_plan_source(host, entry, source, text,
                          state->unit_count == 0 && !attempt->spec->check && !attempt->spec->steps);
    if (strcmp(*symbol, entry) != 0) {
        plan.name = NULL;
    } else {
        free(*symbol);
        *symbol = entry_symbol(entry, &plan, 1);
    }
    struct signature_query query = {0};
    if (!state->has_generated_fit) {
        ask_signature(&query, host, attempt, NULL, text, entry);
    }
    bool ok =
        unit_compile_generated(text, &plan, &state->precompiled, host, attempt, settings, objects);
    ok = signature_check(&query, attempt->spec, attempt) && ok;
    if (ok) {
        state->has_generated_fit = true;
    }
    entry_plan_clear(&plan);
    free(source);
    return ok;
}

static bool compile_and_link(struct cpu_state *state, struct attempt *attempt,
                             const uint32_t *config, const char *generated, bool keeps_unused)
{
    const struct host *host = &state->host;
    const char *entry = attempt->spec->entry;
    struct settings settings = settings_of(host, config);
    settings.keeps_unused = keeps_unused;
    struct strings objects = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < state->unit_count; i++) {
        struct unit *unit = &state->units[i];
        ok = generator_replaces(attempt->spec, unit->source)
                 ? unit_compile_generated(generated, &unit->plan, &state->precompiled, host,
                                          attempt, &settings, &objects)
                 : unit_compile(unit, host, attempt, &settings, &objects);
    }
    char *symbol = xstrdup(state->symbol);
    ok = ok && (!attempt->spec->generate.count ||
                compile_generated(state, attempt, &settings, generated, &objects, &symbol));
    size_t own_count =
        attempt->spec->steps ? 0 : objects.count; // Of an archive, only part is used.
    ok = ok && shims_add(&state->shims, host, attempt, &settings, symbol, &objects);
    ok = ok && add_check(state->check, attempt, config, &objects);
    struct build_step step = {0};
    ok = ok &&
         build_step_make_objects(&step, &state->folders, attempt, host->task, config, &objects) &&
         host_link(host, attempt, &settings, &objects, entry);
    build_step_close(&step);
    attempt->out->code_size = ok ? code_size_of(&objects, own_count, &attempt->out->artifact) : 0;
    free(symbol);
    strings_clear(&objects);
    settings_clear(&settings);
    return ok;
}

// A library may call back into the source, and a check may reach it through a macro.
static bool cpu_build(void *opaque, struct attempt *attempt, const uint32_t *config,
                      const char *generated)
{
    struct cpu_state *state = opaque;
    struct attempt_mark mark = attempt_mark(attempt);
    bool keeps_unused = state->keeps_unused;
    if (compile_and_link(state, attempt, config, generated, keeps_unused)) {
        return true;
    }
    const char *said = attempt->out->output.data;
    bool may_help = !keeps_unused && state->unit_count && state->units[0].plan.is_alone &&
                    (strstr(said, "undefined") || strstr(said, "__externally_visible__"));
    bool ok = may_help && attempt_undo(attempt, mark) &&
              compile_and_link(state, attempt, config, generated, true);
    if (ok) {
        state->keeps_unused = true;
    }
    return ok;
}

// A set-up may call the kernel's own library, as it is in the default configuration. In an archive,
// only the sources that it needs take part, so a reference may define the entry again.
static bool add_sources(struct cpu_state *state, struct attempt *attempt, struct strings *objects)
{
    const struct host *host = &state->host;
    struct strings all = {0};
    struct settings settings = host->defaults;
    settings.keeps_unused = true;
    strings_add_all(&all, objects);
    bool ok = true;
    for (size_t i = 0; ok && i < state->unit_count; i++) {
        ok = unit_compile(&state->units[i], host, attempt, &settings, &all);
    }
    const struct strings sources = {all.items + objects->count, all.count - objects->count};
    ok = ok && host_archive(host, attempt, &sources, objects);
    strings_clear(&all);
    return ok;
}

static bool link_helper(struct cpu_state *state, struct attempt *attempt, struct strings *objects,
                        const char *entry)
{
    const struct host *host = &state->host;
    struct attempt_mark mark = attempt_mark(attempt);
    if (host_link(host, attempt, &host->defaults, objects, entry)) {
        return true;
    }
    char *missing_entry = xformat("no function '%s'", entry);
    bool may_help = state->unit_count && !strstr(attempt->out->output.data, missing_entry);
    free(missing_entry);
    return may_help && attempt_undo(attempt, mark) && add_sources(state, attempt, objects) &&
           host_link(host, attempt, &host->defaults, objects, entry);
}

static bool build_setup_calls(struct cpu_state *state, struct attempt *attempt)
{
    const struct host *host = &state->host;
    struct strings objects = {0};
    char *symbol = setup_calls_compile(host, attempt, &objects);
    bool ok = symbol &&
              shims_add(&state->shims, host, attempt, &host->defaults, symbol, &objects) &&
              link_helper(state, attempt, &objects, "setup");
    free(symbol);
    strings_clear(&objects);
    return ok;
}

static bool cpu_build_helper(void *opaque, struct attempt *attempt, const char *source,
                             const char *entry)
{
    struct cpu_state *state = opaque;
    const struct host *host = &state->host;
    struct strings objects = {0};
    if (host->spec->setup_calls.count && strcmp(entry, "setup") == 0) {
        return build_setup_calls(state, attempt);
    }
    char *text = host_read(host, source);
    struct entry_plan plan = entry_plan_source(host, entry, source, text ? text : "", true);
    char *symbol = entry_symbol(entry, &plan, 1);
    struct signature_query query;
    ask_signature(&query, host, attempt, source, NULL, entry);
    bool ok = entry_compile(host, attempt, &host->defaults, &plan, source,
                            host_add_object(attempt, &objects), NULL);
    ok = signature_check(&query, attempt->spec, attempt) && ok &&
         shims_add(&state->shims, host, attempt, &host->defaults, symbol, &objects) &&
         link_helper(state, attempt, &objects, entry);
    free(symbol);
    entry_plan_clear(&plan);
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
