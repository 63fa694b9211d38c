#include "toolchain/cpu/entry.h"

#include "space/spec/tokens.h"
#include "toolchain/gpu/source.h"

enum {
    LONG_SOURCE = 16 << 10 // A shorter one has little that is unused.
};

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

enum definition entry_find_definer(const struct host *host, const char *name,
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

static void keep_what_check_calls(const struct host *host, const char *text, struct strings *kept)
{
    char *check = host_read(host, host->spec->check);
    struct c_token *tokens = tokens_of_code(check ? check : "");
    struct strings called = {0};
    for (const struct c_token *token = tokens + 1; token->kind; token++) {
        char *name =
            token->kind == TOKEN_NAME && token_is_mark(token + 1, "(") ? token_text(token) : NULL;
        if (name && !strings_contain(&called, name) && !definition_is_keyword(name) &&
            strcmp(name, "main") != 0 && strstr(text, name)) {
            strings_add(&called, name);
            if (definition_of(text, name, false)) {
                strings_add(kept, name);
            }
        }
        free(name);
    }
    strings_clear(&called);
    free(tokens);
    free(check);
}

// In `k<UNROLL>`, the knob is often named as the parameter is.
static void find_parameters(const struct host *host, const char *source, const char *text,
                            struct entry_plan *plan)
{
    struct text whole = {0};
    struct strings names = {0};
    if (strchr(plan->callee, '<') &&
        source_flatten(host->spec, source, text, &whole, &(struct error){0})) {
        definition_template_parameters(whole.data, &names);
    }
    for (size_t i = 0; i < names.count; i++) {
        if (definition_mentions(plan->callee, names.items[i])) {
            strings_add_unique(&plan->parameters, names.items[i]);
        }
    }
    strings_clear(&names);
    text_clear(&whole);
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
    enum definition found = entry_find_definer(host, name, sources, texts, &definer);
    if (sources->count == 0 || (!found && !complete)) {
        return;
    }
    struct entry_plan *plan = &plans[definer];
    const char *text = texts->items[definer];
    bool is_worth_it =
        plan->drops_main || (strlen(text) >= LONG_SOURCE &&
                             !host->compilers[language_of(host, sources->items[definer])].is_clang);
    plan->is_alone =
        found && is_worth_it && complete && sources->count == 1 && !host->task->is_check;
    if (plan->is_alone && host->spec->check) {
        keep_what_check_calls(host, text, &plan->kept);
    }
    char *callee = callee_in(host, sources->items[definer], text, name);
    if (found == DEFINITION_OTHER || plan->is_alone || strcmp(callee, name) != 0) {
        plan->name = name;
        plan->callee = callee;
        find_parameters(host, sources->items[definer], text, plan);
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
    strings_clear(&plan->kept);
    strings_clear(&plan->parameters);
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
