// Compiles the dispatcher, and puts it together with the variants.
#include "base/file.h"
#include "results/ship/library/source.h"
#include "results/ship/library/variant_builder.h"

static bool make_archive(struct variant_builder *builder, const struct strings *objects,
                         const char *made)
{
    struct strings words = {0};
    strings_add(&words, "rcsD");
    strings_add(&words, made);
    strings_add_all(&words, objects);
    bool ok = variant_builder_run(builder, "ar", (const char *const *)words.items, NULL);
    strings_clear(&words);
    return ok;
}

// A DLL takes the compiler's run-time libraries inside it, since Windows has none of them.
static bool add_export_options(struct variant_builder *builder, const char *made,
                               struct strings *words)
{
    bool windows = abi_is_windows(builder->library->abi);
    char *exports = attempt_path(&builder->attempt, windows ? "exports.def" : "exports.map");
    char *text = source_of_exports(builder->library);
    bool ok = attempt_write(&builder->attempt, exports, text);
    if (windows) {
        strings_add(words, exports);
        strings_add(words, "-static");
        strings_add(words, "-Wl,--no-insert-timestamp,--disable-auto-image-base");
        strings_format(words, "-Wl,--out-implib,%s.a", made);
    } else {
        strings_format(words, "-Wl,--version-script=%s", exports);
        strings_format(words, "-Wl,-soname,%s", path_name(made));
        strings_add(words, "-Wl,--no-undefined,--as-needed");
    }
    free(text);
    free(exports);
    return ok;
}

static bool make_shared(struct variant_builder *builder, const struct strings *objects,
                        const char *made)
{
    struct strings words = {0};
    strings_add(&words, "-shared");
    bool ok = add_export_options(builder, made, &words);
    strings_add_all(&words, objects);
    strings_add_all(&words, &builder->library->link_flags);
    ok = ok && variant_builder_link(builder, &words, made);
    strings_clear(&words);
    return ok;
}

static bool assemble(const struct library *library, const char *source, const char *made,
                     struct error *err)
{
    struct strings objects = {0};
    strings_format(&objects, "%s/%s_dispatcher.o", library->folder, library->spec->entry);
    for (size_t i = 0; i < library->variant_count; i++) {
        if (library->variants[i].shape_count > 0) {
            strings_add_all(&objects, &library->variants[i].objects);
        }
    }
    struct variant_builder builder;
    if (variant_builder_open(&builder, library, &library->variants[0]) &&
        variant_builder_compile(&builder, "dispatcher.c", source, objects.items[0])) {
        (text_ends_with(made, ".a") ? make_archive : make_shared)(&builder, &objects, made);
    }
    strings_clear(&objects);
    return variant_builder_close(&builder, err) || error_wrap(err, "link '%s'", path_name(made));
}

bool library_link(const struct library *library, const char *path, struct error *err)
{
    char *made = path_join(library->folder, path_name(path));
    char *source = source_of_dispatcher(library, err);
    char *made_imports = xformat("%s.a", made);
    char *imports = xformat("%s.a", path);
    bool ok = source && assemble(library, source, made, err) &&
              (!text_ends_with(path, ".dll") || generated_copy(made_imports, imports, 0666, err)) &&
              generated_copy(made, path, text_ends_with(path, ".a") ? 0666 : 0777, err);
    free(imports);
    free(made_imports);
    free(source);
    free(made);
    return ok;
}
