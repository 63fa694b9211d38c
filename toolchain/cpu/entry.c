#include "toolchain/cpu/entry.h"

#include "toolchain/cpu/definition.h"
#include "toolchain/cpu/export.h"
#include "toolchain/gpu/source.h"

static enum language_id language_of(const struct host *host, const char *source)
{
    return host_language_of(host, source)->id;
}

static enum definition find_in(const struct host *host, const char *source, const char *text,
                               const char *name)
{
    enum language_id language = language_of(host, source);
    return language == LANGUAGE_FORTRAN ? DEFINITION_NONE
                                        : definition_of(text, name, language == LANGUAGE_CXX);
}

static enum definition find_in_headers(const struct host *host, const char *source,
                                       const char *text, const char *name)
{
    struct text whole = {0};
    bool ok = source_flatten(host->spec, source, text, &whole, &(struct error){0});
    enum definition found = ok ? find_in(host, source, whole.data, name) : DEFINITION_NONE;
    text_clear(&whole);
    return found;
}

// A reference may lack the kernel's namespace, or be no template.
static char *callee_in_reference(const struct spec *spec, const char *text)
{
    const char *instance = spec->instance;
    size_t name_end = strcspn(instance, " <");
    char *scope = xstrndup(instance, strcspn(instance, ": <"));
    size_t start = definition_mentions(text, scope) ? 0 : name_end - strlen(spec->entry);
    size_t end = definition_mentions(text, "template") ? strlen(instance) : name_end;
    free(scope);
    return xstrndup(instance + start, end - start);
}

static char *callee_in(const struct host *host, const char *source, const char *text,
                       const char *name)
{
    const struct spec *spec = host->spec;
    if (language_of(host, source) != LANGUAGE_CXX || strcmp(name, spec->entry) != 0) {
        return xstrdup(name);
    }
    bool is_reference = spec->reference && strcmp(source, spec->reference) == 0 &&
                        !strings_contain(&spec->sources, source);
    return is_reference ? callee_in_reference(spec, text) : xstrdup(spec->instance);
}

// Prefers a source that exports it, since others may have static functions of the same name.
static enum definition find_definer(const struct host *host, const char *name,
                                    const struct strings *sources, const struct strings *texts,
                                    size_t *definer)
{
    enum definition best = DEFINITION_NONE;
    for (int in_headers = 0; in_headers < 2 && best == DEFINITION_NONE; in_headers++) {
        for (size_t i = 0; i < sources->count && best != DEFINITION_EXPORTED; i++) {
            enum definition found = (in_headers ? find_in_headers : find_in)(
                host, sources->items[i], texts->items[i], name);
            if (found == DEFINITION_EXPORTED || (found && !best)) {
                best = found;
                *definer = i;
            }
        }
    }
    return best;
}

void entry_plan_sources(const struct host *host, const char *name, const struct strings *sources,
                        const struct strings *texts, bool complete, struct entry_plan *plans)
{
    for (size_t i = 0; i < sources->count; i++) {
        plans[i] = (struct entry_plan){
            .drops_main = strcmp(name, "main") != 0 &&
                          find_in(host, sources->items[i], texts->items[i], "main")};
    }
    size_t definer = 0;
    enum definition found = find_definer(host, name, sources, texts, &definer);
    if (sources->count == 0 || (!found && !complete)) {
        return;
    }
    struct entry_plan *plan = &plans[definer];
    plan->is_alone = found && plan->drops_main && complete && sources->count == 1;
    char *callee = callee_in(host, sources->items[definer], texts->items[definer], name);
    if (found == DEFINITION_OTHER || plan->is_alone || strcmp(callee, name) != 0) {
        plan->name = name;
        plan->callee = callee;
    } else {
        free(callee);
    }
}

struct entry_plan entry_plan_source(const struct host *host, const char *name, const char *source,
                                    const char *text, bool complete)
{
    const struct strings sources = {(char *[]){(char *)source, NULL}, 1};
    const struct strings texts = {(char *[]){(char *)text, NULL}, 1};
    struct entry_plan plan;
    entry_plan_sources(host, name, &sources, &texts, complete, &plan);
    return plan;
}

void entry_plan_clear(struct entry_plan *plan)
{
    free(plan->callee);
    *plan = (struct entry_plan){0};
}

char *entry_symbol(const char *name, const struct entry_plan *plans, size_t count)
{
    bool is_exported = false;
    for (size_t i = 0; i < count; i++) {
        is_exported |= plans[i].name != NULL;
    }
    return xformat("%s%s", is_exported ? ENTRY_EXPORT_PREFIX : "", name);
}

// A variable that only main() sets must not turn into a constant.
static void drop_main(const struct compiler *compiler, const struct entry_plan *plan,
                      struct strings *words)
{
    strings_add(words, "-Dmain(...)=static __attribute__((unused)) tune_main(__VA_ARGS__)");
    strings_add(words, "-w");
    if (!compiler->is_clang) {
        strings_add(words, "-fno-ipa-reference-addressable");
    }
    if (!compiler->is_clang && plan->is_alone) {
        strings_add(words, "-fwhole-program");
    }
}

// The user's source comes in by -include, so that messages name it as they otherwise would.
static char *write_export(const struct host *host, struct attempt *attempt,
                          const struct settings *settings, const struct entry_plan *plan,
                          const struct language *language)
{
    char *path = xformat("%s/" ENTRY_EXPORT_PREFIX "%s.%s", attempt->folder, plan->name,
                         language->extensions[0]);
    char *text = export_source(host, settings, language, plan);
    if (!attempt_write(attempt, path, text)) {
        xstrset(&path, NULL);
    }
    free(text);
    return path;
}

bool entry_compile(const struct host *host, struct attempt *attempt,
                   const struct settings *settings, const struct entry_plan *plan,
                   const char *source, const char *object, const char *const *extra)
{
    const struct language *language = host_language_of(host, source);
    struct strings words = {0};
    for (; extra && *extra; extra++) {
        strings_add(&words, *extra);
    }
    if (plan->drops_main) {
        drop_main(&host->compilers[language->id], plan, &words);
    }
    char *export = NULL;
    if (plan->name) {
        strings_add(&words, "-include");
        strings_add(&words, source);
        source = export = write_export(host, attempt, settings, plan, language);
    }
    bool ok = source && host_compile(host, attempt, settings, source, object,
                                     (const char *const *)words.items);
    free(export);
    strings_clear(&words);
    return ok;
}
