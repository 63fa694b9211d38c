// Builds a set-up or a reference.
#include "toolchain/cpu/setup_calls.h"
#include "toolchain/cpu/state.h"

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

bool cpu_build_helper(void *opaque, struct attempt *attempt, const char *source, const char *entry)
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
    host_ask_signature(&query, host, attempt, source, NULL, entry);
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
