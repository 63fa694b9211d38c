#include "toolchain/cpu/unit.h"

#include <unistd.h>

#include "base/file.h"
#include "toolchain/cpu/knob_free.h"

void unit_init(struct unit *unit, const struct host *host, const char *source,
               struct precompiled *precompiled)
{
    char *text = host_read(host, source);
    unit->source = source;
    unit->text = text ? text : xstrdup("");
    unit->precompiled = precompiled;
    // Fortran's modules carry one source's constants into another.
    unit->may_share =
        host_language_of(host, source)->id != LANGUAGE_FORTRAN && knob_free_text(host, unit->text);
}

void unit_clear(struct unit *unit)
{
    free(unit->text);
    entry_plan_clear(&unit->plan);
    free(unit->shared_object);
    free(unit->shared_command);
}

static bool has_default_flags(const struct host *host, const struct settings *settings)
{
    bool same = settings->flags.count == host->defaults.flags.count;
    for (size_t i = 0; same && i < settings->flags.count; i++) {
        same = strcmp(settings->flags.items[i], host->defaults.flags.items[i]) == 0;
    }
    return same;
}

// If the precompiled header gets in the way, the plain compilation has the last word.
static bool compile_quickly(const struct unit *unit, const struct host *host,
                            struct attempt *attempt, const struct settings *settings,
                            const char *object)
{
    const char *header =
        unit->precompiled && has_default_flags(host, settings)
            ? precompiled_header(unit->precompiled, host, attempt, unit->source, unit->text)
            : NULL;
    struct attempt_mark mark = attempt_mark(attempt);
    if (header && entry_compile(host, attempt, settings, &unit->plan, unit->source, object,
                                (const char *[]){"-include", header, NULL})) {
        return true;
    }
    return (!header || attempt_undo(attempt, mark)) &&
           entry_compile(host, attempt, settings, &unit->plan, unit->source, object, NULL);
}

// Keeps the object for later candidates if none of the files that went into it names a knob.
static bool compile_to_share(struct unit *unit, const struct host *host, struct attempt *attempt,
                             const struct settings *settings, const char *object)
{
    struct attempt_mark mark = attempt_mark(attempt);
    char *rule_file = attempt_path(attempt, "headers.d");
    char *kept = xformat("%s.%s", attempt->folder, path_name(object));
    bool ok = entry_compile(host, attempt, settings, &unit->plan, unit->source, object,
                            (const char *[]){"-MD", "-MF", rule_file, NULL});
    char *rule = ok ? host_read(host, rule_file) : NULL;
    if (rule && knob_free_headers(host, rule) && link(object, kept) == 0) {
        unit->shared_object = xstrdup(kept);
        unit->shared_command = xstrdup(attempt->out->commands.data + mark.commands);
        unit->is_shared = true;
    }
    free(rule);
    free(kept);
    free(rule_file);
    return ok;
}

bool unit_compile(struct unit *unit, const struct host *host, struct attempt *attempt,
                  const struct settings *settings, struct strings *objects)
{
    bool usual =
        has_default_flags(host, settings) && !(unit->plan.is_alone && settings->keeps_unused);
    if (usual && unit->is_shared) {
        text_add(&attempt->out->commands, unit->shared_command);
        strings_add(objects, unit->shared_object);
        return true;
    }
    const char *object = host_add_object(attempt, objects);
    return usual && atomic_exchange(&unit->may_share, false)
               ? compile_to_share(unit, host, attempt, settings, object)
               : compile_quickly(unit, host, attempt, settings, object);
}

bool unit_compile_generated(const char *text, const struct entry_plan *plan,
                            struct precompiled *precompiled, const struct host *host,
                            struct attempt *attempt, const struct settings *settings,
                            struct strings *objects)
{
    char *source = xformat("%s/generated.%s", attempt->folder, host->language->extensions[0]);
    const struct unit unit = {
        .source = source, .text = (char *)text, .plan = *plan, .precompiled = precompiled};
    bool ok = attempt_write(attempt, source, text) &&
              compile_quickly(&unit, host, attempt, settings, host_add_object(attempt, objects));
    free(source);
    return ok;
}
