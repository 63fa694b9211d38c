#include "toolchain/cpu/entry_signature.h"

#include "toolchain/cpu/entry.h"

void host_ask_signature(struct signature_query *query, const struct host *host,
                        struct attempt *attempt, const char *path, const char *text,
                        const char *entry)
{
    const struct language *language = path ? host_language_of(host, path) : host->language;
    signature_ask(query, host->task, attempt,
                  &(struct signature_source){language->name, path, text, entry});
}

void entry_ask_signature(struct signature_query *query, const struct build_task *task,
                         struct attempt *attempt)
{
    const struct spec *spec = task->problem->spec;
    const struct host host = {
        .task = task, .spec = spec, .language = language_named(spec->language)};
    struct strings texts = {0};
    for (size_t i = 0; i < spec->sources.count; i++) {
        char *text = host_read(&host, spec->sources.items[i]);
        strings_add_owned(&texts, text ? text : xstrdup(""));
    }
    size_t definer = 0;
    *query = (struct signature_query){0};
    if (!task->is_check && // check.c has fitted a check's parameters already.
        (entry_find_definer(&host, spec->entry, &spec->sources, &texts, &definer) ||
         (spec->sources.count && !spec->generate.count))) {
        host_ask_signature(query, &host, attempt, spec->sources.items[definer], NULL, spec->entry);
    }
    strings_clear(&texts);
}
