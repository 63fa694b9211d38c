// Builds one configuration of a kernel.
#include "toolchain/cpu/code_size.h"
#include "toolchain/cpu/state.h"
#include "toolchain/generator.h"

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
        host_ask_signature(&query, host, attempt, NULL, text, entry);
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
    ok = ok && cpu_add_check(state->check, attempt, config, &objects);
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
bool cpu_build(void *opaque, struct attempt *attempt, const uint32_t *config, const char *generated)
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
