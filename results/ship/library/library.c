// What the steps share.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "results/ship/library/steps.h"
#include "toolchain/toolchain.h"

struct variant *variant_add(struct library *library, size_t processor, size_t shape,
                            const char *config, bool is_fallback, struct error *err)
{
    struct problem *problem = problem_new(library->spec, &library->handover->query.kernel.manifest,
                                          &library->shapes[shape].shape, err);
    if (!problem) {
        return NULL;
    }
    struct variant *variant = ARRAY_PUSH(library->variants, library->variant_count);
    variant->processor = processor;
    variant->is_fallback = is_fallback;
    variant->problem = problem;
    variant->config = space_config_new(problem->space);
    variant->suffix = xformat("_%s_tune%zu", library->spec->entry, library->variant_count);
    space_config_parse(problem->space, config, variant->config);
    variant->translation =
        (struct translation){problem->space, variant->config, &library->interface.open,
                             &library->interface.open_spellings};
    variant->words = space_config_line(problem->space, variant->config);
    variant->title = xformat("%s%s for %s", is_fallback ? "default " : "", variant->words,
                             library->processors.items[processor].name);
    toolchain_flags(library->spec, problem->space, &problem->shape, variant->config,
                    &variant->flags);
    return variant;
}

// Only a reference can vouch for the default on a shape that nobody has declared safe.
bool library_may_serve_untuned(const struct library *library, bool is_fallback)
{
    const struct spec *spec = library->spec;
    return library->interface.open.count > 0 &&
           (spec->constraints_complete || (is_fallback && spec->reference));
}

char *variant_shape_text(const struct library *library, const struct variant *variant, size_t index)
{
    return shape_text(&library->shapes[variant->shapes[index]].shape);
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
    free(variant->words);
    free(variant->title);
    strings_clear(&variant->flags);
    free(variant->shapes);
    strings_clear(&variant->unaudited);
    strings_clear(&variant->assumptions);
    free(variant->guard);
    free(variant->suffix);
    strings_clear(&variant->objects);
    strings_clear(&variant->constructors);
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
    strings_clear(&library->link_flags);
    *library = (struct library){0};
}
