#include "cli/dispatch/library.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/answers/build_flags.h"
#include "toolchain/toolchain.h"

struct variant *variant_add(struct library *library, size_t processor, size_t shape,
                            const char *config, struct error *err)
{
    struct problem *problem =
        problem_new(library->spec, &library->kernel->manifest, &library->shapes[shape].shape, err);
    if (!problem) {
        return NULL;
    }
    struct variant *variant = ARRAY_PUSH(library->variants, library->variant_count);
    variant->processor = processor;
    variant->problem = problem;
    variant->config = space_config_new(problem->space);
    variant->suffix = xformat("_%s_tune%zu", library->spec->entry, library->variant_count);
    space_config_parse(problem->space, config, variant->config);
    return variant;
}

char *variant_identity(const struct library *library, size_t shape, const char *config)
{
    struct shape baked = shape_copy(&library->shapes[shape].shape);
    for (size_t i = 0; i < library->interface.open.count; i++) {
        shape_set(&baked, library->interface.open.items[i], 0);
    }
    char *sizes = shape_text(&baked);
    char *identity = xformat("%s%s", config, sizes);
    free(sizes);
    shape_clear(&baked);
    return identity;
}

// Only a reference can vouch for the default on a shape that nobody has declared safe.
bool library_may_serve_untuned(const struct library *library, bool is_fallback)
{
    const struct spec *spec = library->spec;
    return library->interface.open.count > 0 &&
           (spec->constraints_complete || (is_fallback && spec->reference));
}

void variant_flags(const struct variant *variant, struct strings *out)
{
    const struct problem *problem = variant->problem;
    toolchain_flags(problem->spec, problem->space, &problem->shape, variant->config, out);
}

void library_link_flags(const struct library *library, struct strings *out)
{
    struct strings flags = {0};
    variant_flags(&library->variants[0], &flags);
    for (size_t i = 1; i < library->variant_count; i++) { // A knob may choose OpenMP.
        struct strings other = {0};
        variant_flags(&library->variants[i], &other);
        if (strings_contain(&other, "-fopenmp") && !strings_contain(&flags, "-fopenmp")) {
            strings_add(&flags, "-fopenmp");
        }
        strings_clear(&other);
    }
    build_flags_to_link(library->spec, &flags, out);
    strings_clear(&flags);
}

char *variant_words(const struct variant *variant)
{
    return space_config_line(variant->problem->space, variant->config);
}

char *variant_title(const struct library *library, const struct variant *variant)
{
    char *words = variant_words(variant);
    char *title = xformat("%s%s for %s", variant->is_fallback ? "default " : "", words,
                          library->processors.items[variant->processor].name);
    free(words);
    return title;
}

struct digest_hex library_fingerprint(const struct library *library, const char *compiler,
                                      const char *file_name)
{
    struct text plan = {0};
    text_format(&plan, "%s %s %s %s %s ", TUNE_VERSION, library->kernel->version.text, library->abi,
                compiler, file_name);
    json_write(&plan, library->spec->document);
    for (size_t i = 0; i < library->variant_count; i++) {
        const struct variant *variant = &library->variants[i];
        char *title = variant_title(library, variant);
        char *assumptions = strings_join(&variant->assumptions, "\n");
        text_format(&plan, "\n%s %zu %s", title, variant->unaudited.count, assumptions);
        free(assumptions);
        free(title);
        for (size_t j = 0; j < variant->shape_count; j++) {
            char *shape = shape_text(&library->shapes[variant->shapes[j]].shape);
            text_format(&plan, " %s", shape);
            free(shape);
        }
    }
    struct digest digest = digest_of(plan.data, plan.length);
    text_clear(&plan);
    return digest_hex(&digest);
}

bool library_make_folder(struct library *library, struct error *err)
{
    library->folder = folder_make_scratch("tune-build", err);
    if (!library->folder) {
        return false;
    }
    library->folder_lock = open(library->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return flock(library->folder_lock, LOCK_SH) == 0 ||
           error_errno(err, "lock the folder '%s'", library->folder);
}

static void variant_clear(struct variant *variant)
{
    problem_free(variant->problem);
    free(variant->config);
    free(variant->shapes);
    strings_clear(&variant->unaudited);
    strings_clear(&variant->assumptions);
    free(variant->guard);
    free(variant->suffix);
    strings_clear(&variant->objects);
    for (size_t i = 0; i < variant->constructor_count; i++) {
        free(variant->constructors[i].symbol);
    }
    free(variant->constructors);
}

void library_clear(struct library *library)
{
    for (size_t i = 0; i < library->variant_count; i++) {
        variant_clear(&library->variants[i]);
    }
    free(library->variants);
    processors_clear(&library->processors);
    interface_clear(&library->interface);
    if (library->folder) {
        folder_remove(library->folder);
        close(library->folder_lock);
    }
    free(library->folder);
    strings_clear(&library->assumptions);
    strings_clear(&library->caveats);
    strings_clear(&library->target_flags);
    *library = (struct library){0};
}
