// Lets many builds of one source live in one program.
#include <ctype.h>

#include "results/ship/library/variant_builder.h"

enum {
    POINTER_SIZE = 8 // On both of the architectures that a library can be built for.
};

// `listing` is from nm -P: a name and a letter a line. A lower-case letter is local, but for a weak
// or unique symbol's, an indirect function's and the name of a section group.
static void list_renames(const struct variant_builder *builder, char *listing, struct map *seen,
                         struct text *out)
{
    const char *entry = builder->library->spec->entry;
    for (char *rest = listing; rest;) {
        char *line = strsep(&rest, "\n");
        const char *name = strsep(&line, " ");
        bool added = false;
        if (line && (isupper((unsigned char)*line) || (strchr("uvwin", *line) && *name != '.'))) {
            map_put(seen, name, strlen(name), &added);
        }
        if (added) {
            bool is_entry = strcmp(name, builder->symbol) == 0;
            text_format(out, "%s %s%s%s\n", name, is_entry ? entry : name, builder->variant->suffix,
                        !is_entry && strcmp(name, entry) == 0 ? "_own" : "");
        }
    }
}

static bool write_renames(struct variant_builder *builder, const struct strings *objects,
                          const char *path)
{
    struct map seen = {0};
    struct text renames = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < objects->count; i++) {
        char *listing;
        ok = variant_builder_run(builder, "nm",
                                 (const char *[]){"-P", "--defined-only", objects->items[i], NULL},
                                 &listing);
        list_renames(builder, listing, &seen, &renames);
        free(listing);
    }
    const char *entry = builder->library->spec->entry;
    ok = ok &&
         (map_find(&seen, builder->symbol, strlen(builder->symbol)) ||
          attempt_fail(&builder->attempt, BUILD_ERROR, "no function '%s' is defined", entry)) &&
         attempt_write(&builder->attempt, path, renames.data);
    text_clear(&renames);
    map_clear(&seen, NULL);
    return ok;
}

// Turns a table of constructors into plain data, which the dispatcher finds by a name. Only a
// processor that has the variant's features may call them.
static void capture_constructors(const struct variant_builder *builder, const char *section,
                                 size_t size, struct variant *variant, struct strings *words)
{
    char *symbol = xformat("constructors%zu%s", variant->constructors.count, variant->suffix);
    char *data = xformat(".data%c%s", abi_is_windows(builder->library->abi) ? '$' : '.', symbol);
    strings_format(words, "--rename-section=%s=%s,alloc,load,data,contents", section, data);
    strings_format(words, "--add-symbol=%s=%s:0,global", symbol, data);
    strings_format(&variant->constructors, "TUNE_CONSTRUCTORS(%s, %zu, %zu)\n", symbol,
                   size / POINTER_SIZE, variant->processor);
    free(symbol);
    free(data);
}

// `listing` is from size -A. Windows merges sections whose names agree after a dollar sign.
static void list_section_changes(const struct variant_builder *builder, char *listing,
                                 struct variant *variant, struct strings *words)
{
    for (char *rest = listing; rest;) {
        char *line = strsep(&rest, "\n");
        const char *name = strsep(&line, " ");
        if (text_starts_with(name, ".init_array") || text_starts_with(name, ".ctors")) {
            capture_constructors(builder, name, strtoul(line, NULL, 10), variant, words);
        } else if (*name == '.' && strchr(name, '$')) {
            strings_format(words, "--rename-section=%s=%s%s", name, name, variant->suffix);
        }
    }
}

static bool copy_object(struct variant_builder *builder, const char *object, const char *renames,
                        struct variant *variant)
{
    struct strings words = {0};
    char *listing;
    bool ok = variant_builder_run(builder, "size", (const char *[]){"-A", object, NULL}, &listing);
    list_section_changes(builder, listing, variant, &words);
    char *copy =
        xformat("%s/%zu%s.o", builder->library->folder, variant->objects.count, variant->suffix);
    strings_add_owned(&variant->objects, copy);
    strings_format(&words, "--redefine-syms=%s", renames);
    strings_add(&words, object);
    strings_add(&words, copy);
    ok = ok && variant_builder_run(builder, "objcopy", (const char *const *)words.items, NULL);
    free(listing);
    strings_clear(&words);
    return ok;
}

bool variant_builder_isolate(struct variant_builder *builder, const struct strings *objects)
{
    char *renames = attempt_path(&builder->attempt, "renames");
    bool ok = write_renames(builder, objects, renames);
    for (size_t i = 0; ok && i < objects->count; i++) {
        ok = copy_object(builder, objects->items[i], renames, builder->variant);
    }
    free(renames);
    return ok;
}
